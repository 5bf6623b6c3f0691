import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { dump } from "js-yaml";
import { afterAll, expect, test } from "vitest";
import { github } from "../../src/report/github.ts";
import { sarif } from "../../src/report/sarif.ts";
import { DEPLOYMENT, write } from "../repository/support.ts";
import { step } from "../support/action.ts";
import { commitAll } from "../support/checkout.ts";
import { folderWith, runAsync, serve } from "../support/cli.ts";
import { change, configMap, definitionOf, moduleWith, profileWith, resource } from "../support/objects.ts";
import { form } from "../support/worker.ts";

const token = "secret-token";
const { url, stop } = await serve([], { KUBEVERDICT_ADMIN_TOKEN: token, KUBEVERDICT_PUBLIC: "false" });
afterAll(stop);

const named = (name, text = DEPLOYMENT) => text.replace("  name: web", `  name: ${name}`);
const withReplicas = (value) => DEPLOYMENT.replace("spec:\n", `spec:\n  replicas: ${value}\n`);
const PRIVILEGED = `${DEPLOYMENT}          securityContext: { privileged: true }\n`;
const sizeSchema = {
  type: "object",
  properties: { spec: { type: "object", properties: { size: { type: "integer" } } } },
};
const widgets = change(definitionOf("example.com", "Widget", "Namespaced", "v1"), {
  "spec.versions[0].schema.openAPIV3Schema": sizeSchema,
});
const exception = {
  rule: "pod-security-baseline",
  match: { name: "driver" },
  reason: "A driver.",
  expires: "2999-01-01",
};

/**
 * `files` lie in deploy/, `earlier` lay there a commit ago, and `others` lie elsewhere. The API takes no folder, so its
 * caller leaves out `others`, and sends `filled` in place of a text with variables. `expected` is what all must say.
 */
const CASES = {
  "syntax errors beside good documents": {
    files: {
      "a.yaml": `${DEPLOYMENT}---\n${named("b").replace("app: web }", "app: web")}`,
      "c.yaml": named("c", withReplicas(-1)),
    },
    expected: ["deny a.yaml", "deny c.yaml"],
  },
  "files as Windows saves them, and JSON": {
    files: {
      "crlf.yml": `\ufeff${withReplicas("many").replaceAll("\n", "\r\n")}`,
      "list.json": JSON.stringify({ apiVersion: "v1", kind: "List", items: [change(configMap, { "data.mode": 1 })] }),
      "ü 100%, a:b.yaml": named("odd", withReplicas(-1)),
    },
    expected: ["deny crlf.yml", "deny list.json", "deny ü 100%, a:b.yaml"],
  },
  "a manifest that holds $schema, beside a schema and values": {
    files: { "map.yaml": dump(change(configMap, { "data.mode": '{"$schema": "x"}', "metadata.name": "Bad_Name" })) },
    others: {
      "deploy/values.yaml": "kind: web",
      "deploy/schema.json": { $schema: "x", properties: { apiVersion: {}, kind: {}, metadata: {} } },
    },
    expected: ["deny map.yaml"],
  },
  "a CRD with its objects, and a kind with no schema": {
    files: {
      "crd.yaml": dump(widgets),
      "gadget.yaml": dump(resource("other.example.com/v1", "Gadget", "a")),
      "widget.yaml": dump(resource("example.com/v1", "Widget", "a", { spec: { size: "large" } })),
    },
    expected: ["skip gadget.yaml", "deny widget.yaml"],
  },
  "variables with values": {
    files: { "web.yaml": withReplicas("${C}") },
    others: { ".kubeverdict.yaml": 'vars: { C: "-100" }' },
    filled: { "web.yaml": withReplicas(-100) },
    expected: ["deny web.yaml"],
  },
  "a variable with no value, which only a repository can hold": {
    files: { "a.yaml": named("a", withReplicas("${C}")), "b.yaml": withReplicas(-1) },
    isBeyondApi: true,
    expected: ["skip a.yaml", "deny b.yaml"],
  },
  "a module and a ValidatingAdmissionPolicy": {
    files: { "web.yaml": withReplicas(50) },
    policies: {
      "admission.yaml": readFileSync("examples/admission-policy.yaml", "utf8"),
      "own.yaml": dump(moduleWith([{ name: "few", each: "DeploymentSpec", fields: { replicas: { max: 3 } } }])),
    },
    expected: ["warn web.yaml", "deny web.yaml"],
  },
  "a profile with an exception": {
    files: { "driver.yaml": named("driver", PRIVILEGED), "web.yaml": PRIVILEGED },
    policies: {
      "profile.yaml": dump(profileWith({ modules: [{ use: "pod-security-baseline" }], exceptions: [exception] })),
    },
    expected: ["exempt driver.yaml", "deny web.yaml"],
  },
  "an older release": {
    files: {
      "budget.yaml": dump(resource("policy/v1beta1", "PodDisruptionBudget", "a", { spec: { minAvailable: 1 } })),
    },
    choice: { kubernetes: "1.24", modules: "kubernetes" },
    expected: ["skip budget.yaml", "warn budget.yaml"],
  },
  "earlier versions, one under another name": {
    earlier: { "old.yaml": named("old", PRIVILEGED), "was.yaml": DEPLOYMENT },
    files: {
      "new.yaml": named("new", PRIVILEGED),
      "old.yaml": named("old", PRIVILEGED).replace("1.27", "1.28"),
      "web.yaml": DEPLOYMENT.replaceAll("app: web", "app: other"),
    },
    choice: { modules: "kubernetes,pod-security-baseline" },
    expected: ["deny new.yaml", "warn old.yaml", "deny web.yaml"],
  },
  "a fault that git shows to be old": {
    earlier: { "web.yaml": withReplicas(-1) },
    files: { "web.yaml": withReplicas(-1).replace("1.27", "1.28") },
    expected: ["warn web.yaml"],
  },
};

