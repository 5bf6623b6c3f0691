import { Command } from "commander";
import writeFileAtomic from "write-file-atomic";
import { InputError } from "../../primitives/errors.ts";
import { count } from "../../primitives/wording.ts";
import { printable } from "../../report/plain.ts";
import { accessing } from "../../repository/tree.ts";
import { Ledger } from "../../repository/waivers.ts";
import { baselineFile, baselineText, readBaseline, speaksFor } from "../baseline.ts";
import { type CheckOptions, judged, withCheckOptions } from "../checking.ts";
import { applyConfig } from "../config.ts";
import { readInputs } from "../inputs.ts";
import { withProgress } from "../progress.ts";

interface Options extends CheckOptions {
  readonly prune?: boolean;
}

/** Each entry as often as both lists have it. */
function common(entries: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const entry of others) left.set(entry, (left.get(entry) ?? 0) + 1);
  return entries.filter((entry) => (left.set(entry, (left.get(entry) ?? 0) - 1).get(entry) ?? 0) >= 0);
}

async function baseline(paths: string[], given: Options, self: Command): Promise<void> {
  const config = applyConfig(self, given.config);
  // With earlier versions, a denial would be recorded as the warning that it is for one change.
  const { since: _, ...options } = self.opts<Options>();
  if (options.baseline === false) throw new InputError("--no-baseline leaves no file to write.");
  const file = baselineFile(options.baseline, config);
  const before = readBaseline(file);
  const [verdict, inputs] = await withProgress("Reading", async (say) => {
    const inputs = await readInputs(paths, options, config, say);
    const ledger = new Ledger(config.exceptions, options.prune ? before : "all", config.folder);
    return [await judged(inputs, { ledger }), inputs] as const;
  });
  const isJudged = speaksFor(verdict, inputs.isWhole);
  const found = verdict.results.flatMap(({ exempted }) => exempted.flatMap((each) => each.baseline ?? []));
  const again = new Set(found);
  const entries = [...before.filter((entry) => !isJudged(entry) && !again.has(entry)), ...found];
  accessing(file, () => writeFileAtomic.sync(file, baselineText(entries)));

  const kept = common(entries, before).length;
  for (const note of verdict.notes ?? []) console.log(`note: ${printable(note)}`);
  const changes = `${entries.length - kept} added, ${before.length - kept} dropped`;
  console.log(`${printable(file)} holds ${count(entries.length, "finding")}: ${changes}.`);
}

export const command: Command = withCheckOptions(new Command("baseline"))
  .description("record today's findings, so that check fails only on new ones")
  .option("--prune", "drop the lines that no finding needs, and add none")
  .addHelpText(
    "after",
    `
Examples:
  kubeverdict baseline . --modules +pod-security-restricted
  kubeverdict baseline . --prune

Commit the file. It counts for check, and never at admission.`,
  )
  .action(baseline);
