import { fail } from "../../cel/errors.ts";
import { applyKey } from "../../kubernetes/apply.ts";
import { type ListSchema, type Schema, schemaBelow } from "../../kubernetes/schema.ts";
import { type FieldPath, formatPath } from "../../primitives/field-path.ts";
import {
  getOwn,
  isObject,
  type Json,
  type JsonObject,
  listOrEmpty,
  objectOrEmpty,
  setOwn,
} from "../../primitives/json.ts";

const isAtomic = (schema: Schema): boolean =>
  schema.form === "list" ? !schema.keys : schema.form !== "scalar" && schema.atomic;

/** The first part that could only be replaced whole. The server refuses that, lest the rest of it be lost unnoticed. */
export function atomicPartOf(value: Json, schema: Schema | undefined, path: FieldPath = []): FieldPath | undefined {
  if (!schema || typeof value !== "object" || value === null) return undefined;
  if (isAtomic(schema)) return path;
  if (schema.form === "map") return undefined;
  for (const [step, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const found = atomicPartOf(member, schemaBelow(schema, step), [...path, step]);
    if (found) return found;
  }
  return undefined;
}

/** The applied items keep their order. Before each go the other live items, up to the next one that both lists have. */
function mergeList(live: readonly Json[], applied: readonly Json[], schema: ListSchema, path: FieldPath): Json[] {
  const keyOf = (item: Json): string => applyKey(item, schema.keys ?? []);
  const [liveKeys, appliedKeys] = [live.map(keyOf), applied.map(keyOf)];
  const isApplied = new Set(appliedKeys);
  if (isApplied.size < applied.length) fail(`${formatPath(path)} has two items with one key`);
  const places = new Map(liveKeys.map((key, index) => [key, index]));
  const shared = appliedKeys.filter((key) => places.has(key));
  const merged: Json[] = [];
  let [next, nextShared] = [0, 0];
  const keepUntil = (stop: string | undefined): void => {
    for (; next < live.length && liveKeys[next] !== stop; next++)
      if (!isApplied.has(liveKeys[next] as string)) merged.push(live[next] as Json);
  };
  for (const [index, item] of applied.entries()) {
    keepUntil(shared[nextShared]);
    const place = places.get(appliedKeys[index] as string);
    if (place !== undefined) nextShared++;
    merged.push(merge(place === undefined ? undefined : live[place], item, schema.item, [...path, index]));
  }
  keepUntil(undefined);
  return merged;
}

function merge(live: Json | undefined, applied: Json, schema: Schema | undefined, path: FieldPath): Json {
  if (schema && isAtomic(schema)) return applied;
  if (Array.isArray(applied))
    return schema?.form === "list" ? mergeList(listOrEmpty(live), applied, schema, path) : applied;
  // A null leaves a list or a mapping as it is.
  if (!isObject(applied)) return applied === null && typeof live === "object" ? live : applied;
  const merged = { ...objectOrEmpty(live) };
  for (const [key, value] of Object.entries(applied))
    setOwn(merged, key, merge(getOwn(merged, key), value, schemaBelow(schema, key), [...path, key]));
  return merged;
}

/** Merges as a server-side apply does, but removes nothing. The parts that do not change are shared. */
export const applyConfiguration = (object: JsonObject, configuration: JsonObject, schema: Schema): JsonObject =>
  merge(object, configuration, schema, []) as JsonObject;
