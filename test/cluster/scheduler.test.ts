import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Cluster } from "../../scripts/cluster/cluster.ts";
import { readSources } from "../../src/cli/files.ts";
import { loadCases } from "../../src/engine/testing/cases.ts";
import { Bundle } from "../../src/policy/bundle.ts";

const cluster = await Cluster.start();
afterAll(cluster.stop);

const cases = loadCases(new Bundle(await readSources(["policies/scheduler-config/tests"]), []).tests).filter(
  ({ object, release, params }) => object.kind !== "ConfigMap" && release >= 34 && !params.extraPlugins,
);

// With --write-config-to, the scheduler builds its profiles and exits.
test.each(cases)("a real scheduler agrees: $name", ({ object, expected }) => {
  const file = join(cluster.folder, "scheduler.json");
  writeFileSync(file, JSON.stringify({ ...object, clientConnection: { kubeconfig: cluster.kubeconfig } }));
  const flags = [`--config=${file}`, "--secure-port=0", `--write-config-to=${file}.out`];
  const { status, stderr, error } = spawnSync(join(dirname(cluster.programs.apiServer), "kube-scheduler"), flags);
  expect(error).toBeUndefined();
  expect(status === 0, String(stderr)).toBe(expected.length === 0);
  // One fault is enough for it to exit, so each of several must be named.
  for (const { path } of expected.length > 1 ? expected : [])
    expect(String(stderr)).toContain(`${path.split(".").slice(-2).join(".")}:`);
});
