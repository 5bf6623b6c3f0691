import { childAt } from "../primitives/field-path.ts";
import { getOwn, type Json } from "../primitives/json.ts";
import { truncate } from "../primitives/wording.ts";
import { fail } from "./errors.ts";
import {
  type AnyMap,
  Boxed,
  identityOf,
  isList,
  isMap,
  kindOf,
  MixedMap,
  numericValue,
  Optional,
  type Value,
} from "./values.ts";

export function lookUp(map: AnyMap, key: Value): Value | undefined {
  if (map instanceof MixedMap) return map.entries.get(identityOf(key))?.[1];
  return typeof key === "string" ? getOwn(map, key) : undefined;
}

/** Reads a field that may be absent, from a map or an optional one. Other values have no fields. */
export function fieldOf(parent: Value | undefined, name: string): Value | undefined {
  if (typeof parent !== "object") return undefined;
  if (!(parent instanceof Boxed)) return childAt(parent as Json, name);
  if (parent instanceof Optional) return fieldOf(parent.value, name);
  return parent instanceof MixedMap ? lookUp(parent, name) : undefined;
}

/** `parent[?key]` */
export function tryIndex(parent: Value | undefined, key: Value): Value | undefined {
  if (parent instanceof Optional) return tryIndex(parent.value, key);
  if (isList(parent)) {
    const position = Number(numericValue(key));
    return Number.isInteger(position) ? parent[position] : fail(`unsupported index type '${kindOf(key)}' in list`);
  }
  return parent !== undefined && isMap(parent) ? lookUp(parent, key) : undefined;
}

export function noSuchKey(key: Value): never {
  return fail(`no such key: ${truncate(typeof key === "string" ? key : identityOf(key), 100)}`);
}

/** `parent[key]`. Once a chain is optional, it stays so. */
export function index(parent: Value, key: Value): Value {
  const value = tryIndex(parent, key);
  if (parent instanceof Optional) return Optional.of(value);
  if (value !== undefined) return value;
  return isList(parent) ? fail(`index out of bounds: ${identityOf(key)}`) : noSuchKey(key);
}
