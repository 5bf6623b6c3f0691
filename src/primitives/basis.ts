import type { FieldPath } from "./field-path.ts";
import type { Json } from "./json.ts";
import { getOrCreate } from "./lazy.ts";

/** A field that a check read. */
export interface Ground {
  readonly path: FieldPath;
  /** Absent for a field that is not there. */
  readonly value: Json | undefined;
  /** Only its being there counted, or else the parts of it that did are grounds too. */
  readonly isShallow: boolean;
}

/** The values that a check's answer rests on. */
export type Basis =
  | Ground
  | { readonly all: readonly Basis[] }
  /** Each of these would have given the answer alone. */
  | { readonly any: readonly Basis[] }
  /** These led to the check, or past an item, and are no part of the fault. */
  | { readonly aside: readonly Basis[] };

/** What `doubt` has against a ground that the answer cannot do without. */
export function doubtIn<Doubt>(basis: Basis, doubt: (ground: Ground) => Doubt | undefined): Doubt | undefined {
  // The reads of a variable are shared by all its uses.
  const known = new Map<Basis, Doubt | undefined>();
  const visit = (part: Basis): Doubt | undefined => {
    if ("path" in part) return doubt(part);
    if (!known.has(part)) {
      const doubts = ("all" in part ? part.all : "any" in part ? part.any : part.aside).map(visit);
      known.set(part, "any" in part && doubts.includes(undefined) ? undefined : doubts.find(Boolean));
    }
    return known.get(part);
  };
  return visit(basis);
}

/** The values that make up the fault. */
export function groundsIn(basis: Basis): Ground[] {
  const parts = new Set([basis]);
  for (const part of parts)
    for (const below of "all" in part ? part.all : "any" in part ? part.any : []) parts.add(below);
  return [...parts].filter((part) => "path" in part);
}

/** The same basis, with each ground at another path. Parts that were shared still are. */
export function movedBasis(basis: Basis, move: (path: FieldPath) => FieldPath): Basis {
  const known = new Map<Basis, Basis>();
  const visit = (part: Basis): Basis =>
    getOrCreate(known, part, () => {
      if ("path" in part) return { ...part, path: move(part.path) };
      if ("all" in part) return { all: part.all.map(visit) };
      return "any" in part ? { any: part.any.map(visit) } : { aside: part.aside.map(visit) };
    });
  return visit(basis);
}
