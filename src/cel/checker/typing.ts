import type { Overload } from "../library/declare.ts";
import type { Type } from "../types.ts";

export interface Resolution {
  readonly result: Type;
  /** Several, when the type of an argument is not known. */
  readonly overloads: readonly Overload[];
}

/** Which types go together. The checker walks an expression, and asks. */
export interface Typing {
  /** The type of the items of an empty list. */
  unknown(): Type;
  /** A type with all that has been learnt of it. */
  current(type: Type): Type;
  /** The same once nothing more can be learnt: what is still open is `dyn`. */
  final(type: Type): Type;
  /** The type of a value whose members are about to be read. */
  opened(type: Type): Type;
  fits(actual: Type, wanted: Type): boolean;
  /** The type that covers both. */
  common(left: Type, right: Type): Type | undefined;
  /** The same for two members of one literal, given their final types. */
  neighbours(left: Type, right: Type): Type | undefined;
  call(overloads: readonly Overload[], args: readonly Type[]): Resolution | undefined;
  /** Whether an object can be indexed and looped over, as a map can. */
  readonly objectsAreMaps: boolean;
}
