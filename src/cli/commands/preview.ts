import { Command, Option } from "commander";
import { ask } from "../../client/client.ts";
import { ClusterApi } from "../../cluster/api.ts";
import { type ClusterOptions, connectionFor } from "../../cluster/kubeconfig.ts";
import type { Verdict } from "../../engine/verdict.ts";
import type { Selection } from "../../policy/selection.ts";
import { InputError } from "../../primitives/errors.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import { formatRelease } from "../../primitives/release.ts";
import { compareVerdicts, comparisonText } from "../../report/comparison.ts";
import { inertJson } from "../../report/json.ts";
import { judgePrepared } from "../../repository/judge.ts";
import { withClusterOptions } from "../cluster-options.ts";
import { applyConfig, type ProjectConfig } from "../config.ts";
import { type InputOptions, readInputs, withInputOptions } from "../inputs.ts";
import { inProcess } from "../judging.ts";
import { demandWhole, judgeLive, readLive } from "../live.ts";
import { collect, withPolicyOptions } from "../options.ts";
import { isFile, selectionFor } from "../policies.ts";
import { withProgress } from "../progress.ts";
import { serviceOf } from "../service.ts";
import type { Target } from "../target.ts";
import { EXIT } from "../terminal.ts";

interface Options extends InputOptions, ClusterOptions {
  readonly against?: string;
  readonly againstPolicy?: string[];
  readonly partial?: boolean;
  readonly live?: boolean;
  readonly format: "text" | "json";
}

/** The profile that the candidate would replace: the cluster's, or the stored one of its name. */
async function currentName({ against, cluster, server }: Options, candidate: Selection): Promise<string | undefined> {
  if (against !== undefined || cluster !== undefined || !server) return against;
  const { profiles } = await ask<{ profiles: { name: string }[] }>(serviceOf({ server }), "GET", "/v1/profiles");
  return profiles.find(({ name }) => name === candidate.profile.name)?.name;
}

async function selections(
  options: Options,
  release: string | undefined,
): Promise<[current: Selection, candidate: Selection]> {
  const candidate = await selectionFor(options, release);
  const profile = await currentName(options, candidate);
  const policy = options.againstPolicy ?? (isFile(profile) ? options.policy : undefined);
  return [await selectionFor({ ...options, profile, policy, modules: undefined }, release), candidate];
}

async function verdicts(
  paths: string[],
  options: Options,
  config: ProjectConfig,
  say: (text: string) => void,
): Promise<Verdict[]> {
  if (options.live ?? options.kubeconfig ?? options.context) {
    if (paths.length > 0) throw new InputError("Give either files or --live.");
    const api = new ClusterApi(connectionFor(options));
    const both = await selections(options, formatRelease(await api.release()));
    const live = await readLive(api, both, options.namespace);
    return both.map((selection) => judgeLive(live, selection));
  }
  const inputs = await readInputs(paths, options, config, say);
  const both = new Map<Target, Promise<Selection[]>>();
  const judgeBy = (index: number): Promise<Verdict> =>
    judgePrepared(inputs.prepared, inputs.earlier, async (name) => {
      const target = inputs.targetOf(name);
      // The candidate is the same for every environment, and only the release differs.
      const { kubernetes, openshift } = target.options;
      const chosen = await getOrCreate(both, target, () =>
        selections({ ...options, kubernetes, openshift }, target.release),
      );
      return inProcess(chosen[index] as Selection, target);
    });
  return [await judgeBy(0), await judgeBy(1)];
}

async function preview(paths: string[], given: Options, self: Command): Promise<void> {
  const config = applyConfig(self, given.config);
  const options = self.opts<Options>();
  if ((options.profile ?? options.modules ?? options.policy) === undefined)
    throw new InputError("Give the candidate as --profile, --modules or --policy.");
  const [current, candidate] = (await withProgress("Reading", (say) => verdicts(paths, options, config, say))) as [
    Verdict,
    Verdict,
  ];
  const comparison = compareVerdicts(current, candidate);
  process.exitCode = comparison.newlyDenied.length > 0 ? EXIT.failed : EXIT.passed;
  process.stdout.write(options.format === "json" ? inertJson(comparison) : comparisonText(comparison));
  if (comparison.newlyDenied.length === 0 && !options.partial) demandWhole(candidate);
}

export const command: Command = withClusterOptions(withInputOptions(withPolicyOptions(new Command("preview"))))
  .description("list the objects that a candidate profile would newly deny or allow")
  .argument("[path...]", "files, folders, or - for standard input")
  .option(
    "--against <name-or-file>",
    "the profile in force; by default the cluster's, the stored one of the same name, or default",
  )
  .option("--against-policy <path>", "its modules, if it is a file and they differ (repeatable)", collect)
  .option("--live", "judge what runs in the cluster of your kubeconfig")
  .option("--partial", "pass even if some of its kinds could not be read")
  .addOption(new Option("--format <format>").choices(["text", "json"]).default("text"))
  .addHelpText(
    "after",
    "\nExamples:\n  kubeverdict preview deploy/ --profile production.yaml\n  kubeverdict preview --live --profile production.yaml\n\nExits 1 when anything is newly denied.",
  )
  .action(preview);
