import { execFileSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findPrograms, findTool } from "../../scripts/cluster/programs.ts";
import { check, commit, DEPLOYMENT, write } from "../repository/support.ts";
import { folderWith } from "../support/cli.ts";

const [kustomize, helm] = [findTool("kustomize"), findTool("helm", "kubernetes-helm")];
const env = { PATH: [dirname(kustomize), dirname(helm), process.env.PATH].join(delimiter) };

const BASE = { "base/kustomization.yaml": "resources: [web.yaml]", "base/web.yaml": DEPLOYMENT };
const overlay = (text) => ({ "prod/kustomization.yaml": `resources: [../base]\nnamePrefix: prod-\n${text}` });
const PATCH = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      containers:
        - name: proxy
          image: envoy:1.33
        - name: web
          imagePullPolicy: Sometimes
`;
const OPERATIONS = "- op: add\n  path: /spec/template/spec/containers/0/ports/-\n  value:\n    containerPort: 70000\n";

test.each([
  [
    "a merge patch",
    { ...overlay("patches: [{ path: patch.yaml }]"), "prod/patch.yaml": PATCH },
    "container prod/patch.yaml:12",
  ],
  [
    "the older field for one",
    { ...overlay("patchesStrategicMerge: [patch.yaml]"), "prod/patch.yaml": PATCH },
    "container prod/patch.yaml:12",
  ],
  [
    "a patch in place",
    overlay(`patches:\n  - patch: |\n${PATCH.replace(/^/gm, "      ")}`),
    "container prod/kustomization.yaml:16",
  ],
  [
    "a JSON patch",
    { ...overlay("patches: [{ path: port.yaml, target: { kind: Deployment } }]"), "prod/port.yaml": OPERATIONS },
    "container-port prod/port.yaml:4",
  ],
  [
    "a component",
    {
      ...overlay("components: [../pull]"),
      "pull/kustomization.yaml":
        "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: [{ path: patch.yaml }]",
      "pull/patch.yaml": PATCH,
    },
    "container pull/patch.yaml:12",
  ],
  [
    "a field of the kustomization",
    overlay("replicas:\n  - { name: web, count: -1 }"),
    "replicas prod/kustomization.yaml:4",
  ],
  ["a suffix", overlay("nameSuffix: _A"), "name prod/kustomization.yaml:3"],
  [
    "a generator",
    overlay("configMapGenerator:\n  - name: Settings\n    literals: [a=b]"),
    "name prod/kustomization.yaml:4",
  ],
  [
    "the base",
    {
      ...overlay("patches: [{ path: patch.yaml }]"),
      "prod/patch.yaml": PATCH.replace("Sometimes", "Always"),
      "base/web.yaml": DEPLOYMENT.replace("name: http", "name: HTTP"),
    },
    "container-port base/web.yaml:16",
  ],
])("a fault in %s is reported there", (_, files, expected) => {
  expect(check(folderWith({ ...BASE, ...files }), ". --modules kubernetes", { env }).findings).toEqual([
    `deny kubernetes/${expected}`,
  ]);
});

const MENDED = {
  ...BASE,
  "base/web.yaml": DEPLOYMENT.replace("          image: nginx:1.27\n", ""),
  ...overlay("patches: [{ path: image.yaml }]"),
  "prod/image.yaml": PATCH.replace("imagePullPolicy: Sometimes", "image: nginx:1.27"),
};

test("only roots are judged, by kustomize or by kubectl, and with neither their inputs are skipped", () => {
  const cwd = folderWith({ ...MENDED, "prod/unused.yaml": PATCH });
  const onlyKubectl = folderWith({});
  symlinkSync(findPrograms().kubectl, join(onlyKubectl, "kubectl"));
  for (const PATH of [env.PATH, onlyKubectl]) {
    expect(check(cwd, ".", { env: { PATH } })).toMatchObject({
      findings: [],
      results: [{ file: "prod/unused.yaml" }, { name: "prod-web", root: "prod" }],
    });
  }
  expect(check(cwd, ".", { env: { PATH: folderWith({}) } })).toMatchObject({
    status: 0,
    skips: expect.arrayContaining(["needs-rendering base/web.yaml"]),
  });
});

test("each root is its own scope", () => {
  const cwd = folderWith({
    ...BASE,
    "a/kustomization.yaml": "resources: [../base]",
    "b/kustomization.yaml": "resources: [../base]",
  });
  expect(check(cwd, ". --modules references", { env })).toMatchObject({ findings: [], summary: { objects: 2 } });
});

test("a root that needs the network, does not build or wants a plugin is skipped, and nothing is run", () => {
  const plugin =
    'apiVersion: example.com/v1\nkind: Run\nmetadata:\n  name: run\n  annotations:\n    config.kubernetes.io/function: "exec: { path: ./run.sh }"';
  const cwd = folderWith({
    "remote/kustomization.yaml": "resources: [https://example.com/app.yaml]",
    "broken/kustomization.yaml": "resources: [missing.yaml]",
    "plugin/kustomization.yaml": "generators: [run.yaml]",
    "plugin/run.yaml": plugin,
    "plugin/run.sh": "#!/bin/sh\ntouch ran",
  });
  execFileSync("chmod", ["+x", join(cwd, "plugin/run.sh")]);
  expect(check(cwd, ".", { env }).skips).toEqual([
    "does-not-build broken/kustomization.yaml",
    "does-not-build plugin/kustomization.yaml",
    "needs-network remote/kustomization.yaml",
  ]);
  expect([existsSync(join(cwd, "ran")), existsSync(join(cwd, "plugin/ran"))]).toEqual([false, false]);
});

test("--since renders the old roots too", () => {
  const cwd = folderWith({ ...BASE, ...overlay("") });
  commit(cwd);
  expect(check(cwd, ". --since HEAD", { env }).findings).toEqual([]);
  write(cwd, overlay("labels:\n  - { pairs: { stage: prod }, includeSelectors: true }"));
  expect(check(cwd, ". --since HEAD", { env }).findings).toEqual([
    "deny kubernetes/workload-selector prod/kustomization.yaml:4",
  ]);
});

const CHART = {
  "chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0",
  "chart/values.yaml": "port: http",
  "chart/templates/web.yaml": DEPLOYMENT.replace("name: http", "name: {{ .Values.port }}"),
  "prod.yaml": "port: HTTP",
};

test("a chart is skipped once, or rendered on request, and findings name its template", () => {
  const cwd = folderWith(CHART);
  expect(check(cwd, ".", { env }).results).toMatchObject([
    { skipped: [{ message: expect.stringContaining("helm template chart |") }] },
  ]);
  expect(check(cwd, ". --helm", { env })).toMatchObject({ findings: [], skips: [], summary: { objects: 1 } });
  expect(check(cwd, ". --helm-values prod.yaml", { env }).findings).toEqual([
    "deny kubernetes/container-port chart/templates/web.yaml:16",
  ]);
  const input = execFileSync(helm, ["template", "chart", "--values=prod.yaml"], { cwd });
  expect(check(cwd, "-", { input }).findings).toEqual(["deny kubernetes/container-port shop/templates/web.yaml:16"]);
});
