import { expect, test } from "vitest";
import { EvaluationError } from "../../src/cel/errors.ts";
import { display } from "../../src/cel/library/printf.ts";
import { serverLibrary } from "../../src/cel/library/server.ts";
import { Program } from "../../src/cel/program.ts";
import { DYN } from "../../src/cel/types.ts";
import { SERVER_VALUES } from "./server-cases.ts";

function shown(source, { nullIsAbsent = false, read = () => null } = {}) {
  const variables = new Map([["variables.v", { type: DYN, read }]]);
  const program = new Program(source, { variables, library: serverLibrary(34), nullIsAbsent });
  try {
    return display(program.evaluate(null, { remaining: 1000 }));
  } catch (error) {
    if (error instanceof EvaluationError) return "failed";
    throw error;
  }
}

test.each(SERVER_VALUES)("%s is %s", (source, value) => {
  expect(shown(source)).toBe(value);
});

test("a null variable is present in an admission policy, and absent in a module", () => {
  expect(shown("has(variables.v)")).toBe("true");
  expect(shown("has(variables.v)", { nullIsAbsent: true })).toBe("false");
});

test("has() of a variable that fails, fails", () => {
  const read = () => {
    throw new EvaluationError("no such key");
  };
  expect(shown("has(variables.v)", { read })).toBe("failed");
});
