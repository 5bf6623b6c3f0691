import { getOrCreate } from "../../primitives/lazy.ts";
import type { Release } from "../../primitives/release.ts";
import { arithmetic } from "./arithmetic.ts";
import { authorizer } from "./authorizer.ts";
import { collections, listExtensions, sets, twoVariableMacros } from "./collections.ts";
import { conversions } from "./conversions.ts";
import { buildLibrary, type Declaration, type Library } from "./declare.ts";
import { namedFormats } from "./named-formats.ts";
import { network } from "./network.ts";
import { optionals } from "./optionals.ts";
import { patterns } from "./patterns.ts";
import { quantities } from "./quantities.ts";
import { replace, strings } from "./strings.ts";
import { time } from "./time.ts";
import { urls } from "./urls.ts";
import { versions } from "./versions.ts";

/** The first release that accepts each part in a new expression: the one after the release that added it. */
const PARTS: readonly (readonly [since: Release, declarations: readonly Declaration[]])[] = [
  [0, [...arithmetic, ...conversions, ...time, ...strings, ...collections, ...patterns, ...urls]],
  [29, [...optionals, ...quantities]],
  [30, sets],
  [31, network],
  [32, namedFormats],
  [33, twoVariableMacros],
  [34, versions],
  [35, listExtensions],
];

export function serverFunctions(release: Release = Infinity): Declaration[] {
  return PARTS.flatMap(([since, declarations]) => (release >= since ? declarations : []));
}

/** What the mutations of a MutatingAdmissionPolicy can call beyond that. */
const PATCHING: readonly Declaration[] = [
  ["jsonpatch.escapeKey(string): string", (key: string) => replace(replace(key, "~", "~0"), "/", "~1")],
];

const libraries = new Map<number, Library>();

/** The functions of an API server of that release. */
export function serverLibrary(release: Release): Library {
  const partCount = PARTS.filter(([since]) => release >= since).length;
  return getOrCreate(libraries, partCount, () => buildLibrary([...serverFunctions(release), ...authorizer]));
}

const mutationLibraries = new WeakMap<Library, Library>();

export function mutationLibrary(release: Release): Library {
  const base = serverLibrary(release);
  return getOrCreate(mutationLibraries, base, () => new Map([...base, ...buildLibrary(PATCHING)]));
}
