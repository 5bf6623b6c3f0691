import { Command, InvalidArgumentError } from "commander";
import type { Verdict } from "../../engine/verdict.ts";
import { InputError } from "../../primitives/errors.ts";
import { formatRelease, parseRelease, type Release } from "../../primitives/release.ts";
import { datedBack, newResults, releasesOf, upgradeVerdict } from "../../report/upgrade.ts";
import { Tree } from "../../repository/tree.ts";
import { Ledger } from "../../repository/waivers.ts";
import { type CheckOptions, concluder, judged, withCheckOptions } from "../checking.ts";
import { applyConfig } from "../config.ts";
import { type Inputs, readInputs } from "../inputs.ts";
import { withProgress } from "../progress.ts";

interface Options extends CheckOptions {
  readonly from?: Release;
  readonly to: Release;
}

function releaseIn(text: string): Release {
  const release = parseRelease(text);
  if (release === undefined) throw new InvalidArgumentError("Give a Kubernetes release such as 1.33.");
  return release;
}

async function upgrade(paths: string[], given: Options, self: Command): Promise<void> {
  const config = applyConfig(self, given.config);
  const options = self.opts<Options>();
  const [conclude, { from, to }, tree] = [concluder(options), options, new Tree()];

  const [verdict, inputs] = await withProgress("Reading", async (say) => {
    // Each release is rendered anew, since a chart can ask which one it is. A baseline could hide what the upgrade brings.
    const at = async (release: Release | undefined): Promise<[Verdict, Inputs]> => {
      const target = release === undefined ? {} : { kubernetes: formatRelease(release), openshift: undefined };
      const levels = [...config.environments].map(
        ([name, level]) => [name, { ...level, options: { ...level.options, ...target } }] as const,
      );
      const inputs = await readInputs(
        paths,
        { ...options, ...target },
        { ...config, environments: new Map(levels) },
        say,
        tree,
      );
      return [await judged(inputs, { ledger: new Ledger(config.exceptions, [], config.folder) }), inputs];
    };
    const [before] = await at(from);
    const oldest = Math.min(...releasesOf(before).map((release) => parseRelease(release) ?? to));
    if (oldest >= to)
      throw new InputError(
        `The files are judged for ${formatRelease(oldest)} already. Give an earlier release as --from.`,
      );

    const [after, inputs] = await at(to);
    let results = newResults(before, after);
    const startsIn = (release: Release): boolean =>
      results.some(({ findings }) => findings.some(({ since }) => since === formatRelease(release)));
    for (let release = to; release > oldest + 1 && startsIn(release); release--)
      results = datedBack(results, formatRelease(release), (await at(release - 1))[0]);
    return [upgradeVerdict(results, before, after), inputs] as const;
  });
  conclude(verdict, inputs);
}

export const command: Command = withCheckOptions(new Command("upgrade"))
  .description("list what a later Kubernetes release refuses, breaks or deprecates")
  .option("--from <release>", "by default the release that check would use", releaseIn)
  .requiredOption("--to <release>", "the release to move to", releaseIn)
  .addHelpText(
    "after",
    `
Examples:
  kubeverdict upgrade . --from 1.30 --to 1.34
  kubeverdict upgrade . --environment live --to 1.34`,
  )
  .action(upgrade);
