import maxSatisfying from "semver/ranges/max-satisfying.js";
import { fromJsonText, toJsonText } from "../manifest/json-text.ts";
import { Source } from "../manifest/source.ts";
import { RecentCache } from "../primitives/lazy.ts";
import { formatRelease } from "../primitives/release.ts";
import { BUILT_IN_MODULES, inlineBundle } from "./built-in.ts";
import { PolicyModule, SERVER_MODULE, STANDARD_MODULES } from "./module/module.ts";
import type { ModuleContent } from "./module/shapes.ts";
import { type Profile, type ProfileSpec, splitUse } from "./profile.ts";
import type { Offer, Selection } from "./selection.ts";

export interface Pin {
  readonly name: string;
  readonly version: string;
  readonly digest: string;
}

/** A profile with nothing left open. This is a storage format. */
export interface Resolution {
  /** As it was written. */
  readonly spec: ProfileSpec;
  readonly kubernetes: string;
  /** All but the `kubernetes` module, which follows the service. */
  readonly pins: readonly Pin[];
}

export interface Revision extends Resolution {
  readonly name: string;
  readonly revision: number;
}

/** All that it takes to judge by a profile away from the service. The agent stores this. */
export interface Portable extends Resolution {
  readonly format: 1;
  readonly name: string;
  readonly revision?: number | undefined;
  /** The content of each pinned module, by its digest. */
  readonly contents: Readonly<Record<string, string>>;
  /** For a profile that is not stored: the policies that the service was started with. */
  readonly configured?: string | undefined;
}

/** The modules that a revision of this selection must keep. */
export function modulesToPin({ modules }: Selection): PolicyModule[] {
  // What controllers create can only be asked through facts.
  const readsFacts = modules.some(({ module }) => Object.keys(module.facts).length > 0);
  const standard = BUILT_IN_MODULES.filter(
    ({ name, content }) => STANDARD_MODULES.includes(name) && (readsFacts || !content.creates),
  );
  return [...new Set([...modules.map(({ module }) => module), ...standard])].filter(
    ({ name }) => name !== SERVER_MODULE,
  );
}

export function resolutionOf(spec: ProfileSpec, selection: Selection): Resolution {
  const pins = modulesToPin(selection).map(({ name, version, digest }) => ({ name, version, digest }));
  return { spec, kubernetes: formatRelease(selection.release), pins };
}

const compiled = new RecentCache<PolicyModule>(512);

/** Stored content was verified when it was published, and is compiled once for each digest. */
export function storedModule(digest: string, content: string): PolicyModule {
  return (
    BUILT_IN_MODULES.find((module) => module.digest === digest) ??
    compiled.get(digest, () => new PolicyModule(fromJsonText(content) as unknown as ModuleContent, digest))
  );
}

export function profileOf({ name, revision, spec, kubernetes }: Revision, pinned: readonly PolicyModule[]): Profile {
  const modules = spec.modules.map((each) => ({ ...each, use: splitUse(each.use)[0] }));
  return { name, revision, spec: { ...spec, kubernetes, modules }, pinned };
}

export function portableOf(
  { name, revision, spec, pinned = [] }: Profile,
  { release }: Selection,
  configured?: string,
): Portable {
  const pins = pinned.map(({ name, version, digest }) => ({ name, version, digest }));
  const contents = Object.fromEntries(pinned.map(({ digest, content }) => [digest, toJsonText(content)]));
  return { format: 1, name, revision, spec, kubernetes: formatRelease(release), pins, contents, configured };
}

export function offerIn(portable: Portable): Offer {
  const { revision, pins, contents, configured } = portable;
  if (revision === undefined)
    return { configured: inlineBundle(configured ? [new Source("KUBEVERDICT_POLICY", configured)] : []) };
  const pinned = pins.map(({ digest }) => storedModule(digest, contents[digest] ?? ""));
  return { stored: { profile: profileOf({ ...portable, revision }, pinned) } };
}

/** The highest version in a range. A deprecated one is only taken when there is no other. */
export function bestVersion<Module extends Pin & { readonly deprecation: string | null }>(
  modules: readonly Module[],
  name: string,
  range: string,
): Module | undefined {
  const bestOf = (candidates: readonly Module[]): Module | undefined => {
    const best = maxSatisfying(
      candidates.map(({ version }) => version),
      range,
    );
    return candidates.find(({ version }) => version === best);
  };
  const all = modules.filter((module) => module.name === name);
  return bestOf(all.filter(({ deprecation }) => deprecation === null)) ?? bestOf(all);
}
