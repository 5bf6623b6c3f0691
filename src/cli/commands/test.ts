import { Command } from "commander";
import { checkCoverage, pathlessExpectations, untestedRules } from "../../engine/testing/coverage.ts";
import { runTests, typosUnderTest } from "../../engine/testing/run.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { BUILT_IN_MODULES } from "../../policy/built-in.ts";
import { Bundle } from "../../policy/bundle.ts";
import { InputError } from "../../primitives/errors.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { count } from "../../primitives/wording.ts";
import { printable } from "../../report/plain.ts";
import { readSources } from "../files.ts";
import { EXIT, paletteFor } from "../terminal.ts";

const placeOf = ({ document, path }: { document: Manifest; path: FieldPath }): string =>
  `${document.source.name}:${document.locate(path, "key").line}`;

async function test(paths: string[], { strict }: { strict?: boolean }): Promise<void> {
  const bundle = new Bundle(await readSources(paths), BUILT_IN_MODULES);
  if (bundle.tests.length === 0) throw new InputError(`There are no PolicyTests in ${paths.join(", ")}.`);
  const { bold, red, yellow } = paletteFor(process.stdout);
  const outcomes = runTests(bundle, new Date());

  const checks = checkCoverage(bundle, outcomes);
  const untested = checks.filter(({ isTested }) => !isTested);
  const gaps = [
    ...untested.map(
      ({ rule, keyword, field, ...place }) =>
        `${rule}: no case fails ${keyword}${field === undefined || field === "." ? "" : ` on ${field}`} (${placeOf(place)})`,
    ),
    ...untestedRules(bundle, outcomes)
      .filter(({ lacks }) => lacks !== "failing")
      .map(({ rule }) => `${rule}: no case passes it`),
    ...(strict ? pathlessExpectations(outcomes) : []).map(
      ({ rule, ...place }) => `${rule}: the expectation has no path (${placeOf(place)})`,
    ),
  ];
  for (const gap of gaps) console.log(`${yellow("untested")} ${printable(gap)}`);

  const failures = outcomes.filter(({ differences }) => differences.length > 0);
  for (const { test, differences } of failures) {
    console.log(`${bold(red("FAIL"))} ${printable(`${test.module}: ${test.name} (${placeOf(test)})`)}`);
    for (const difference of differences) console.log(`  ${printable(difference)}`);
  }
  const typos = typosUnderTest(bundle, outcomes);
  for (const typo of typos) console.log(`${bold(red("FAIL"))} ${printable(typo)}`);
  if (checks.length > 0) console.log(`${checks.length - untested.length} of ${count(checks.length, "check")} tested`);
  console.log(
    `${outcomes.length - failures.length} passed, ${failures.length} failed${typos.length > 0 ? `, ${count(typos.length, "typo")}` : ""}`,
  );
  process.exitCode = failures.length + typos.length > 0 || (strict && gaps.length > 0) ? EXIT.failed : EXIT.passed;
}

export const command: Command = new Command("test")
  .description("run the tests of policy modules, and list the checks that no case fails")
  .argument("[path...]", "files and folders with modules and their tests.yaml", ["policies"])
  .option("--strict", "also exit 1 for what is untested, and for an expectation with no path")
  .action(test);
