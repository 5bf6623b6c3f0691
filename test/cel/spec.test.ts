import { describe, expect, test } from "vitest";
import { EvaluationError } from "../../src/cel/errors.ts";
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

function programOf({ expr, bindings = {} }) {
  const variables = new Map(
    Object.entries(bindings).map(([name, { value }]) => [name, { type: DYN, read: () => toValue(value) }]),
  );
  return new Program(expr, { variables, library: moduleLibrary() });
}

/** An expression that does not compile throws here, so it cannot pass for one that fails as it runs. */
function outcomeOf(spec) {
  const program = programOf(spec);
  try {
    return shown(program.evaluate(null, { remaining: 1e6 }));
  } catch (error) {
    if (error instanceof EvaluationError) return "error";
    throw error;
  }
}

const reasonFor = (id) => LEFT_OUT.find(([pattern]) => pattern.test(id))?.[1];

/** The specification lets these fail as they run. A server refuses them before, and so do we. */
const REFUSED = new Map([
  ["basic/variables/self_eval_unbound_lookup", 'There is no variable "x"'],
  ["basic/functions/unbound", 'There is no function "f_unknown"'],
  ["conversions/type/dyn_no_denotation", 'There is no variable "dyn"'],
  ["string_ext/type_errors/indexof_ternary_invalid_arguments", "indexOf() does not take"],
  ["string_ext/type_errors/replace_quaternary_invalid_argument", "replace() does not take"],
  ["string_ext/type_errors/split_ternary_invalid_argument", "split() does not take"],
  ["string_ext/type_errors/substring_ternary_invalid_argument", "substring() does not take"],
]);

describe("the CEL specification", () => {
  test.each([...REFUSED])("%s is refused", (name, message) => {
    const { spec } = cases.find(({ id }) => id === name);
    expect(() => programOf(spec)).toThrow(message);
  });

  test.each(cases.filter(({ id }) => !reasonFor(id) && !REFUSED.has(id)))("$id", ({ spec }) => {
    const value = spec.value ?? spec.typedResult?.result ?? { boolValue: true };
    expect(outcomeOf(spec), spec.expr).toBe(spec.evalError ? "error" : shown(toValue(value)));
  });

  test.each(LEFT_OUT)("%s names cases that exist: %s", (pattern) => {
    expect(cases.some(({ id }) => pattern.test(id))).toBe(true);
  });
});
