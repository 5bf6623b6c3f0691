import { Command, Option } from "commander";
import { evaluateRemotely } from "../../client/client.ts";
import { evaluate } from "../../engine/evaluate.ts";
import { parseThreshold } from "../../engine/threshold.ts";
import type { Verdict } from "../../engine/verdict.ts";
import { InputError } from "../../formats/limits.ts";
import type { Source } from "../../manifest/source.ts";
import { inlineBundle } from "../../policy/built-in.ts";
import { type Choice, select } from "../../policy/selection.ts";
import { FORMAT_NAMES, reportFormat } from "../../report/index.ts";
import { readSources } from "../files.ts";
import { collect } from "../options.ts";
import { EXIT, paletteFor } from "../terminal.ts";

interface CheckOptions extends Choice {
  readonly policy?: string[];
  readonly facts?: string[];
  readonly previous?: string[];
  readonly namespace?: string;
  readonly format: string;
  readonly fail: string;
  readonly server?: string;
}

type Parts = Record<"manifest" | "policy" | "fact" | "previous", Source[]>;

/** The name of a profile has no dot or slash. */
const isFile = (profile: string | undefined): profile is string => /[./\\]/.test(profile ?? "");

async function readParts(
  paths: readonly string[],
  { policy = [], profile, facts = [], previous = [] }: CheckOptions,
): Promise<Parts> {
  const policyPaths = isFile(profile) ? [...policy, profile] : policy;
  if ([paths, policyPaths, facts, previous].filter((list) => list.includes("-")).length > 1) {
    throw new InputError("Standard input can be read only once.");
  }
  return {
    manifest: await readSources(paths),
    policy: await readSources(policyPaths),
    fact: await readSources(facts),
    previous: await readSources(previous),
  };
}

async function judge(parts: Parts, options: CheckOptions): Promise<Verdict> {
  const { profile, cluster, modules, kubernetes, openshift, namespace, server } = options;
  const choice = { profile: isFile(profile) ? undefined : profile, cluster, modules, kubernetes, openshift };
  if (server) {
    const files = Object.entries(parts).flatMap(([part, sources]) =>
      sources.map(({ name, text }) => ({ part, file: name, content: text })),
    );
    return evaluateRemotely({ url: server, token: process.env.KUBEVERDICT_TOKEN }, { ...choice, namespace }, files);
  }
  const selection = select(choice, { inline: inlineBundle(parts.policy) });
  const { manifest: manifests, fact: facts, previous } = parts;
  return evaluate({ manifests, facts, previous, selection, namespace, now: new Date(), unlimited: true });
}

async function check(paths: string[], options: CheckOptions): Promise<void> {
  const [format, fails] = [reportFormat(options.format), parseThreshold(options.fail)];
  const parts = await readParts(paths, options);
  const verdict = await judge(parts, options);
  process.exitCode = fails(verdict) ? EXIT.failed : EXIT.passed;
  process.stdout.write(format.render(verdict, { sources: parts.manifest, palette: paletteFor(process.stdout) }));
}

export const checkCommand: Command = new Command("check")
  .description("judge manifests")
  .argument("<path...>", "files, folders, or - for standard input")
  .option("--modules <list>", "comma-separated name or name@range, in place of the profile's")
  .option("--profile <name-or-file>", "the profile to judge by")
  .option("--cluster <name>", "take the profile, release and facts of a registered cluster")
  .option("--policy <path>", "modules or ValidatingAdmissionPolicies to apply as well (repeatable)", collect)
  .option("--facts <path>", "objects that exist in the cluster (repeatable)", collect)
  .option("--previous <path>", "earlier versions, to judge updates (repeatable)", collect)
  .option("--kubernetes <release>", "the target release, such as 1.33")
  .option("--openshift <release>", "the target as an OpenShift release, such as 4.17")
  .option("-n, --namespace <name>", "for objects that name none")
  .option("--format <format>", FORMAT_NAMES.join(", "), "text")
  .option("--fail <list>", "exit 1 on any of deny, warn and skipped", "deny")
  .addOption(new Option("--server <url>", "ask a service, with the token in KUBEVERDICT_TOKEN").env("KUBEVERDICT_URL"))
  .addHelpText(
    "after",
    `
Examples:
  kubeverdict check deploy/ --kubernetes 1.33
  helm template ./chart | kubeverdict check - --modules kubernetes,pod-security-restricted

Exits 0 for a pass, 1 for a failed verdict and 2 when it could not judge.`,
  )
  .action(check);
