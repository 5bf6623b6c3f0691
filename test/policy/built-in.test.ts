import { expect, test } from "vitest";
import { readSources } from "../../src/cli/files.ts";
import { runTests, untestedRules } from "../../src/engine/testing/run.ts";
import { Bundle } from "../../src/policy/bundle.ts";

const bundle = new Bundle(await readSources(["policies"]), []);
const outcomes = runTests(bundle, new Date());

test.each(outcomes)("$test.module: $test.name", ({ differences }) => {
  expect(differences).toEqual([]);
});

test("every rule has a case that fails it and one that passes it", () => {
  expect(untestedRules(bundle, outcomes, [])).toEqual([]);
});

test("every expression comes with a message and a fix", () => {
  const isExplained = (rule) =>
    [rule, ...(rule.checks ?? [])].every(
      (check) => !check.require || ((check.message ?? rule.message) && (check.fix ?? rule.fix)),
    );
  const unexplained = bundle.modules.flatMap((module) => module.rules()).filter(({ spec }) => !isExplained(spec));
  expect(unexplained.map(({ id }) => id)).toEqual([]);
});
