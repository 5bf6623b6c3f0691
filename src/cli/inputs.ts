import { buffer } from "node:stream/consumers";
import { type Command, InvalidArgumentError } from "commander";
import { Source } from "../manifest/source.ts";
import { InputError } from "../primitives/errors.ts";
import { formatRelease, parseOpenShiftRelease, parseRelease } from "../primitives/release.ts";
import { prepareEarlier } from "../repository/earlier.ts";
import { type Prepared, type PrepareOptions, prepare } from "../repository/prepare.ts";
import { SchemaShelf } from "../repository/schemas.ts";
import { isSnapshot, openSnapshot } from "../repository/snapshot.ts";
import { exclusionRules, Tree } from "../repository/tree.ts";
import type { ProjectConfig } from "./config.ts";
import { readSources } from "./files.ts";
import { collect } from "./options.ts";
import { type PolicyOptions, policyPaths } from "./policies.ts";

export interface InputOptions extends PolicyOptions {
  readonly facts?: string[];
  readonly previous?: string[];
  readonly since?: string;
  readonly schemas?: string[];
  readonly snapshot?: string;
  readonly var?: [string, string][];
  readonly exclude?: string[];
  readonly helm?: boolean;
  readonly helmValues?: string[];
  readonly namespace?: string;
  readonly config?: string | false;
}

/** All that a run judges, but for its policies. */
export interface Inputs {
  readonly prepared: Prepared;
  readonly earlier: Prepared | undefined;
  readonly shelf: SchemaShelf;
  readonly facts: readonly Source[];
  readonly previous: readonly Source[];
  /** That of the snapshot. */
  readonly release: string | undefined;
  /** The files that findings can point into. */
  sources(): Source[];
}

function collectVariable(text: string, earlier: readonly [string, string][] = []): [string, string][] {
  const [, name, value = ""] = /^([A-Za-z_]\w*)=(.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError("Write NAME=VALUE.");
  return [...earlier, [name, value]];
}

export function withInputOptions(command: Command): Command {
  return command
    .option("--facts <path>", "objects that exist in the cluster (repeatable)", collect)
    .option("--snapshot <folder>", "a cluster's release, schemas and facts, as kubeverdict snapshot saved them")
    .option("--schemas <path>", "CRDs, or JSON Schemas as kubeconform has them (repeatable)", collect)
    .option("--previous <path>", "earlier versions, to judge updates (repeatable)", collect)
    .option("--since <git-ref>", "take the earlier versions from git")
    .option("--var <name=value>", "the value of a ${NAME} (repeatable)", collectVariable)
    .option("--exclude <pattern>", "files to leave out, written as in .gitignore (repeatable)", collect)
    .option("--helm", "render charts with your helm")
    .option("--helm-values <file>", "values for those charts (repeatable)", collect)
    .option("-n, --namespace <name>", "for objects that name none")
    .option("--config <file>", "in place of the nearest .kubeverdict.yaml")
    .option("--no-config", "read no such file");
}

export async function readInputs(
  given: readonly string[],
  options: InputOptions,
  config: ProjectConfig,
  onProgress: (text: string) => void,
): Promise<Inputs> {
  const paths = given.length > 0 ? given : config.paths;
  if (!paths)
    throw new InputError("Give files or folders to judge, or - for standard input. For this folder, give a dot.");
  const {
    facts = [],
    previous = [],
    schemas = [],
    since,
    helmValues = [],
    namespace,
    kubernetes = "",
    openshift = "",
  } = options;
  if ([paths, policyPaths(options), facts, previous].filter((list) => list.includes("-")).length > 1)
    throw new InputError("Standard input can be read only once.");
  if (since !== undefined && paths.includes("-"))
    throw new InputError("--since needs files. For standard input, give --previous.");
  const tree = new Tree();
  for (const path of paths) if (path !== "-") tree.demand(path);
  for (const path of helmValues) tree.source(path);

  const folder = options.snapshot ?? [...facts, ...schemas].find((path) => isSnapshot(path, tree));
  const snapshot = folder === undefined ? undefined : openSnapshot(folder, tree);
  const others = (list: readonly string[]): string[] => list.filter((path) => path !== folder);
  const release =
    parseRelease(kubernetes) ?? parseOpenShiftRelease(openshift) ?? parseRelease(snapshot?.kubernetes ?? "");
  const common: PrepareOptions = {
    variables: new Map([...Object.entries(config.vars ?? {}), ...(options.var ?? [])]),
    excluded: [...exclusionRules(config.exclude ?? [], config.folder), ...exclusionRules(options.exclude ?? [], ".")],
    // What describes the cluster or the policies is not to be applied, even where it lies among what is.
    apart: [
      ...facts,
      ...previous,
      ...schemas,
      ...policyPaths(options),
      ...(folder === undefined ? [] : [folder]),
    ].filter((path) => path !== "-"),
    helm:
      options.helm || helmValues.length > 0
        ? { values: helmValues, namespace, release: release === undefined ? undefined : formatRelease(release) }
        : undefined,
    onProgress,
  };
  const stdin = paths.includes("-") ? new Source("stdin", await buffer(process.stdin)) : undefined;
  const prepared = await prepare(paths, tree, { ...common, stdin });
  return {
    prepared,
    earlier: since === undefined ? undefined : await prepareEarlier(since, paths, prepared, common),
    shelf: new SchemaShelf([...(snapshot ? [snapshot.schemas] : []), ...others(schemas)], tree),
    facts: [
      ...(snapshot ? tree.files(snapshot.facts, undefined).map((name) => tree.source(name)) : []),
      ...(await readSources(others(facts))),
    ],
    previous: await readSources(previous),
    release: snapshot?.kubernetes,
    sources: () => [...tree.read, ...(stdin ? [stdin] : [])],
  };
}
