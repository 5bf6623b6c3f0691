import { childAt } from "../../primitives/field-path.ts";
import { isObject, type Json, type JsonObject, objectsIn, setOwn } from "../../primitives/json.ts";
import type { Release } from "../../primitives/release.ts";

/** Fills in a decoded struct, whose own members are already defaulted. They may still have the wrong types. */
export type Defaulter = (object: JsonObject, release: Release) => void;

/** By type name. Constants are given as an object. */
export type Defaults = Readonly<Record<string, Defaulter | Readonly<Record<string, string | number | boolean>>>>;

/** Sets the keys that are absent. */
export function fill(object: JsonObject, values: Readonly<Record<string, Json | undefined>>): void {
  for (const key in values) {
    const value = values[key];
    if (value !== undefined && (childAt(object, key) ?? null) === null) setOwn(object, key, value);
  }
}

/** The object at a key, made if it is absent. A value of another type is left alone, and a loose object returned. */
export function ensure(parent: JsonObject, key: string): JsonObject {
  parent[key] ??= {};
  const child = parent[key];
  return isObject(child) ? child : {};
}

/** Sets a field that is never absent, and so is empty when it was not given. */
export function fillEmpty(object: JsonObject, key: string, value: Json): void {
  if (!object[key]) object[key] = value;
}

export function containersOf(podSpec: JsonObject): JsonObject[] {
  return objectsIn(podSpec.initContainers).concat(objectsIn(podSpec.containers));
}
