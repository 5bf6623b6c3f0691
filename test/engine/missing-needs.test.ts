import { expect, test } from "vitest";
import { missingFacts, missingRequests } from "../../src/engine/missing-needs.ts";

const rule = (group, resource, operations = ["CREATE", "UPDATE"], version = "*") => ({
  apiGroups: [group],
  apiVersions: [version],
  operations,
  resources: [resource],
});

test.each([
  [rule("apps", "deployments"), rule("*", "*", ["*"]), []],
  [rule("apps", "deployments/scale"), rule("*", "*"), ["deployments.apps/scale"]],
  [rule("apps", "deployments/scale"), rule("*", "*/scale"), []],
  [rule("", "pods"), rule("", "pods/*"), []],
  [rule("", "pods"), rule("apps", "pods"), ["pods"]],
  [rule("", "pods"), rule("", "pods", ["*"], "v2"), ["pods"]],
  [rule("*", "*"), rule("", "pods"), ["*.*"]],
  [rule("", "pods", ["*"]), rule("", "pods"), ["DELETE/CONNECT of pods"]],
])("of %j, %j lacks %j", (needed, sent, missing) => {
  expect(missingRequests([needed], [sent])).toEqual(missing);
});

test("facts of the whole cluster take in those of a namespace, and not the reverse", () => {
  const [whole, part] = ["", "shop"].map((namespace) => ({ kind: "core/ConfigMap", namespace }));
  expect([missingFacts([part], [whole]), missingFacts([whole], [part])]).toEqual([[], [whole]]);
});
