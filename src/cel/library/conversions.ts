import { formatGoFloat, parseGoFloat } from "../../primitives/go-float.ts";
import { utf8 } from "../../primitives/text.ts";
import { quote } from "../../primitives/wording.ts";
import { spendOnText } from "../budget.ts";
import { fail } from "../errors.ts";
import {
  type Bytes,
  bytes,
  type Double,
  double,
  type Int,
  int,
  kindOf,
  typeValue,
  type Uint,
  uint,
  unboxDouble,
  type Value,
} from "../values.ts";
import type { Declaration } from "./declare.ts";

/** Parses text, paying for its length, and fails with a message that names the wanted type. */
export function parseOrFail<T>(text: string, what: string, parse: (text: string) => T | undefined): T {
  spendOnText(text.length);
  return parse(text) ?? fail(`${quote(text)} is not ${what}`);
}

/** Whether text parses, paying for its length. */
export function parses(text: string, parse: (text: string) => unknown): boolean {
  spendOnText(text.length);
  return parse(text) !== undefined;
}

const parseInteger =
  (syntax: RegExp) =>
  (text: string): bigint | undefined =>
    text.length < 1000 && syntax.test(text) ? BigInt(text) : undefined;

function parseBool(text: string): boolean | undefined {
  if (["1", "t", "T", "true", "True", "TRUE"].includes(text)) return true;
  return ["0", "f", "F", "false", "False", "FALSE"].includes(text) ? false : undefined;
}

function truncated(value: Double, inRange: (value: number) => boolean): bigint {
  const number = unboxDouble(value);
  return inRange(number) ? BigInt(Math.trunc(number)) : fail("integer overflow");
}

export function bytesToString({ value }: Bytes): string {
  spendOnText(value.length);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(value);
  } catch {
    return fail("invalid UTF-8 in bytes, cannot convert to string");
  }
}

const same = (value: Value): Value => value;

export const conversions: readonly Declaration[] = [
  ...["int", "uint", "double", "string", "bytes", "bool"].map(
    (type): Declaration => [`${type}(${type}): ${type}`, same],
  ),
  ["dyn(T): dyn", same],
  ["type(T): type<T>", (value: Value) => typeValue(kindOf(value))],

  ["int(uint): int", ({ value }: Uint) => int(value)],
  ["int(double): int", (value: Double) => int(truncated(value, (number) => Math.abs(number) < 2 ** 63))],
  ["int(string): int", (text: string) => int(parseOrFail(text, "an int", parseInteger(/^[-+]?\d+$/)))],

  ["uint(int): uint", (value: Int) => uint(BigInt(value))],
  ["uint(double): uint", (value: Double) => uint(truncated(value, (number) => number >= 0 && number < 2 ** 64))],
  ["uint(string): uint", (text: string) => uint(parseOrFail(text, "a uint", parseInteger(/^\d+$/)))],

  ["double(int): double", (value: Int) => double(Number(value))],
  ["double(uint): double", ({ value }: Uint) => double(Number(value))],
  ["double(string): double", (text: string) => double(parseOrFail(text, "a double", parseGoFloat))],

  ["string(int): string", String],
  ["string(bool): string", String],
  ["string(uint): string", ({ value }: Uint) => String(value)],
  ["string(double): string", (value: Double) => formatGoFloat(unboxDouble(value))],
  ["string(bytes): string", bytesToString],

  ["bytes(string): bytes", (text: string) => bytes(parseOrFail(text, "text", utf8))],
  ["bool(string): bool", (text: string) => parseOrFail(text, "a bool", parseBool)],
];
