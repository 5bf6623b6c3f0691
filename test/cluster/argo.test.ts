import { delimiter, dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { findTool } from "../../scripts/cluster/programs.ts";
import {
  application,
  applicationSet,
  chart,
  fleet,
  judged,
  quoted,
  REPOSITORY_URL,
  service,
} from "../repository/fleet.ts";
import { check, DEPLOYMENT } from "../repository/support.ts";
import { run } from "../support/cli.ts";

const env = {
  PATH: [...[findTool("kustomize"), findTool("helm", "kubernetes-helm")].map(dirname), process.env.PATH].join(
    delimiter,
  ),
};

function outcome(deployer, files) {
  const cwd = fleet({ "apps/web.yaml": deployer, ...files });
  const verdict = check(cwd, ". --helm --modules kubernetes", { env });
  return { ...verdict, findings: quoted(verdict, cwd), services: judged(verdict) };
}

describe("an Application with a chart", () => {
  const FILES = { ...chart("web", { "live.yaml": "port: 70000\n" }), "values/shop.yaml": "port: 70001\n" };
  const withHelm = (helm) => application("web", { path: "web", helm });
  const PORT = "deny kubernetes/service-ports";

  test.each([
    [{ valueFiles: ["live.yaml"] }, `${PORT} web/live.yaml: port: 70000`],
    [{ valueFiles: ["live.yaml", "/values/$ARGOCD_APP_NAMESPACE.yaml"] }, `${PORT} values/shop.yaml: port: 70001`],
    [{ valueFiles: ["live.yaml"], values: "other: 1\nport: 70002\n" }, `${PORT} apps/web.yaml: port: 70002`],
    [{ values: "port: 80", valuesObject: { port: 70003 } }, `${PORT} apps/web.yaml: port: 70003`],
    [
      { valuesObject: { port: 80 }, parameters: [{ name: "port", value: "70004" }] },
      `${PORT} apps/web.yaml: value: '70004'`,
    ],
    [{ valueFiles: ["gone.yaml"] }, "deny argo/path apps/web.yaml: - gone.yaml"],
    [{ valueFiles: ["../../outside.yaml"] }, "deny argo/path apps/web.yaml: - ../../outside.yaml"],
  ])("and %j", (helm, finding) => {
    expect(outcome(withHelm(helm), FILES).findings).toEqual([finding]);
  });

  test("is denied at a parameter for an item of a list", () => {
    const files = chart("web", {
      "values.yaml": "ports: [80]",
      "templates/service.yaml":
        "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  ports:\n    - port: {{ first .Values.ports }}\n",
    });
    expect(outcome(withHelm({ parameters: [{ name: "ports[0]", value: "70005" }] }), files).findings).toEqual([
      `${PORT} apps/web.yaml: value: '70005'`,
    ]);
  });

  test("takes values from another of its sources, and options from a file in the folder", () => {
    const sources = [
      {
        repoURL: REPOSITORY_URL,
        path: "web",
        helm: { valueFiles: ["$own/values/shop.yaml", "gone.yaml"], ignoreMissingValueFiles: true },
      },
      { repoURL: REPOSITORY_URL, ref: "own" },
    ];
    expect(
      outcome(application("web", sources), { ...FILES, "web/.argocd-source.yaml": "helm: { releaseName: store }" }),
    ).toMatchObject({
      findings: [`${PORT} values/shop.yaml: port: 70001`],
      services: ["shop/store in apps"],
    });
  });
});

test("an Application's kustomize options edit the kustomization", () => {
  const kustomize = {
    namePrefix: "live-",
    images: ["nginx=mirror.example/nginx:1.29"],
    replicas: [{ name: "web", count: "3" }],
    commonLabels: { team: "${ARGOCD_APP_NAME}" },
    labelWithoutSelector: true,
    patches: [{ target: { kind: "Deployment" }, patch: "- { op: add, path: /spec/paused, value: true }" }],
  };
  const cwd = fleet({
    "apps/web.yaml": application("store", { path: "web", kustomize }),
    "web/kustomization.yaml": "resources: [web.yaml]\nnamePrefix: own-",
    "web/web.yaml": DEPLOYMENT,
  });
  const { stdout } = run(["render", "web"], { cwd, env });
  for (const line of [
    "name: live-web",
    "namespace: shop",
    "image: mirror.example/nginx:1.29",
    "replicas: 3",
    "paused: true",
  ])
    expect(stdout).toContain(line);
  expect(stdout.match(/team: store/g)).toHaveLength(1);
});

describe("an ApplicationSet with Go templates", () => {
  const generators = [{ list: { elements: [{ team: { name: "Red_1" }, deep: true }, { team: { name: "blue" } }] } }];
  const FILES = { "web/service.yaml": service(80), "web/more/service.yaml": service(80, "more") };
  const withName = (name, more) =>
    outcome(applicationSet(generators, name, { path: "web" }, { goTemplate: true, ...more }), FILES);

  test("has functions, and a patch for what is no text", () => {
    const templatePatch = "spec:\n  source:\n    directory:\n      recurse: {{ default false .deep }}";
    expect(withName("{{ .team.name | normalize }}", { templatePatch }).services).toEqual([
      "blue/web in apps",
      "red-1/more in apps",
      "red-1/web in apps",
    ]);
  });

  test.each([
    ["the older style", "{{team.name}}", {}],
    ["a missing parameter", "a{{ .tema }}", { goTemplateOptions: ["missingkey=error"] }],
  ])("is denied for %s", (_, name, more) => {
    expect(withName(name, more).findings).toEqual([
      expect.stringMatching(/^deny argo\/template apps\/web.yaml: name: /),
    ]);
  });

  test("is skipped for a function that helm lacks", () => {
    expect(withName("{{ slugify 23 .team.name }}")).toMatchObject({
      findings: [],
      skips: expect.arrayContaining(["needs-rendering apps/web.yaml"]),
    });
  });
});

test("a chart that nothing installs is tried with each file of ci/, and a fault of all is shown once", () => {
  const broken = { "templates/more.yaml": JSON.stringify(service(80, "More")) };
  const cwd = fleet(chart("web", { ...broken, "ci/large-values.yaml": "port: 70000\n", "ci/notes.yaml": "port: 0" }));
  const { stdout } = run(["check", ".", "--helm", "--modules=kubernetes"], { cwd, env });
  expect(stdout.match(/(?<=--> )[^:]+/g).sort()).toEqual(["web/ci/large-values.yaml", "web/templates/more.yaml"]);
});

test("a chart's schema denies a value of ci/, but not one that nobody has given yet", () => {
  const schema = JSON.stringify({ required: ["host"], properties: { port: { type: "integer" } } });
  const cwd = fleet(chart("web", { "values.schema.json": schema, "ci/a-values.yaml": "host: a\nport: http\n" }));
  expect(quoted(check(cwd, ". --helm", { env }), cwd)).toEqual([
    "deny helm/does-not-build web/ci/a-values.yaml: port: http",
  ]);
});

test("kustomize's helmCharts are rendered with --helm, and go through its other fields", () => {
  const settings = {
    namePrefix: "live-",
    helmCharts: [{ name: "web", releaseName: "store", valuesInline: { port: 70000 } }],
  };
  const cwd = fleet({ "app/kustomization.yaml": settings, ...chart("app/charts/web") });
  const verdict = check(cwd, ". --helm", { env });
  expect([judged(verdict), quoted(verdict, cwd)]).toEqual([
    ["default/live-store"],
    ["deny kubernetes/service-ports app/kustomization.yaml: port: 70000"],
  ]);
});
