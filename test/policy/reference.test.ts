import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FOLDER, referencePages } from "../../scripts/reference/pages.ts";
import { describeModules } from "../../src/engine/testing/reference.ts";
import { runTests } from "../../src/engine/testing/run.ts";
import { Source } from "../../src/manifest/source.ts";
import { inlineBundle } from "../../src/policy/built-in.ts";
import { REFERENCE } from "../../src/report/reference.ts";
import { run } from "../support/cli.ts";
import { moduleWith, resource } from "../support/objects.ts";

test("docs/rules is what npm run generate:reference writes", () => {
  const written = readdirSync(FOLDER).map((name) => [name, readFileSync(join(FOLDER, name), "utf8")]);
  expect(new Map(written)).toEqual(referencePages(REFERENCE));
});

test("every rule has a reason, a fix, and both examples", () => {
  const isComplete = ({ reason, fix, action, failing, passing }) => reason && fix && (!action || (failing && passing));
  const incomplete = REFERENCE.flatMap(({ rules }) => rules).filter((rule) => !isComplete(rule));
  expect(incomplete.map(({ id }) => id)).toEqual([]);
});

test("every rule's two examples show something, and not the same", () => {
  const tellsApart = ({ failing, passing }) =>
    failing.lines.length > 0 && passing.lines.length > 0 && failing.lines.join() !== passing.lines.join();
  const alike = REFERENCE.flatMap(({ rules }) => rules).filter((rule) => rule.failing && !tellsApart(rule));
  expect(alike.map(({ id }) => id)).toEqual([]);
});

test.each([
  ["a field that only the passing case sets", { set: { "data.b": "1" } }, ["no data.b"], ['data.b: "1"']],
  ["a parameter", { params: { isOff: true } }, ["params: {}"], ['params: {"isOff":true}']],
])("examples that differ in %s show it", (_, passingCase, failing, passing) => {
  const module = moduleWith([{ name: "b", each: "ConfigMap", require: "params.isOff || 'b' in self.data" }], {
    params: { isOff: { type: "boolean", default: false } },
  });
  const objects = { map: { ...resource("v1", "ConfigMap", "a"), data: { a: "1" } } };
  const cases = [
    { name: "without", expect: ["b"] },
    { name: "with", ...passingCase },
  ];
  const tests = { ...module, kind: "PolicyTests", metadata: { module: "own" }, spec: { objects, cases } };
  const bundle = inlineBundle([module, tests].map((each) => new Source("policy", JSON.stringify(each))));
  const [{ rules }] = describeModules(bundle.modules, runTests(bundle, new Date()));
  expect(rules).toMatchObject([{ failing: { lines: failing }, passing: { lines: passing } }]);
});

test("explain shows the reason, the fix and both examples", () => {
  const { stdout, status } = run(["explain", "runnable/tiny-memory-limit"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/thousandths of a byte.*Fix: Write mebibytes.*Fails: .*"512m".*Passes: .*"512Mi"/s);
});

test("explain takes a finding of the decoder, a module, and a rule of one's own", () => {
  expect(run(["explain", "unknown-field"]).stdout).toContain("kubernetes/unknown-field");
  expect(run(["explain", "image-hygiene"]).stdout).toContain("allowedRegistries:");
  expect(run(["explain", "trusted-registry", "--policy", "examples/policies"]).stdout).toContain("Fails: another");
});

test("explain suggests the nearest name", () => {
  expect(run(["explain", "runnable/probe-prot"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean "runnable/probe-port"?'),
  });
});
