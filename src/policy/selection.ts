import satisfies from "semver/functions/satisfies.js";
import validRange from "semver/ranges/valid.js";
import type { JsonObject } from "../formats/json.ts";
import { InputError } from "../formats/limits.ts";
import { parseOpenShiftRelease, parseRelease, type Release } from "../formats/release.ts";
import { didYouMean, enumerate, quote } from "../formats/wording.ts";
import { RELEASES } from "../kubernetes/built-in-types.ts";
import type { AdmissionPolicy } from "./admission/policy.ts";
import { BUILT_IN_MODULES } from "./built-in.ts";
import type { Bundle } from "./bundle.ts";
import { Flaw, within } from "./errors.ts";
import type { Embedding } from "./module/embedding.ts";
import type { PolicyModule } from "./module/module.ts";
import { resolveParams } from "./module/params.ts";
import { DEFAULT_PROFILE, type ModuleUse, type Profile, type Strictness } from "./profile.ts";
import type { Action } from "./request.ts";

/** The query parameters that choose policies, as the caller wrote them. */
export interface Choice {
  readonly profile?: string | undefined;
  readonly cluster?: string | undefined;
  readonly modules?: string | undefined;
  readonly kubernetes?: string | undefined;
  readonly openshift?: string | undefined;
}

export interface SelectedModule {
  readonly module: PolicyModule;
  readonly params: JsonObject;
  /** The most severe action that its rules may take. */
  readonly action?: Action | undefined;
}

/** The policies that a request is judged by. */
export interface Selection {
  readonly release: Release;
  readonly modules: readonly SelectedModule[];
  readonly admissionPolicies: readonly AdmissionPolicy[];
  readonly embeddings: readonly Embedding[];
  readonly support: readonly JsonObject[];
  readonly strict: Strictness;
}

export interface Bundles {
  /** What the service was started with. It belongs to the default profile. */
  readonly configured?: Bundle | undefined;
  /** What came with the request. It always applies. */
  readonly inline?: Bundle | undefined;
}

function chooseRelease({ kubernetes, openshift }: Choice, profile: Profile): Release {
  if (kubernetes !== undefined && openshift !== undefined)
    throw new InputError("Give kubernetes or openshift, not both.");
  if (kubernetes === undefined && openshift === undefined) return profile.release ?? RELEASES.newest;
  const release = openshift === undefined ? parseRelease(kubernetes ?? "") : parseOpenShiftRelease(openshift);
  if (release !== undefined) return release;
  const expected = openshift === undefined ? "a Kubernetes release such as 1.33" : "an OpenShift release such as 4.17";
  throw new InputError(`${quote(openshift ?? kubernetes)} is not ${expected}.`);
}

function chooseProfile({ profile: name, cluster }: Choice, { configured, inline }: Bundles): Profile {
  if (cluster !== undefined) throw new InputError(`There is no cluster ${quote(cluster)}.`);
  const standard = configured?.profile ?? DEFAULT_PROFILE;
  if (name === undefined) return inline?.profile ?? standard;
  const profiles = [inline?.profile ?? [], { ...standard, name: "default" }, standard].flat();
  const profile = profiles.find((candidate) => candidate.name === name);
  if (profile) return profile;
  throw new InputError(
    `There is no profile ${quote(name)}.${didYouMean(
      name,
      profiles.map((known) => known.name),
    )}`,
  );
}

const moduleName = ({ use }: ModuleUse): string => use.split("@", 1)[0] ?? "";

function resolveUse(use: ModuleUse, index: number, available: readonly PolicyModule[]): SelectedModule {
  const at = ["spec", "modules", index];
  const name = moduleName(use);
  const range = use.use.slice(name.length + 1);
  const module = available.find((candidate) => candidate.name === name);
  if (!module) {
    const names = available.map((candidate) => candidate.name);
    throw new Flaw(
      `There is no module ${quote(name)}.${didYouMean(name, names) || ` There are ${enumerate(names, "and")}.`}`,
      [...at, "use"],
    );
  }
  if (range !== "" && !validRange(range))
    throw new Flaw(`${quote(range)} is not a version range such as ^1.2.`, [...at, "use"]);
  if (range !== "" && !satisfies(module.version, range)) {
    throw new Flaw(`${name} is at version ${module.version}, which is not in ${quote(range)}.`, [...at, "use"]);
  }
  return { module, action: use.action, params: resolveParams(module.content, use.params ?? {}, [...at, "params"]) };
}

function resolveUses(
  { modules, manifest }: Pick<Profile, "modules" | "manifest">,
  available: readonly PolicyModule[],
): SelectedModule[] {
  const resolve = (): SelectedModule[] => modules.map((use, index) => resolveUse(use, index, available));
  try {
    return manifest ? within(manifest, resolve) : resolve();
  } catch (error) {
    throw error instanceof Flaw ? new InputError(error.message) : error;
  }
}

/** `modules` replaces the profile's list, but a module that is in both keeps its parameters and action. */
function overriding(profile: Profile, names: string): Pick<Profile, "modules"> {
  const uses = names.split(",").flatMap((use) => (use.trim() === "" ? [] : [{ use: use.trim() }]));
  return {
    modules: uses.map((use) => ({ ...profile.modules.find((own) => moduleName(own) === moduleName(use)), ...use })),
  };
}

/** The built-in declarations hold whichever modules are chosen, so that no well-known kind escapes the pod rules. */
export function embeddingsFor(chosen: readonly SelectedModule[]): Embedding[] {
  const builtIn = BUILT_IN_MODULES.filter(({ name }) => name === "workload-kinds");
  return [...new Set([...builtIn, ...chosen.map(({ module }) => module)])].flatMap((module) => module.embeddings());
}

/** Throws an `InputError` when the choice names something that does not exist. */
export function select(choice: Choice, bundles: Bundles): Selection {
  const { configured, inline } = bundles;
  const profile = chooseProfile(choice, bundles);
  const release = chooseRelease(choice, profile);
  const available = [...BUILT_IN_MODULES, ...(configured?.modules ?? []), ...(inline?.modules ?? [])];
  const taken = available.find(({ name }, index) => available.findIndex((other) => other.name === name) < index);
  if (taken) throw new InputError(`The module name ${quote(taken.name)} is taken. Give yours another.`);

  const chosen = resolveUses(choice.modules === undefined ? profile : overriding(profile, choice.modules), available);
  const keepsDefault = choice.modules === undefined && profile !== inline?.profile;
  const applied = [(keepsDefault && configured) || [], inline ?? []].flat();
  const added = resolveUses(
    { modules: applied.flatMap(({ modules }) => modules.map(({ name }) => ({ use: name }))) },
    available,
  );
  const modules = [...chosen, ...added];
  return {
    release,
    modules: modules.filter(({ module }, index) => modules.findIndex((other) => other.module === module) === index),
    embeddings: embeddingsFor(modules),
    admissionPolicies: applied.flatMap((bundle) => bundle.admissionPolicies(release)),
    support: applied.flatMap((bundle) => bundle.support),
    strict: profile.strict ?? {},
  };
}
