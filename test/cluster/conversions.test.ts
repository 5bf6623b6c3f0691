import { afterAll, expect, test } from "vitest";
import { Cluster } from "../../scripts/cluster/cluster.ts";
import { Catalog } from "../../src/kubernetes/kinds.ts";
import { converted, RETIRED } from "../support/retired.ts";

const cluster = await Cluster.start({ version: "1.34.3" });
afterAll(cluster.stop);

test.each(RETIRED)("a server accepts $id once it is converted", async ({ object, replacement }) => {
  const after = converted(object).object;
  const { resource, namespaced } = new Catalog().kindOf(after);
  const path = `/apis/${replacement}/${namespaced ? "namespaces/default/" : ""}${resource}`;
  const { status, body } = await cluster.send("POST", `${path}?dryRun=All&fieldValidation=Strict`, after);
  expect(status, body.message).toBe(201);
});
