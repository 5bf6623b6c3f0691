import { expect, test } from "vitest";
import { folderWith, run } from "../support/cli.ts";
import { moduleWith, pod } from "../support/objects.ts";

const testsWith = (cases) => ({
  apiVersion: "kubeverdict/v1",
  kind: "PolicyTests",
  metadata: { module: "own" },
  spec: { objects: { pod }, cases },
});
const runCases = (require, cases) =>
  run(["test", "."], {
    cwd: folderWith({
      "module.yaml": moduleWith([{ name: "rule", each: "Pod", require }]),
      "tests.yaml": testsWith(cases),
    }),
  });

test("the example passes", () => {
  expect(run(["test", "examples/policies"])).toMatchObject({ status: 0, stdout: "3 passed, 0 failed\n" });
});

test.each([
  ["false", [], "unexpected: deny rule"],
  ["true", ["rule"], "missing: rule"],
  ["false", [{ rule: "rule", path: "spec" }], "missing: rule at spec"],
  ["self.spec.nodeName == ''", ["rule"], "failed to run"],
])("a case fails when %s is expected to give %j", (require, expected, difference) => {
  const { status, stdout } = runCases(require, [{ name: "case", expect: expected }]);
  expect([status, stdout]).toEqual([1, expect.stringContaining(difference)]);
});

test("a rule with no case is named, and no tests at all is an error", () => {
  expect(runCases("true", [{ name: "case" }]).stdout).toContain("untested own/rule");
  expect(run(["test", "examples/policies/registries/module.yaml"]).status).toBe(2);
});
