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
  expect(run(["test", "examples/policies"])).toMatchObject({
    status: 0,
    stdout: "1 of 1 check tested\n3 passed, 0 failed\n",
  });
});

test.each([
  ["false", [], "unexpected: deny rule"],
  ["true", ["rule"], "missing: rule"],
  ["false", [{ rule: "rule", path: "spec" }], "missing: rule at spec"],
  ["false", ["rule at spec"], "missing: rule at spec\n  unexpected: deny rule at ."],
  ["self.spec.nodeName == ''", ["rule"], "failed to run"],
])("a case fails when %s is expected to give %j", (require, expected, difference) => {
  const { status, stdout } = runCases(require, [{ name: "case", expect: expected }]);
  expect([status, stdout]).toEqual([1, expect.stringContaining(difference)]);
});

test("a typo fails the run, though every case passes", () => {
  const { status, stdout } = runCases("self.spec.?volumes.orValue([]).all(v, !has(v.hostPth))", [{ name: "case" }]);
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/FAIL .*Did you mean "hostPath".*1 passed, 0 failed, 1 typo/s),
  ]);
});

test("a rule with no case is named, and no tests at all is an error", () => {
  expect(runCases("true", [{ name: "case" }]).stdout).toContain("untested own/rule");
  expect(run(["test", "examples/policies/registries/module.yaml"]).status).toBe(2);
});

const MODULE = `apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: own, version: 1.0.0 }
spec:
  rules:
    - name: rule
      each: PodSpec
      fields:
        hostname, subdomain: { format: dns-label }
        priority: { min: 0, max: 9 }
      checks:
        - require: "!has(self.nodeName)"
`;
const runChecks = (cases, ...flags) =>
  run(["test", ".", ...flags], {
    cwd: folderWith({ "module.yaml": MODULE, "tests.yaml": testsWith([{ name: "passes" }, ...cases]) }),
  });
const low = {
  name: "low",
  set: { "spec.hostname": "A", "spec.priority": -1 },
  expect: ["rule at spec.hostname", "rule at spec.priority"],
};
const high = {
  name: "high",
  set: { "spec.subdomain": "A", "spec.priority": 10, "spec.nodeName": "a" },
  expect: ["rule at spec.subdomain", "rule at spec.priority", "rule at spec"],
};

test("each bound of each field is a check, and those that no case fails are listed with their line", () => {
  expect(runChecks([low])).toMatchObject({
    status: 0,
    stdout: `untested own/rule: no case fails format on subdomain (module.yaml:9)
untested own/rule: no case fails max on priority (module.yaml:10)
untested own/rule: no case fails require (module.yaml:12)
2 of 5 checks tested
2 passed, 0 failed
`,
  });
});

test("a finding that the case does not expect, or that is of another object, tests nothing", () => {
  expect(runChecks([{ ...low, expect: [] }]).stdout).toContain("0 of 5 checks");
  const other = { ...pod, metadata: { name: "other" }, spec: { ...pod.spec, hostname: "A" } };
  expect(runChecks([{ name: "beside", with: [other] }]).stdout).toContain("0 of 5 checks");
});

test("--strict asks for a failing case of every check, and a path in every expectation", () => {
  expect(runChecks([low, high], "--strict").status).toBe(0);
  expect(runChecks([low], "--strict").status).toBe(1);
  const vague = [high, { ...low, expect: ["rule", "rule"] }];
  expect(runChecks(vague).status).toBe(0);
  expect(runChecks(vague, "--strict")).toMatchObject({ status: 1, stdout: expect.stringContaining("has no path") });
});
