import type { Library } from "./library/declare.ts";
import type { Type } from "./types.ts";
import type { Value } from "./values.ts";

export interface Variable<Scope> {
  readonly type: Type;
  read(scope: Scope): Value;
}

/** What an expression can name. */
export interface Environment<Scope> {
  /** A name may hold a dot, as `variables.pod` does. */
  readonly variables: {
    get(name: string): Variable<Scope> | undefined;
    keys(): Iterable<string>;
  };
  readonly library: Library;
  /** The types whose values can be written out, as `Object{spec: Object.spec{}}` is in a mutation. */
  objectType?(name: string): Type | undefined;
  /** Makes `has()` and `?.` take a null field for an absent one. */
  readonly nullIsAbsent?: boolean;
}