const under = (folder, files = {}) => Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]);

function repositoryOf({ files, earlier, policies, others }) {
  const cwd = folderWith({
    ...others,
    ...Object.fromEntries([...under("policies", policies), ...under("deploy", earlier)]),
  });
  if (earlier) rmSync(join(commitAll(cwd), "deploy"), { recursive: true });
  write(cwd, Object.fromEntries(under("deploy", files)));
  return cwd;
}

async function byApi({ files, filled, earlier, policies, choice }) {
  const parts = Object.entries({
    manifest: under("deploy", { ...files, ...filled }),
    base: under("deploy", earlier),
    policy: under("policies", policies),
  }).flatMap(([part, list]) => list.map(([name, text]) => [part, text, name]));
  const request = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: form(...parts) };
  return (await fetch(`${url}/v1/evaluate?${new URLSearchParams(choice)}`, request)).json();
}

const outline = ({ results }) =>
  results.flatMap(({ file, findings, exempted, skipped }) =>
    [...findings.map(({ action }) => action), ...exempted.map(() => "exempt"), ...skipped.map(() => "skip")].map(
      (what) => `${what} ${file.slice("deploy/".length)}`,
    ),
  );

test.each(Object.entries(CASES))("check, check --server, the API and the Action agree on %s", async (_, given) => {
  const cwd = repositoryOf(given);
  const [policy, base] = [given.policies && "policies", given.earlier && "HEAD"];
  const flags = Object.entries({ ...given.choice, policy, since: base }).flatMap(([name, value]) =>
    value ? `--${name}=${value}` : [],
  );
  const check = async (...more) => {
    const { stdout, stderr } = await runAsync(["check", "deploy", "--format=json", ...flags, ...more], {
      cwd,
      env: { KUBEVERDICT_TOKEN: token },
    });
    expect(stderr).toBe("");
    return JSON.parse(stdout);
  };

  const verdict = await check();
  expect(outline(verdict).sort()).toEqual(given.expected.toSorted());
  expect((await check(`--server=${url}`)).results).toEqual(verdict.results);
  if (!given.isBeyondApi) expect((await byApi(given)).results).toEqual(verdict.results);
  for (const service of [{}, { url, token }]) {
    const inputs = { ...given.choice, ...service, paths: "deploy", policy, base, "sarif-file": "report.sarif" };
    const { status, stdout } = await step(cwd, inputs);
    expect(stdout.replace(/^::add-mask::.*\n/, "")).toBe(github.render(verdict, { sources: [] }));
    const findingsIn = (report) => JSON.parse(report).runs[0].results;
    expect(findingsIn(readFileSync(join(cwd, "report.sarif"), "utf8"))).toEqual(
      findingsIn(sarif.render(verdict, { sources: [] })),
    );
    expect(status).toBe(verdict.allowed ? 0 : 1);
  }
});
