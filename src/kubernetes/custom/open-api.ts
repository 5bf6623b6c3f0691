import type { FieldPath } from "../../primitives/field-path.ts";
import {
  getOwn,
  isObject,
  type Json,
  type JsonObject,
  listOrEmpty,
  objectOrEmpty,
  objectsIn,
} from "../../primitives/json.ts";

/** An OpenAPI v3 schema as a CRD holds it. It is user input, so each keyword is tested before it is used. */
export type OpenApi = JsonObject;

export const isIntOrString = (schema: OpenApi): boolean => schema["x-kubernetes-int-or-string"] === true;
export const isEmbedded = (schema: OpenApi): boolean => schema["x-kubernetes-embedded-resource"] === true;
export const preservesUnknown = (schema: OpenApi): boolean => schema["x-kubernetes-preserve-unknown-fields"] === true;

export const propertiesOf = (schema: OpenApi): JsonObject => objectOrEmpty(schema.properties);
export const stringsIn = (value: Json | undefined): string[] =>
  listOrEmpty(value).filter((item) => typeof item === "string");

const asSchema = (value: Json | undefined): OpenApi | undefined => (isObject(value) ? value : undefined);

export const itemSchema = (schema: OpenApi): OpenApi | undefined => asSchema(schema.items);
export const additionalSchema = (schema: OpenApi): OpenApi | undefined => asSchema(schema.additionalProperties);

export function memberSchema(schema: OpenApi, key: string): OpenApi | undefined {
  return asSchema(getOwn(propertiesOf(schema), key)) ?? additionalSchema(schema);
}

/** The keys of a map list, none for a set, and nothing for a list that is one value. */
export function listKeys(schema: OpenApi): string[] | undefined {
  const type = schema["x-kubernetes-list-type"];
  return type === "map" ? stringsIn(schema["x-kubernetes-list-map-keys"]) : type === "set" ? [] : undefined;
}

/** The fields that every Kubernetes object has, whatever its schema says. */
export const RESOURCE_FIELDS: readonly string[] = ["apiVersion", "kind", "metadata"];

/** The schemas of a value's members, each with the keywords that lead to it. */
export function subschemasOf(schema: OpenApi): [steps: string[], schema: OpenApi][] {
  const entries: [string[], Json | undefined][] = [
    ...Object.entries(propertiesOf(schema)).map(([name, own]): [string[], Json] => [["properties", name], own]),
    [["items"], schema.items],
    [["additionalProperties"], schema.additionalProperties],
  ];
  return entries.filter((entry): entry is [string[], OpenApi] => isObject(entry[1]));
}

export function hasField(schema: OpenApi | undefined, [step, ...rest]: FieldPath): boolean {
  if (!schema || step === undefined || preservesUnknown(schema)) return schema !== undefined;
  return hasField(typeof step === "number" ? itemSchema(schema) : memberSchema(schema, step), rest);
}

/** The schema that a path such as `.spec.size` or `.labels['a.b']` leads to. It cannot enter a list. */
export function schemaAt(schema: OpenApi, text: string): OpenApi | undefined {
  const step = /\.([^.[\]]+)|\['((?:[^'\\]|\\['\\])*)'\]/y;
  let found = text === "" ? undefined : schema;
  while (found && step.lastIndex < text.length) {
    const [, name, quoted] = step.exec(text) ?? [];
    const key = name ?? quoted?.replace(/\\(.)/g, "$1");
    found = key === undefined ? undefined : memberSchema(found, key);
  }
  return found;
}

/** The schemas under allOf, anyOf, oneOf and not. */
export function junctorsOf(schema: OpenApi): [FieldPath, OpenApi][] {
  const listed = ["allOf", "anyOf", "oneOf"].flatMap((keyword) =>
    objectsIn(schema[keyword]).map((part, index): [FieldPath, OpenApi] => [[keyword, index], part]),
  );
  return isObject(schema.not) ? [...listed, [["not"], schema.not]] : listed;
}
