import { childAt } from "../primitives/field-path.ts";
import {
  canonicalJson,
  getOwn,
  isObject,
  type Json,
  type JsonObject,
  listOrEmpty,
  objectOrEmpty,
  setOwn,
} from "../primitives/json.ts";
import { type ListSchema, type Schema, schemaBelow } from "./schema.ts";

/** A key that is left out counts as its default, which is empty but for the protocol of a port. */
export function applyKey(item: Json, keys: readonly string[]): string {
  return canonicalJson(
    keys.length === 0 ? item : keys.map((key) => childAt(item, key) || (key === "protocol" ? "TCP" : null)),
  );
}

const sizeOf = (value: Json | undefined): number | undefined =>
  isObject(value) ? Object.keys(value).length : undefined;

function mergeList(live: Json[], previous: Json[], applied: Json[], { item, keys = [] }: ListSchema): Json[] {
  const byKey = (items: Json[]): Map<string, Json> => new Map(items.map((member) => [applyKey(member, keys), member]));
  const [liveItems, previousItems, appliedItems] = [byKey(live), byKey(previous), byKey(applied)];
  const merged = applied.map((member) => {
    const key = applyKey(member, keys);
    return mergeValue(liveItems.get(key), previousItems.get(key), member, item);
  });
  const unowned = [...liveItems].filter(([key]) => !previousItems.has(key) && !appliedItems.has(key));
  const kept = unowned.map(([, member]) => member);
  // The first member of a set can decide what the rest mean, as in a Node's podCIDRs.
  return keys.length === 0 && kept.length === live.length ? [...kept, ...merged] : [...merged, ...kept];
}

function mergeValue(
  live: Json | undefined,
  previous: Json | undefined,
  applied: Json,
  schema: Schema | undefined,
): Json {
  if (schema?.form === "list" && schema.keys && Array.isArray(live) && Array.isArray(applied)) {
    return mergeList(live, listOrEmpty(previous), applied, schema);
  }
  const isGranular = (schema?.form === "map" || schema?.form === "struct") && !schema.atomic;
  return isGranular && isObject(live) && isObject(applied)
    ? serverSideApply(live, objectOrEmpty(previous), applied, schema)
    : applied;
}

/**
 * What a server-side apply makes of a stored object. A field that the previous manifest set and the new one does not
 * is removed. One that neither sets stays, which is how an old default can clash with a new value.
 */
export function serverSideApply(
  live: JsonObject,
  previous: JsonObject,
  applied: JsonObject,
  schema: Schema,
): JsonObject {
  const merged: JsonObject = {};
  for (const [key, value] of Object.entries(live)) {
    if (!Object.hasOwn(previous, key) || Object.hasOwn(applied, key)) setOwn(merged, key, value);
  }
  for (const [key, value] of Object.entries(applied)) {
    const [before, below] = [childAt(previous, key), schemaBelow(schema, key)];
    const member = mergeValue(getOwn(live, key), before, value, below);
    // A struct that loses its last field goes with it.
    if (below?.form === "struct" && !below.atomic && sizeOf(before) && sizeOf(member) === 0) delete merged[key];
    else setOwn(merged, key, member);
  }
  return merged;
}
