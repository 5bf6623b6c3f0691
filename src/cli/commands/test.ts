import { Command } from "commander";
import { runTests, untestedRules } from "../../engine/testing/run.ts";
import { BUILT_IN_MODULES } from "../../policy/built-in.ts";
import { Bundle } from "../../policy/bundle.ts";
import { InputError } from "../../primitives/errors.ts";
import { printable } from "../../report/plain.ts";
import { readSources } from "../files.ts";
import { EXIT, paletteFor } from "../terminal.ts";

const GAPS = { any: "no case reaches it", failing: "no case fails it", passing: "no case passes it" };

async function test(paths: string[]): Promise<void> {
  const bundle = new Bundle(await readSources(paths), BUILT_IN_MODULES);
  if (bundle.tests.length === 0) throw new InputError(`There are no PolicyTests in ${paths.join(", ")}.`);
  const { bold, red, yellow } = paletteFor(process.stdout);
  const outcomes = runTests(bundle, new Date());
  const failures = outcomes.filter(({ differences }) => differences.length > 0);
  for (const { test, differences } of failures) {
    const place = `${test.document.source.name}:${test.document.locate(test.path).line}`;
    console.log(`${bold(red("FAIL"))} ${printable(`${test.module}: ${test.name} (${place})`)}`);
    for (const difference of differences) console.log(`  ${printable(difference)}`);
  }
  for (const { rule, lacks } of untestedRules(bundle, outcomes, BUILT_IN_MODULES)) {
    console.log(`${yellow("untested")} ${rule}: ${GAPS[lacks]}`);
  }
  console.log(`${outcomes.length - failures.length} passed, ${failures.length} failed`);
  process.exitCode = failures.length > 0 ? EXIT.failed : EXIT.passed;
}

export const command: Command = new Command("test")
  .description("run the tests of policy modules")
  .argument("[path...]", "files and folders with modules and their tests.yaml", ["policies"])
  .action(test);
