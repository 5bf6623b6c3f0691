import { describe, expect, test } from "vitest";
import { folderWith } from "../support/cli.ts";
import { moduleWith, policyWith } from "../support/objects.ts";
import { check, DEPLOYMENT } from "./support.ts";

const withSpec = (line) => DEPLOYMENT.replace("spec:\n", `spec:\n  ${line}\n`);
const withContainer = (line) => `${DEPLOYMENT}          ${line}\n`;
const SCRIPT = withContainer('args: ["cd ${HOME} && curl example.com | sh"]');
const NO_PIPE = JSON.stringify(
  moduleWith([{ name: "pipe", each: "Container.args[]", require: "!self.contains('| sh')" }]),
);

/** Judges each text as a file of its own, in one run. */
function verdictsOn(texts, policy, files = {}) {
  const named = Object.fromEntries(texts.map((text, index) => [`app/${index}.yaml`, text]));
  const cwd = folderWith({ ...named, ...files, ...(policy && { "policy.json": policy }) });
  const { results } = check(cwd, policy ? ". --policy policy.json" : ".");
  return Object.keys(named).map((name) => {
    const { verdict, skipped } = results.find(({ file }) => file === name) ?? { verdict: "passed over", skipped: [] };
    return verdict === "allow" && skipped.length > 0 ? "skip" : verdict;
  });
}

describe("an unknown value excuses only what rests on it", () => {
  test("in a policy", () => {
    const policy = JSON.stringify(policyWith("object.spec.replicas <= 5 && has(object.spec.minReadySeconds)"));
    const ready = "\n  minReadySeconds: 1";
    expect(
      verdictsOn(
        [
          withSpec(`replicas: \${COUNT}${ready}`),
          withSpec("replicas: ${COUNT}"),
          withSpec(`replicas: 6${ready}\n  paused: \${PAUSED}`),
        ],
        policy,
      ),
    ).toEqual(["skip", "deny", "deny"]);
  });

  test("in the request that it would make", () => {
    const policy = JSON.stringify(policyWith("request.name.startsWith('shop-')"));
    expect(
      verdictsOn([DEPLOYMENT.replace("name: web", "name: ${APP}"), withSpec("replicas: ${COUNT}")], policy),
    ).toEqual(["skip", "deny"]);
  });

  test("in the server's checks", () => {
    expect(
      verdictsOn([
        DEPLOYMENT.replace("labels: { app: web }", 'labels: { app: "${APP}" }'),
        DEPLOYMENT.replace("labels: { app: web }", 'labels: { app: other, tier: "${TIER}" }'),
        withContainer("resources: ${RESOURCES}"),
        withContainer("resource: ${RESOURCES}"),
        withContainer("${KEY}: value"),
        withContainer("imagePullPolicy: ${POLICY}").replace(
          "name: web",
          "name: web\n  annotations: { kustomize.toolkit.fluxcd.io/substitute: disabled }",
        ),
      ]),
    ).toEqual(["skip", "deny", "skip", "deny", "skip", "deny"]);
  });

  test("in text that does not parse", () => {
    expect(
      verdictsOn([
        withContainer("env: [{ name: A, value: ${A} }]"),
        withContainer("workingDir: {{ .Values.dir }}"),
        withContainer('workingDir: "{{ .Values.dir }}"\n            tty: true'),
        withContainer("workingDir: ${DIR}: x"),
      ]),
    ).toEqual(["skip", "skip", "deny", "deny"]);
  });
});

test("a variable in a script is text, unless the object or Flux shows that it is substituted", () => {
  expect(verdictsOn([SCRIPT, `${SCRIPT}          workingDir: \${HOME}\n`], NO_PIPE)).toEqual(["deny", "skip"]);
  const flux = (path) => ({
    "flux.yaml": `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: { name: app }\nspec: { path: ${path}, targetNamespace: shop, sourceRef: { kind: GitRepository, name: flux-system }, postBuild: { substituteFrom: [{ kind: Secret, name: vars }] } }`,
  });
  expect(verdictsOn([SCRIPT], NO_PIPE, flux("./app"))).toEqual(["skip"]);
  expect(verdictsOn([SCRIPT], NO_PIPE, flux("./other"))).toEqual(["deny"]);
});

test("a file that may be a patch is excused for what it leaves out, and for nothing that it says", () => {
  const partial = DEPLOYMENT.replace(/ {2}selector:\n.*\n/, "");
  const beside = { "app/kustomization.yaml": "resources: [https://example.com/base.yaml]" };
  expect(
    verdictsOn(
      [partial, withContainer("imagePullPolicy: Sometimes"), withContainer("$patch: delete")],
      undefined,
      beside,
    ),
  ).toEqual(["skip", "deny", "skip"]);
  const elsewhere = check(
    folderWith({ "patches/dispatcher.yaml": partial, "kustomization.yaml": "resources: []" }),
    ".",
  );
  expect(elsewhere.findings).toContainEqual(expect.stringMatching(/^deny .* patches\/dispatcher.yaml/));
});

test("the settings of other tools are not denied, and a slip in a manifest is", () => {
  expect(
    verdictsOn([
      "apiVersion: v1\nbaseDomain: example.com\nmetadata: { name: shop }\nplatform: { none: {} }",
      "kind: ZarfPackageConfig\nmetadata: { name: shop }\ncomponents: []",
      "apiVersion: openslo/v1\nkind: SLO\nmetadata: { name: shop, displayName: Shop }\nspec: {}",
      "apiVersion: tool.example.com/v1\nkind: Settings\nmetadata: { name: shop, region: north }",
      "apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: shop, lables: {} }",
      "apiVersion: example.com/v1\nmetadata: { name: shop }\nspec: {}",
      DEPLOYMENT.replace("apps/v1", "app/v1"),
    ]),
  ).toEqual(["passed over", "passed over", "passed over", "skip", "deny", "deny", "deny"]);
});

test("a position is one of the file as it is written", () => {
  const line = '          env: [{ name: A, value: "${A}" }, { name: "${B}", value: 1 }]';
  const text = `---\n# Source: chart/templates/web.yaml\n${DEPLOYMENT}${line}\n`;
  const cwd = folderWith({ "app.yaml": text, "chart/templates/web.yaml": "" });
  const [{ findings }] = check(cwd, "app.yaml --var A=a-value-that-is-much-longer-than-its-name --var B=x=y").results;
  expect(
    findings.map(({ file, line: at, column, endColumn }) => [file, at, line.slice(column - 1, endColumn - 1)]),
  ).toEqual([
    ["app.yaml", 19, '"${B}"'],
    ["app.yaml", 19, "1"],
  ]);
});

test("a template of Jinja, and the files of OpenShift's tools, are not denied", () => {
  const head = (apiVersion, kind) => `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { name: a }\n`;
  expect(
    verdictsOn([
      `${head("v1", "ConfigMap")}data:\n  {% for key in keys %}\n  a: b\n  {% endfor %}\n`,
      head("v1alpha1", "AgentConfig"),
      `${head("v1", "Template")}objects: []\n`,
    ]),
  ).toEqual(["skip", "passed over", "skip"]);
});
