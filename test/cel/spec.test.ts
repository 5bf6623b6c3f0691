import { describe, expect, test } from "vitest";
import { CompileError, EvaluationError } from "../../src/cel/errors.ts";
import { Program } from "../../src/cel/program.ts";
import { DYN } from "../../src/cel/types.ts";
import { bytes, double, identityOf, int, kindOf, mapOf, typeValue, uint } from "../../src/cel/values.ts";
import { moduleLibrary } from "../../src/policy/module/library.ts";
import { cases, LEFT_OUT } from "./spec-cases.ts";

const READERS = {
  nullValue: () => null,
  boolValue: Boolean,
  stringValue: String,
  int64Value: (text) => int(BigInt(text)),
  uint64Value: (text) => uint(BigInt(text)),
  doubleValue: (number) => double(Number(number)),
  bytesValue: (text) => bytes(new Uint8Array(Buffer.from(text, "base64"))),
  typeValue,
  listValue: ({ values = [] }) => values.map(toValue),
  mapValue: ({ entries = [] }) => mapOf(entries.map(({ key, value }) => [toValue(key), toValue(value)])),
};

function toValue(encoded) {
  const [[type, content]] = Object.entries(encoded);
  return READERS[type](content);
}

const shown = (value) => `${kindOf(value)} ${identityOf(value)}`;

function outcomeOf({ expr, bindings = {} }) {
  const variables = new Map(
    Object.entries(bindings).map(([name, { value }]) => [name, { type: DYN, read: () => toValue(value) }]),
  );
  try {
    return shown(new Program(expr, { variables, library: moduleLibrary() }).evaluate(null, { remaining: 1e6 }));
  } catch (error) {
    if (error instanceof CompileError || error instanceof EvaluationError) return "error";
    throw error;
  }
}

const reasonFor = (id) => LEFT_OUT.find(([pattern]) => pattern.test(id))?.[1];

describe("the CEL specification", () => {
  test.each(cases.filter(({ id }) => !reasonFor(id)))("$id", ({ spec }) => {
    const value = spec.value ?? spec.typedResult?.result ?? { boolValue: true };
    expect(outcomeOf(spec), spec.expr).toBe(spec.evalError ? "error" : shown(toValue(value)));
  });

  test.each(LEFT_OUT)("%s names cases that exist: %s", (pattern) => {
    expect(cases.some(({ id }) => pattern.test(id))).toBe(true);
  });
});
