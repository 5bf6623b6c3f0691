import { afterAll, beforeAll, expect, test } from "vitest";
import { Cluster } from "../../scripts/cluster/cluster.ts";
import { MUTATING_FLAGS } from "../support/admission-policies.ts";
import { eventually, kubectl } from "../support/cluster.ts";
import { mutated } from "../support/mutated.ts";
import { MUTATION_CASES } from "../support/mutation-cases.ts";

let cluster: Cluster;

function dryRun(object) {
  const path =
    object.kind === "Pod" ? "/api/v1/namespaces/default/pods" : "/apis/apps/v1/namespaces/default/deployments";
  return cluster.send("POST", `${path}?dryRun=All`, object);
}

beforeAll(async () => {
  cluster = await Cluster.start({
    version: "1.34.3",
    flags: () => MUTATING_FLAGS,
  });
  const items = MUTATION_CASES.flatMap(({ policy }) => policy);
  expect((await kubectl(cluster, ["create", "-f", "-"], { apiVersion: "v1", kind: "List", items })).stderr).toBe("");
  await eventually(async () => (await dryRun(MUTATION_CASES.at(-1).object)).body.spec?.replicas === 3);
  await eventually(async () => (await dryRun(MUTATION_CASES[0].object)).status === 201);
});

afterAll(() => cluster?.stop());

const essence = (object) =>
  object === "refused"
    ? object
    : { labels: object.metadata.labels, finalizers: object.metadata.finalizers, spec: object.spec };

test.each(MUTATION_CASES)("the server makes the same of: $name", async ({ object, policy }) => {
  const { status, body } = await dryRun(object);
  expect(essence(mutated(object, policy)), body.message).toEqual(essence(status === 201 ? body : "refused"));
});
