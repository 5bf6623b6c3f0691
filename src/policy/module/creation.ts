import type { Environment } from "../../cel/environment.ts";
import { Program } from "../../cel/program.ts";
import { BOOL, DYN, listOf, STRING } from "../../cel/types.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import type { JsonObject } from "../../primitives/json.ts";
import { lazy } from "../../primitives/lazy.ts";
import { Flaw } from "../errors.ts";
import { compiling } from "../expression.ts";
import { type Lazy, listed } from "./check.ts";
import { moduleLibrary } from "./library.ts";
import type { CreationSpec } from "./shapes.ts";
import { groupKindFor } from "./target.ts";

/** An expression whose `self` is the object that creates. */
export type OwnerProgram = Lazy<Program<JsonObject>>;

/** An entry of a module's `creates`: what a controller makes for the objects of some kinds. */
export interface Creation {
  /** Such as `cert-manager.io/Certificate`. */
  readonly owners: readonly string[];
  readonly kinds: readonly string[];
  readonly when: OwnerProgram | undefined;
  readonly names: OwnerProgram | undefined;
  readonly keys: OwnerProgram | undefined;
  readonly inAnyNamespace: boolean;
}

const environment = lazy(
  (): Environment<JsonObject> => ({
    variables: new Map([["self", { type: DYN, read: (owner: JsonObject) => owner }]]),
    library: moduleLibrary(),
    nullIsAbsent: true,
  }),
);

const programOf = (source: string | undefined): OwnerProgram | undefined =>
  source === undefined ? undefined : lazy(() => new Program(source, environment()));

/** Throws a `Flaw` for a kind that cannot be. */
export function parseCreation(spec: CreationSpec, at: FieldPath): Creation {
  return {
    owners: listed(spec.by).map((kind) => groupKindFor(kind, [...at, "by"])),
    kinds: listed(spec.kind).map((kind) => groupKindFor(kind, [...at, "kind"])),
    when: programOf(spec.when),
    names: programOf(spec.names),
    keys: programOf(spec.keys),
    inAnyNamespace: spec.inAnyNamespace ?? false,
  };
}

/** Throws a `Flaw` for anything in the entry that cannot work. */
export function verifyCreation(spec: CreationSpec, at: FieldPath): void {
  const creation = parseCreation(spec, at);
  const texts = listOf(STRING);
  const expressions = [
    ["when", BOOL],
    ["names", texts],
    ["keys", texts],
  ] as const;
  for (const [field, type] of expressions) compiling([...at, field], () => creation[field]?.().check(type));
  if (spec.names && !spec.kind) throw new Flaw("Give the kind of the objects that have these names.", [...at, "names"]);
  if (spec.keys && !spec.names) throw new Flaw("Give the names of the objects that have these keys.", [...at, "keys"]);
}
