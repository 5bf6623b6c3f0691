import { EvaluationError, fail } from "./errors.ts";
import { kindOf, type Value } from "./values.ts";

/** The state of one evaluation. */
export interface Frame {
  readonly scope: unknown;
  readonly locals: Value[];
}

export type Closure = (frame: Frame) => Value;

export function asBool(value: Value): boolean {
  return typeof value === "boolean" ? value : fail(`no such overload: expected bool, but got ${kindOf(value)}`);
}

/** An operand's truth, or its failure, which another operand may yet make irrelevant. */
export function attempt(operand: Closure, frame: Frame): boolean | EvaluationError {
  try {
    return asBool(operand(frame));
  } catch (error) {
    if (error instanceof EvaluationError) return error;
    throw error;
  }
}
