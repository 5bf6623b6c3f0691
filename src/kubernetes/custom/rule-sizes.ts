import { ITEMS } from "../../cel/cost/sizes.ts";
import { type Json, listOrEmpty } from "../../primitives/json.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import { byteLength } from "../../primitives/text.ts";
import { celNames } from "./cel-view.ts";
import { isIntOrString, type OpenApi, stringsIn } from "./open-api.ts";
import type { Declared, Place } from "./rule-types.ts";

/** A value with no bound is taken to fill the largest request. */
export const REQUEST_BYTES: number = 3 * 1024 * 1024;

/** Bounds to try in place of the schema's own, by the names of places. */
export type Bounds = ReadonlyMap<string, number>;

/** The least and the most bytes that the server allows a time. */
const TIME_BYTES = new Map<Json | undefined, readonly [number, number]>([
  ["duration", [3, 32]],
  ["date", [12, 12]],
  ["date-time", [21, 32]],
]);

/** The keyword that decides how large the server takes a value to be. */
export function boundingKeyword(schema: OpenApi): "maxItems" | "maxProperties" | "maxLength" | undefined {
  if (isIntOrString(schema)) return "maxLength";
  if (schema.type === "array") return "maxItems";
  if (schema.type === "object") return schema.additionalProperties === undefined ? undefined : "maxProperties";
  const isSettled = TIME_BYTES.has(schema.format) || (schema.maxLength === undefined && isEnum(schema));
  return schema.type === "string" && !isSettled ? "maxLength" : undefined;
}

const isEnum = (schema: OpenApi): boolean => listOrEmpty(schema.enum).length > 0 && schema.format !== "byte";

export function boundOf({ name, schema }: Place, bounds?: Bounds): number | undefined {
  const keyword = boundingKeyword(schema);
  const own = keyword && schema[keyword];
  const declared = typeof own === "number" || typeof own === "bigint" ? Math.max(0, Number(own)) : undefined;
  const tried = keyword && bounds?.get(name);
  return tried === undefined ? declared : Math.min(tried, declared ?? tried);
}

const leastSizes = new WeakMap<Declared, number>();

/** The length of the shortest JSON that a value can have. */
function leastBytes(value: Declared): number {
  const { schema, type } = value;
  if (type.name === "dyn" || type.name === "int" || type.name === "double") return 1;
  if (!type.shape)
    return type.name === "bool" ? 4 : (schema.type === "string" && TIME_BYTES.get(schema.format)?.[0]) || 2;
  return getOrCreate(leastSizes, value, () => {
    let bytes = 2;
    for (const name of new Set(stringsIn(schema.required))) {
      const field = value.below(celNames(name)[0] ?? name);
      if (field && field.schema.default === undefined) bytes += byteLength(name) + leastBytes(field) + 4;
    }
    return bytes;
  });
}

const longestValues = new WeakMap<OpenApi, number>();

/** The most items, entries or bytes that the server reckons with. */
export function greatestSize(value: Declared, bounds: Bounds): number {
  const { schema, type } = value;
  const [bound, member] = [boundOf(value, bounds), value.below(ITEMS)];
  if (member) return bound ?? Math.floor((REQUEST_BYTES - 2) / (leastBytes(member) + (type.name === "list" ? 1 : 6)));
  if (boundingKeyword(schema) === "maxLength") {
    // A character takes up to four bytes.
    return bound === undefined ? REQUEST_BYTES - 2 : bound * (type.name === "bytes" ? 1 : 4);
  }
  if (schema.type !== "string") return 0;
  const longest = (): number => stringsIn(schema.enum).reduce((most, text) => Math.max(most, byteLength(text)), 0);
  return TIME_BYTES.get(schema.format)?.[1] ?? getOrCreate(longestValues, schema, longest);
}

/** How often a value can occur in one resource, given the lists and maps around it. */
export function occurrences(value: Declared, around: readonly Place[], bounds: Bounds): number {
  let product = 1;
  for (const container of around) {
    const bound = boundOf(container, bounds);
    if (bound === undefined) return Math.floor(REQUEST_BYTES / (leastBytes(value) + 1));
    product *= bound;
  }
  return product;
}
