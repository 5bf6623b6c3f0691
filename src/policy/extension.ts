import { didYouMean } from "../primitives/suggestion.ts";
import { quote } from "../primitives/wording.ts";
import { Flaw, policyError } from "./errors.ts";
import { type ModuleUse, type Profile, splitUse } from "./profile.ts";

const nameOf = ({ use }: ModuleUse): string => splitUse(use)[0];

/** Leaves out what neither sets, as a stored revision shows the result. */
function joined<T extends object>(base: T | undefined, own: T | undefined): T | undefined {
  return base && own ? { ...base, ...own } : (own ?? base);
}

const chained = <T>(first: T[] | undefined, second: T[] | undefined): T[] | undefined =>
  first && second ? [...first, ...second] : (first ?? second);

function refined(base: ModuleUse | undefined, own: ModuleUse): ModuleUse {
  if (!base) return own;
  return {
    ...base,
    ...own,
    use: splitUse(own.use)[1] === "" ? base.use : own.use,

    params: joined(base.params, own.params),
    rules: joined(base.rules, own.rules),
    overrides: chained(base.overrides, own.overrides),
  };
}

/** The profile's own entries come first, so that a flaw in one still has its place in the file. */
function extended(profile: Profile, base: Profile): Profile {
  const [own, inherited] = [profile.spec, base.spec];
  const inheritedUse = (use: ModuleUse): ModuleUse | undefined =>
    inherited.modules.find((each) => nameOf(each) === nameOf(use));
  const spec = {
    kubernetes: own.kubernetes ?? inherited.kubernetes,
    modules: [
      ...own.modules.map((use) => refined(inheritedUse(use), use)),
      ...inherited.modules.filter((use) => !own.modules.some((each) => nameOf(each) === nameOf(use))),
    ],
    exceptions: chained(own.exceptions, inherited.exceptions),
    strict: joined(inherited.strict, own.strict),
    trustedControllers: chained(inherited.trustedControllers, own.trustedControllers),
  };
  return { ...profile, spec, base, pinned: base.pinned };
}

const isNamed = ({ name, revision }: Profile, reference: string): boolean =>
  reference === name || reference === `${name}@${revision}`;

/** A profile with all that it inherits written out. Of two `others` with one name, the first counts. */
export function flattened(profile: Profile, others: readonly Profile[]): Profile {
  const { spec, manifest } = profile;
  const reference = spec.extends;
  if (reference === undefined || !manifest) return profile;
  const rest = others.filter((other) => other !== profile);
  const base = rest.find((other) => isNamed(other, reference));
  if (base) return extended(profile, flattened(base, rest));
  const hint = didYouMean(
    reference,
    rest.map(({ name }) => name),
  );
  throw policyError(
    manifest,
    new Flaw(`There is no profile ${quote(reference)} to extend.${hint}`, ["spec", "extends"]),
  );
}

/** The name of the profile that these extend, and that is not among them. */
export function outsideBase(profiles: readonly Profile[]): string | undefined {
  const isOutside = (profile: Profile): boolean =>
    profile.spec.extends !== undefined &&
    !profiles.some((other) => other !== profile && other.name === profile.spec.extends);
  return profiles.find(isOutside)?.spec.extends;
}
