import { lazy } from "../primitives/lazy.ts";
import type { ReleaseRange } from "../primitives/release.ts";
import type { FieldData } from "./schema-data.ts";

export type ScalarName =
  | "string"
  | "boolean"
  | "int32"
  | "int64"
  | "double"
  | "bytes"
  | "time"
  | "microtime"
  | "quantity"
  | "int-or-string"
  | "string-or-number"
  | "any";

export interface ScalarSchema {
  readonly form: "scalar";
  readonly name: ScalarName;
}

export interface ListSchema {
  readonly form: "list";
  readonly item: Schema;
  /** The fields that tell items apart; none for a set; absent for a list that is one value. */
  readonly keys: readonly string[] | undefined;
}

export interface MapSchema {
  readonly form: "map";
  readonly value: Schema;
  readonly atomic: boolean;
}

export interface Field extends ReleaseRange {
  readonly schema: Schema;
  readonly empty?: FieldData["empty"];
  /** What a CRD may hold here in place of a schema. */
  readonly alternative?: "list" | "boolean";
}

/** A type with named fields, such as `core/v1/Container`. */
export class Struct {
  readonly form = "struct";
  readonly id: string;
  readonly group: string;
  readonly version: string;
  readonly name: string;
  readonly atomic: boolean;
  /** Built on first use: a request meets few of the types, and some refer to themselves. */
  readonly fields: () => ReadonlyMap<string, Field>;

  constructor(id: string, fields: () => Iterable<readonly [string, Field]>, atomic = false) {
    const [group = "", version = "", name = ""] = id.split("/");
    this.id = id;
    this.group = group;
    this.version = version;
    this.name = name;
    this.atomic = atomic;
    this.fields = lazy(() => new Map(fields()));
  }
}

export type Schema = ScalarSchema | ListSchema | MapSchema | Struct;

export const TEXT: ScalarSchema = { form: "scalar", name: "string" };
export const ANY: ScalarSchema = { form: "scalar", name: "any" };

/** The schema one step down, where it is known. */
export function schemaBelow(schema: Schema | undefined, step: string | number): Schema | undefined {
  if (typeof step === "number") return schema?.form === "list" ? schema.item : undefined;
  if (schema?.form === "map") return schema.value;
  return schema?.form === "struct" ? schema.fields().get(step)?.schema : undefined;
}

/** The struct inside any lists and maps. */
export function structWithin(schema: Schema): Struct | undefined {
  if (schema.form === "list") return structWithin(schema.item);
  if (schema.form === "map") return structWithin(schema.value);
  return schema.form === "struct" ? schema : undefined;
}
