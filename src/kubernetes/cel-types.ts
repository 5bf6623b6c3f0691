import { BOOL, DYN, INT, listOf, mapTo, objectType, STRING, type Type } from "../cel/types.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import type { ScalarName, Schema } from "./schema.ts";

const SCALAR_TYPES: Readonly<Record<ScalarName, Type>> = {
  string: STRING,
  boolean: BOOL,
  int32: INT,
  int64: INT,
  double: DYN,
  bytes: STRING,
  time: STRING,
  microtime: STRING,
  quantity: STRING,
  "int-or-string": DYN,
  "string-or-number": STRING,
  any: DYN,
};

const types = new WeakMap<Schema, Type>();

/** How a value of this schema looks to an expression. */
export function celTypeOf(schema: Schema | undefined): Type {
  if (!schema) return DYN;
  if (schema.form === "scalar") return SCALAR_TYPES[schema.name];
  if (schema.form === "list") return listOf(celTypeOf(schema.item));
  if (schema.form === "map") return mapTo(celTypeOf(schema.value));
  return getOrCreate(types, schema, () =>
    objectType({
      name: schema.name,
      field: (name) => {
        const field = schema.fields().get(name);
        return field && (field.alternative ? DYN : celTypeOf(field.schema));
      },
      fieldNames: () => schema.fields().keys(),
    }),
  );
}
