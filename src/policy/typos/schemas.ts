import { OBJECT_META } from "../../kubernetes/built-in-types.ts";
import type { Definition } from "../../kubernetes/custom/definition.ts";
import {
  additionalSchema,
  isEmbedded,
  itemSchema,
  type OpenApi,
  preservesUnknown,
  propertiesOf,
} from "../../kubernetes/custom/open-api.ts";
import { ANY, type Field, type Schema, Struct, TEXT } from "../../kubernetes/schema.ts";
import { objectOrEmpty } from "../../primitives/json.ts";
import { getOrCreate } from "../../primitives/lazy.ts";

const RESOURCE_FIELDS: readonly [string, Field][] = [
  ["apiVersion", { schema: TEXT }],
  ["kind", { schema: TEXT }],
  ["metadata", { schema: OBJECT_META }],
];

/** All the fields that a value can have. Where the server keeps unknown ones, that is any. */
function closedSchema(name: string, schema: OpenApi, isResource = isEmbedded(schema)): Schema {
  const [item, value] = [itemSchema(schema), additionalSchema(schema)];
  if (preservesUnknown(schema) || schema.additionalProperties === true) return ANY;
  if (item) return { form: "list", item: closedSchema(`${name}[]`, item), keys: undefined };
  if (value) return { form: "map", value: closedSchema(`${name}[]`, value), atomic: false };
  if (!schema.properties) return ANY;
  return new Struct(`//${name}`, () => [
    ...Object.entries(propertiesOf(schema)).map(([key, own]): [string, Field] => [
      key,
      { schema: closedSchema(`${name}.${key}`, objectOrEmpty(own)) },
    ]),
    ...(isResource ? RESOURCE_FIELDS : []),
  ]);
}

/** A schema with every field that any of these has, so that what it lacks is in none of them. */
export function unionOf(schemas: readonly Schema[]): Schema {
  const [first = ANY, ...others] = new Set(schemas);
  if (others.length === 0) return first;
  const structs = schemas.filter((schema) => schema.form === "struct");
  const items = schemas.flatMap((schema) => (schema.form === "list" ? [schema.item] : []));
  const values = schemas.flatMap((schema) => (schema.form === "map" ? [schema.value] : []));
  if (items.length === schemas.length) return { form: "list", item: unionOf(items), keys: undefined };
  if (values.length === schemas.length) return { form: "map", value: unionOf(values), atomic: false };
  if (structs.length < schemas.length) return ANY;
  return new Struct(`//${[...new Set(structs.map(({ name }) => name))].join(" or ")}`, () => {
    const forms = new Map<string, Schema[]>();
    for (const struct of structs) {
      for (const [name, field] of struct.fields()) {
        getOrCreate(forms, name, () => []).push(field.alternative ? ANY : field.schema);
      }
    }
    return [...forms].map(([name, each]) => [name, { schema: unionOf(each) }]);
  });
}

/** What an object of a custom kind can hold, in any of its versions. */
export function schemaOfDefinition({ kind, versions }: Definition): Schema {
  return unionOf([...versions.values()].map(({ schema }) => closedSchema(kind, schema, true)));
}
