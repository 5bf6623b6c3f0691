import { canonicalJson, isObject, type Json, type JsonObject } from "../../primitives/json.ts";

/** Stands for the number of a copy, so that copies can differ. */
const COUNTER = "$i";

function numberedEntries(object: JsonObject, copy: number): [string, Json][] {
  return Object.entries(object).map(([key, value]) => [key.replaceAll(COUNTER, String(copy)), numbered(value, copy)]);
}

function numbered(value: Json, copy: number): Json {
  if (typeof value === "string") return value === COUNTER ? copy : value.replaceAll(COUNTER, String(copy));
  if (Array.isArray(value)) return value.map((item) => numbered(item, copy));
  return isObject(value) ? Object.fromEntries(numberedEntries(value, copy)) : value;
}

export type Repeatable = string | Json[] | JsonObject;

export const isRepeatable = (value: Json | undefined): value is Repeatable =>
  typeof value === "string" || Array.isArray(value) || isObject(value);

/** About the characters that one copy takes. An item of a list or a map weighs more than its text. */
export const sizeOfCopy = (value: Repeatable): number =>
  typeof value === "string" ? value.length : canonicalJson(value).length * 2;

/** A string, a list or a map that holds what this one does, so many times over. */
export function repeated(value: Repeatable, times: number): Json {
  if (typeof value === "string") return value.repeat(times);
  const copies = Array.from({ length: times }, (_, copy) => copy);
  return Array.isArray(value)
    ? copies.flatMap((copy) => value.map((item) => numbered(item, copy)))
    : Object.fromEntries(copies.flatMap((copy) => numberedEntries(value, copy)));
}
