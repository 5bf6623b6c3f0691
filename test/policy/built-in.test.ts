import { expect, test } from "vitest";
import { readSources } from "../../src/cli/files.ts";
import { checkCoverage, pathlessExpectations, untestedRules } from "../../src/engine/testing/coverage.ts";
import { runTests } from "../../src/engine/testing/run.ts";
import { Bundle } from "../../src/policy/bundle.ts";
import { SERVER_MODULE } from "../../src/policy/module/module.ts";

const bundle = new Bundle(await readSources(["policies"]), []);
const outcomes = runTests(bundle, new Date());

test.each(outcomes)("$test.module: $test.name", ({ differences }) => {
  expect(differences).toEqual([]);
});

test("every rule has a case that fails it and one that passes it", () => {
  expect(untestedRules(bundle, outcomes)).toEqual([]);
});

const placeOf = ({ document, path }) => `${document.source.name}:${document.locate(path, "key").line}`;

test("every check, and every constraint on every field, has a case that fails it", () => {
  const checks = checkCoverage(bundle, outcomes);
  expect(checks.length).toBeGreaterThan(1500);
  const untested = checks.filter(({ isTested }) => !isTested);
  expect(untested.map((check) => `${placeOf(check)} ${check.keyword} ${check.field ?? ""}`)).toEqual([]);
});

test("every expectation asserts a path", () => {
  expect(pathlessExpectations(outcomes).map(placeOf)).toEqual([]);
});

test("every expression comes with a message and a fix", () => {
  const isExplained = (rule) =>
    [rule, ...(rule.checks ?? [])].every(
      (check) => !check.require || ((check.message ?? rule.message) && (check.fix ?? rule.fix)),
    );
  const unexplained = bundle.modules.flatMap((module) => module.rules()).filter(({ spec }) => !isExplained(spec));
  expect(unexplained.map(({ id }) => id)).toEqual([]);
});

// A profile carries these modules to agents of any age, and the first of them read only a rule's variables.
test("only the kubernetes module declares variables in a check", () => {
  const rules = bundle.modules.filter(({ name }) => name !== SERVER_MODULE).flatMap((module) => module.rules());
  expect(rules.filter(({ spec }) => spec.checks?.some((check) => check.variables)).map(({ id }) => id)).toEqual([]);
});
