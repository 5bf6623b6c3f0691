import { type Basis, movedBasis } from "./basis.ts";
import { type Mend, movedEdit } from "./edit.ts";
import type { FieldPath } from "./field-path.ts";

export const ACTIONS = ["deny", "warn", "audit"] as const;
export type Action = (typeof ACTIONS)[number];

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Exemption {
  readonly reason: string;
  readonly expires?: string | undefined;
}

/** What any check has to say, from the YAML reader to the last policy. Only the engine's `decide` gives it an effect. */
export interface Diagnostic {
  /** `module/rule` */
  readonly rule: string;
  /** What the check asks for, if not a denial. */
  readonly action?: Action | undefined;
  readonly path: FieldPath;
  readonly message: string;
  readonly fix?: string | undefined;
  readonly mend?: Mend | undefined;

  /** The check could not be made, for this reason: a stable code, such as `no-schema`. */
  readonly unchecked?: string | undefined;
  /** Why a denial is not certain, as the end of a sentence. */
  readonly doubt?: string | undefined;
  /** An exception of the policy's own engine sets it aside. */
  readonly exemption?: Exemption | undefined;
  /** The rule failed to run. */
  readonly error?: true | undefined;
  /** For a value of the wrong type: what was wanted. */
  readonly expected?: string;

  /** It rests on a schema from this catalogue. Only an alpha version of an API may change the type of a field. */
  readonly catalog?: { readonly name: string; readonly isAlpha: boolean } | undefined;

  /** The key is at fault, not its value. */
  readonly atKey?: boolean | undefined;
  /** Where in the string at the path. */
  readonly offset?: number | undefined;
  /** For a fault of the text itself. */
  readonly span?: Span;

  /** Makes the check again, to learn which values it rests on. Without any, it rests on the value at its path. */
  readonly basis?: ((budget: { remaining: number }) => Basis) | undefined;
}

export type Report = (diagnostic: Diagnostic) => void;

export const isDenial = ({ action = "deny", unchecked, exemption }: Diagnostic): boolean =>
  action === "deny" && !unchecked && !exemption;

/** The same diagnostic, for an object in which the fields are elsewhere. */
export function relocated(diagnostic: Diagnostic, move: (path: FieldPath) => FieldPath): Diagnostic {
  const { path, mend, basis } = diagnostic;
  return {
    ...diagnostic,
    path: move(path),
    mend: mend && { ...mend, edits: mend.edits.map((edit) => movedEdit(edit, move)) },
    basis: basis && ((budget) => movedBasis(basis(budget), move)),
  };
}
