import { ITEMS, KEYS, VALUES } from "../../cel/cost/sizes.ts";
import {
  BOOL,
  DOUBLE,
  DYN,
  INT,
  listOf,
  mapTo,
  named,
  objectType,
  STRING,
  TIMESTAMP,
  type Type,
} from "../../cel/types.ts";
import { type Json, objectOrEmpty } from "../../primitives/json.ts";
import { lazy } from "../../primitives/lazy.ts";
import { celNames } from "./cel-view.ts";
import { additionalSchema, isEmbedded, isIntOrString, itemSchema, type OpenApi, propertiesOf } from "./open-api.ts";

/** A place in a custom resource. */
export interface Place {
  /** Such as `spec.hosts[].name`. Empty for the root. */
  readonly name: string;
  readonly schema: OpenApi;
}

/** A place that rules can read. */
export interface Declared extends Place {
  readonly type: Type;
  /** Takes a field's name in CEL, `ITEMS`, `VALUES` or `KEYS`. */
  below(step: string): Declared | undefined;
}

export const memberName = (parent: string, property?: string): string =>
  property === undefined ? `${parent}[]` : parent ? `${parent}.${property}` : property;

const FORMATTED = new Map<Json | undefined, Type>([
  ["byte", named("bytes")],
  ["duration", named("google.protobuf.Duration")],
  ["date", TIMESTAMP],
  ["date-time", TIMESTAMP],
]);

const SCALARS = new Map<Json | undefined, Type>([
  ["boolean", BOOL],
  ["integer", INT],
  ["number", DOUBLE],
]);

/** The schema that the server gives to a resource's own kind and name. */
export const IMPLIED_TEXT: OpenApi = { type: "string" };

/** The server reckons with keys of no length. */
const KEY: Declared = { name: "", schema: { type: "string", enum: [""] }, type: STRING, below: () => undefined };

/** Unless a resource declares all that every object has, the server's declarations replace its own. */
function withResourceFields(properties: OpenApi): OpenApi {
  const { name, generateName } = propertiesOf(objectOrEmpty(properties.metadata));
  const own = [properties.apiVersion, properties.kind, name, generateName];
  if (own.every((field) => objectOrEmpty(field).type === "string")) return properties;
  const metadata = { type: "object", properties: { name: IMPLIED_TEXT, generateName: IMPLIED_TEXT } };
  return { ...properties, apiVersion: IMPLIED_TEXT, kind: IMPLIED_TEXT, metadata };
}

function declareObject({ name, schema }: Place, isResource: boolean): Declared {
  const fields = lazy(() => {
    const properties = isResource ? withResourceFields(propertiesOf(schema)) : propertiesOf(schema);
    return new Map(
      Object.entries(properties).flatMap(([property, own]) => {
        const field = lazy(() => declare({ name: memberName(name, property), schema: objectOrEmpty(own) }));
        return celNames(property).map((celName) => [celName, field] as const);
      }),
    );
  });
  const below = (field: string): Declared | undefined => fields().get(field)?.();
  const type = objectType({
    name: name || "the resource",
    field: (field) => below(field)?.type,
    fieldNames: () => [...fields().keys()].filter(below),
  });
  return { name, schema, type, below };
}

/** How rules see a place. They cannot see a value that may be anything. */
export function declare(place: Place, isResource: boolean = isEmbedded(place.schema)): Declared | undefined {
  const { name, schema } = place;
  const scalar = (type: Type | undefined): Declared | undefined =>
    type && { name, schema, type, below: () => undefined };
  if (isIntOrString(schema)) return scalar(DYN);
  if (schema.type === "string") return scalar(FORMATTED.get(schema.format) ?? STRING);
  if (schema.type !== "object" && schema.type !== "array") return scalar(SCALARS.get(schema.type));
  const isList = schema.type === "array";
  const inner = isList ? itemSchema(schema) : additionalSchema(schema);
  if (!inner) return isList ? undefined : declareObject(place, isResource);
  const member = declare({ name: memberName(name), schema: inner });
  const below = (step: string): Declared | undefined =>
    step === ITEMS || step === VALUES ? member : step === KEYS && !isList ? KEY : undefined;
  return member && { name, schema, type: isList ? listOf(member.type) : mapTo(member.type), below };
}
