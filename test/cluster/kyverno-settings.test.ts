import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Cluster } from "../../scripts/cluster/cluster.ts";
import { folderWith, runAsync } from "../support/cli.ts";
import { eventually } from "../support/cluster.ts";
import { validatingPolicy } from "../support/foreign-policies.ts";
import { change, configMap, definitionOf, pod } from "../support/objects.ts";

const cluster = await Cluster.start({ version: "1.34.3" });
afterAll(cluster.stop);

const create = (path, object) => eventually(async () => (await cluster.send("POST", path, object)).status === 201);

test("a snapshot has Kyverno's ConfigMap, and check leaves alone what that does", async () => {
  await create(
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
    change(definitionOf("policies.kyverno.io", "ValidatingPolicy", "Cluster", "v1"), {
      "metadata.name": "validatingpolicies.policies.kyverno.io",
      "spec.names.plural": "validatingpolicies",
    }),
  );
  await create(
    "/apis/policies.kyverno.io/v1/validatingpolicies",
    change(validatingPolicy("false"), { metadata: { name: "own" } }),
  );
  await create(
    "/api/v1/namespaces/default/configmaps",
    change(configMap, {
      metadata: { name: "kyverno", labels: { "app.kubernetes.io/component": "config" } },
      data: { resourceFilters: "[Pod,*,spared]" },
    }),
  );
  const snapshot = join(cluster.folder, "snapshot");
  expect(await runAsync(["snapshot", snapshot, `--kubeconfig=${cluster.kubeconfig}`])).toMatchObject({ status: 0 });

  const folder = folderWith({ "a.json": pod, "b.json": change(pod, { "metadata.name": "spared" }) });
  const { stdout } = await runAsync(["check", folder, `--snapshot=${snapshot}`, "--format=json"]);
  expect(JSON.parse(stdout).results.map(({ verdict }) => verdict)).toEqual(["deny", "allow"]);
});
