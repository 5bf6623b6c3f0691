import { spend } from "../budget.ts";
import { fail } from "../errors.ts";
import { entriesOf, isList, isMap, kindOf, type List, numericValue, Opaque, Optional, type Value } from "../values.ts";
import type { Declaration } from "./declare.ts";

function isZero(value: Value): boolean {
  if (isList(value)) return value.length === 0;
  if (isMap(value)) return entriesOf(value).length === 0;
  if (value instanceof Opaque) {
    if (value.value instanceof Uint8Array) return value.value.length === 0;
    return value.value === 0n && value.kind !== "google.protobuf.Timestamp";
  }
  return value === null || value === false || value === "" || numericValue(value) === 0;
}

function unwrap(list: List): List {
  spend(list.length);
  return list
    .map((item) => (item instanceof Optional ? item.value : fail(`expected optional, but got ${kindOf(item)}`)))
    .filter((value) => value !== undefined);
}

function content({ value }: Optional): Value {
  return value === undefined ? fail("optional.none() dereference") : value;
}

export const optionals: readonly Declaration[] = [
  "optMap",
  "optFlatMap",
  ["optional.of(T): optional<T>", Optional.of],
  ["optional.none(): optional<T>", () => Optional.NONE],
  ["optional.ofNonZeroValue(T): optional<T>", (value: Value) => Optional.of(isZero(value) ? undefined : value)],
  ["optional.unwrap(list<optional<T>>): list<T>", unwrap],
  ["<list<optional<T>>>.unwrapOpt(): list<T>", unwrap],
  ["<list<T>>.first(): optional<T>", (list: List) => Optional.of(list[0])],
  ["<list<T>>.last(): optional<T>", (list: List) => Optional.of(list.at(-1))],
  ["<optional<T>>.value(): T", content],
  // The compiler evaluates these three itself, to skip an argument that is not needed.
  ["<optional<T>>.hasValue(): bool"],
  ["<optional<T>>.orValue(T): T"],
  ["<optional<T>>.or(optional<T>): optional<T>"],
];
