import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findTool } from "../../scripts/cluster/programs.ts";
import { folderWith, run } from "../support/cli.ts";

const PATH = [findTool("kustomize"), findTool("helm", "kubernetes-helm")].map(dirname).join(delimiter);

/** The files that `fix` has changed. */
function changedBy(files, ...flags) {
  const cwd = folderWith(files);
  const { stdout, stderr } = run(["fix", ".", ...flags], { cwd, env: { PATH } });
  expect(stderr).toBe("");
  const after = Object.keys(files).map((name) => [name, readFileSync(join(cwd, name), "utf8")]);
  return { stdout, changed: Object.fromEntries(after.filter(([name, text]) => text !== files[name])) };
}

const cronJob = (version, container = "") => `apiVersion: batch/${version}
kind: CronJob
metadata: {name: report}
spec:
  schedule: "0 6 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - {name: side, image: "side:1"}
            - name: main
              image: report:1
              ${container}
`;
const CONTAINERS = "/spec/jobTemplate/spec/template/spec/containers";

test("a base that two overlays share is mended once, and each patch where it sets the value", () => {
  const merge = (value) =>
    `apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: report}\nspec: {jobTemplate: {spec: {template: {spec: {containers: [{name: main, env: [{name: A, value: ${value}}]}]}}}}}\n`;
  const operations = (value) => `- {op: add, path: ${CONTAINERS}/1/imagePullPolicy, value: ${value}}\n`;
  const { changed } = changedBy(
    {
      "base/kustomization.yaml": "resources: [job.yaml]\n",
      "base/job.yaml": cronJob("v1", "args: [1.10]"),
      "live/kustomization.yaml": "resources: [../base]\nnamePrefix: live-\npatches: [{path: more.yaml}]\n",
      "live/more.yaml": merge("4"),
      "test/kustomization.yaml": "resources: [../base]\npatches: [{path: ops.yaml, target: {kind: CronJob}}]\n",
      "test/ops.yaml": operations("always"),
    },
    "--unsafe",
  );
  expect(changed).toEqual({
    "base/job.yaml": cronJob("v1", 'args: ["1.10"]'),
    "live/more.yaml": merge('"4"'),
    "test/ops.yaml": operations("Always"),
  });
});

test("a base keeps its version when a patch would silently stop matching it", () => {
  const { changed, stdout } = changedBy({
    "kustomization.yaml":
      "resources: [job.yaml]\npatches: [{path: ops.yaml, target: {kind: CronJob, version: v1beta1}}]\n",
    "job.yaml": cronJob("v1beta1"),
    "ops.yaml": "- {op: add, path: /spec/suspend, value: true}\n",
  });
  expect([changed, stdout]).toEqual([{}, expect.stringContaining("would not come out as intended")]);
});

test("a chart is mended in its values, and never in a template", () => {
  const { changed } = changedBy(
    {
      "Chart.yaml": "apiVersion: v2\nname: report\nversion: 1.0.0\n",
      "values.yaml": "resources:\n  limits: {memory: 512m} # small\n",
      "templates/job.yaml": cronJob("v1", "resources: {{- toYaml .Values.resources | nindent 16 }}"),
      "templates/plain.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: 1}\n",
    },
    "--helm",
    "--unsafe",
  );
  expect(changed).toEqual({ "values.yaml": "resources:\n  limits: {memory: 512Mi} # small\n" });
});

test("a patch that is written in the kustomization is mended there", () => {
  const kustomization = (suspend, value) =>
    `resources: [job.yaml]
patches:
  - target: {kind: CronJob}
    patch: |- # first
      - op: add
        path: /spec/suspend
        value: ${suspend}
  - patch: |
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: report
        labels:
          version: ${value} # why

`.replaceAll("\n", "\r\n");
  const { changed } = changedBy({ "kustomization.yaml": kustomization('"true"', "1.10"), "job.yaml": cronJob("v1") });
  expect(changed).toEqual({ "kustomization.yaml": kustomization("true", '"1.10"') });
});

test("a variable of Flux stays a variable, and its value stays text", () => {
  const apps = (policy) => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  path: ./apps
  targetNamespace: shop
  sourceRef: {kind: GitRepository, name: flux-system}
  postBuild:
    substitute: {PORT: "80", POLICY: ${policy}, TTY: "'true'"}
`;
  const fields = [
    "args:\n                - @{PORT}",
    "imagePullPolicy: @{POLICY}",
    "tty: @{TTY}",
    "resources:\n                limits:\n                  memory: @{MEMORY:=128m}",
  ];
  const { changed } = changedBy(
    {
      "clusters/live/apps.yaml": apps("always"),
      "apps/kustomization.yaml": "resources: [job.yaml]\n",
      "apps/job.yaml": cronJob("v1", fields.join("\n              ").replaceAll("@", "$")),
    },
    "--unsafe",
  );
  expect(changed).toEqual({ "clusters/live/apps.yaml": apps("Always") });
});

test("a value is not quoted when a template would then take it for true", () => {
  const { changed, stdout } = changedBy(
    {
      "Chart.yaml": "apiVersion: v2\nname: report\nversion: 1.0.0\n",
      "values.yaml": "settings:\n  debug: false\n",
      "templates/job.yaml": cronJob("v1", "{{ if .Values.settings.debug }}args: [--debug]{{ end }}"),
      "templates/settings.yaml":
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {{- toYaml .Values.settings | nindent 2 }}\n",
    },
    "--helm",
  );
  expect([changed, stdout]).toEqual([{}, expect.stringContaining("would also change the CronJob report")]);
});
