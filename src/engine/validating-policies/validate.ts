import { asBool } from "../../cel/closure.ts";
import { failureOf } from "../../cel/program.ts";
import type { Value } from "../../cel/values.ts";
import { Unknowable } from "../../policy/expression.ts";
import type { PolicyProgram, PolicyScope, ValidatingPolicy, Validation } from "../../policy/validating/policy.ts";
import { trimSpace } from "../../primitives/text.ts";
import { truncate } from "../../primitives/wording.ts";

const LONGEST_MESSAGE = 5 * 1024;
const LONGEST_ANNOTATION = 10 * 1024;

/** Receives what a policy finds. */
export interface PolicyListener {
  violation(rule: string, message: string): void;
  annotation(rule: string, value: string): void;
  failure(rule: string, message: string): void;
  unknown(rule: string, unknowable: Unknowable): void;
}

const run = (program: PolicyProgram, scope: PolicyScope): Value => program.evaluate(scope, scope.budget);

/** The server falls back to the fixed message when the computed one fails, is empty, is too long or has two lines. */
function messageOf({ message, messageProgram }: Validation, scope: PolicyScope): string {
  if (!messageProgram) return message;
  try {
    const computed = run(messageProgram, scope);
    const text = typeof computed === "string" ? trimSpace(computed) : "";
    return text === "" || text.length > LONGEST_MESSAGE || text.includes("\n") ? message : text;
  } catch (error) {
    if (!(error instanceof Unknowable)) failureOf(error);
    return message;
  }
}

function report(error: unknown, rule: string, source: string | undefined, listener: PolicyListener): void {
  if (error instanceof Unknowable) listener.unknown(rule, error);
  else listener.failure(rule, `expression '${source}' resulted in error: ${failureOf(error)}`);
}

/** One condition that is false outweighs any that fail. */
function conditionsHold(
  { name, conditions, spec }: ValidatingPolicy,
  scope: PolicyScope,
  listener: PolicyListener,
): boolean {
  if (conditions.length === 0) return true;
  const errors = new Map<number, unknown>();
  for (const [index, program] of conditions.entries()) {
    try {
      if (!asBool(run(program, scope))) return false;
    } catch (error) {
      errors.set(index, error);
    }
  }
  for (const [index, error] of errors)
    report(error, `${name}/match`, spec.matchConditions[index]?.expression, listener);
  return errors.size === 0;
}

/** Runs a policy's expressions for one binding and one parameter object. */
export function validate(policy: ValidatingPolicy, scope: PolicyScope, listener: PolicyListener): void {
  if (!conditionsHold(policy, scope, listener)) return;
  for (let index = 0; index < policy.validations.length; index++) {
    const validation = policy.validations[index] as Validation;
    try {
      if (!asBool(run(validation.program, scope))) listener.violation(validation.rule, messageOf(validation, scope));
    } catch (error) {
      report(error, validation.rule, validation.expression, listener);
    }
  }
  for (const { rule, expression, program } of policy.annotations) {
    try {
      const value = run(program, scope);
      if (typeof value === "string" && trimSpace(value) !== "")
        listener.annotation(rule, truncate(trimSpace(value), LONGEST_ANNOTATION));
    } catch (error) {
      report(error, rule, expression, listener);
    }
  }
}
