import fc from "fast-check";
import { expect } from "vitest";
import { CompileError } from "../../src/cel/errors.ts";
import { failureOf, Program } from "../../src/cel/program.ts";
import { DYN } from "../../src/cel/types.ts";
import { kindOf } from "../../src/cel/values.ts";
import { moduleLibrary } from "../../src/policy/module/library.ts";
import { cases } from "../cel/spec-cases.ts";
import { anyValue, edited, edits, oneOf, property } from "./support.ts";

const environment = { variables: new Map([["x", { type: DYN, read: (x) => x }]]), library: moduleLibrary() };

const OPERATORS = "|| && == != < >= in + - * / %".split(" ");
const ATOMS = [
  ...["x", "x.a", "x.?name", "x.constructor", "null", "true", "0", "1", "-1", "3", "1u", "1.5", "0.0/0.0", "1e308"],
  ...["9223372036854775807", "-9223372036854775808", "[]", "{}", "[1, 'a']", "{'a': 1}", "{1: 2}", "b'\\xff'"],
  ...[
    "''",
    "'a'",
    "'😀'",
    "'%s %d %.3f'",
    "'(a'",
    "'1Gi'",
    "'1.2.3'",
    "'::1'",
    "'10.0.0.0/8'",
    "'Europe/Paris'",
    "'1h'",
  ],
  ...["quantity('1e99')", "duration('1h')", "timestamp('9999-12-31T23:59:59Z')", "url('https://a/b?c=d')"],
  ...["ip('::1')", "cidr('10.0.0.0/8')", "semver('1.0.0-a')", "optional.none()", "optional.of(x)", "format.uri()"],
];
const overloads = [...moduleLibrary()].flatMap(([name, all]) =>
  /^\w/.test(name) ? all.map(({ isMethod, parameters }) => [name, isMethod, parameters.length]) : [],
);

const { expression } = fc.letrec((next) => {
  const parts = fc.array(next("expression"), { minLength: 4, maxLength: 4 });
  const call = ([[name, isMethod, count], [first, ...rest]]) =>
    isMethod ? `(${first}).${name}(${rest.slice(0, count - 1)})` : `${name}(${[first, ...rest].slice(0, count)})`;
  const forms = [
    ...OPERATORS.map((operator) => (a, b) => `(${a} ${operator} ${b})`),
    ...["all", "exists", "exists_one", "map", "filter", "sortBy", "optMap"].map(
      (name) => (a, b) => `(${a}).${name}(x, ${b})`,
    ),
    ...["transformMap", "transformMapEntry"].map((name) => (a, b) => `(${a}).${name}(k, x, ${b})`),
    (a, b, c) => `(${a} ? ${b} : ${c})`,
    (a, b) => `(${a})[${b}]`,
    (a, b) => `(${a})[?${b}]`,
    (a, b) => `[${a}, ?${b}]`,
    (a, b) => `{${a}: ${b}}`,
  ];
  return {
    expression: fc.oneof(
      { maxDepth: 2 },
      oneOf(ATOMS),
      { weight: 2, arbitrary: fc.tuple(oneOf(overloads), parts).map(call) },
      fc.tuple(oneOf(forms), parts).map(([form, args]) => form(...args)),
    ),
  };
});

function unlessRefused(source, compile) {
  try {
    return compile();
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    expect(error.offset).toBeGreaterThanOrEqual(0);
    expect(error.offset).toBeLessThanOrEqual(source.length);
  }
}

function outcomeOf(program, x) {
  try {
    return kindOf(program.evaluate(x, { remaining: 100_000 }));
  } catch (error) {
    return failureOf(error);
  }
}

/** Anything but CEL's own errors is thrown on. What fails the type check runs too, as it would on `dyn` values. */
function run(source, x) {
  const program = unlessRefused(source, () => new Program(source, environment));
  if (!program) return;
  unlessRefused(source, () => program.check());
  expect(outcomeOf(program, x)).toMatch(/\S/);
}

const PIECES = [...OPERATORS, ..."()[]{}.,?:!'\"\\`\n", "", "'''", "r'", "b'", "\\u", "\\U0011", "0x", "1e", "//", "é"];
const damaged = fc
  .tuple(fc.oneof(oneOf(cases.map(({ spec }) => spec.expr)), expression), edits(PIECES))
  .map(([source, list]) => edited(source, list));

property("any text is compiled, or refused at a place in it", 5000, [fc.oneof(damaged, fc.string()), anyValue], run);
property("any function on any values gives a value or a CEL error", 8000, [expression, anyValue], run);
