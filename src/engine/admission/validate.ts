import { asBool } from "../../cel/closure.ts";
import { failureOf } from "../../cel/program.ts";
import type { Value } from "../../cel/values.ts";
import { trimSpace } from "../../formats/text.ts";
import { truncate } from "../../formats/wording.ts";
import type { AdmissionPolicy, PolicyProgram, PolicyScope, Validation } from "../../policy/admission/policy.ts";
import { Unknowable } from "../../policy/expression.ts";

const LONGEST_MESSAGE = 5 * 1024;
const LONGEST_ANNOTATION = 10 * 1024;

/** Receives what a policy finds. `part` names the validation or annotation. */
export interface PolicyListener {
  violation(part: string, message: string): void;
  annotation(part: string, value: string): void;
  failure(part: string, message: string): void;
  unknown(part: string, unknowable: Unknowable): void;
}

const run = (program: PolicyProgram, scope: PolicyScope): Value => program.evaluate(scope, scope.budget);

/** The server falls back to the fixed message when the computed one fails, is empty, is too long or has two lines. */
function messageOf({ message, messageProgram }: Validation, scope: PolicyScope): string {
  try {
    const computed = messageProgram && run(messageProgram, scope);
    const text = typeof computed === "string" ? trimSpace(computed) : "";
    return text === "" || text.length > LONGEST_MESSAGE || text.includes("\n") ? message : text;
  } catch (error) {
    if (!(error instanceof Unknowable)) failureOf(error);
    return message;
  }
}

function report(error: unknown, part: string, source: string | undefined, listener: PolicyListener): void {
  if (error instanceof Unknowable) listener.unknown(part, error);
  else listener.failure(part, `expression '${source}' resulted in error: ${failureOf(error)}`);
}

/** One condition that is false outweighs any that fail. */
function conditionsHold({ conditions, spec }: AdmissionPolicy, scope: PolicyScope, listener: PolicyListener): boolean {
  const errors = new Map<number, unknown>();
  for (const [index, program] of conditions.entries()) {
    try {
      if (!asBool(run(program, scope))) return false;
    } catch (error) {
      errors.set(index, error);
    }
  }
  for (const [index, error] of errors) report(error, "match", spec.matchConditions[index]?.expression, listener);
  return errors.size === 0;
}

/** Runs a policy's expressions for one binding and one parameter object. */
export function validate(policy: AdmissionPolicy, scope: PolicyScope, listener: PolicyListener): void {
  if (!conditionsHold(policy, scope, listener)) return;
  for (const [index, validation] of policy.validations.entries()) {
    try {
      if (!asBool(run(validation.program, scope)))
        listener.violation(`validation-${index + 1}`, messageOf(validation, scope));
    } catch (error) {
      report(error, `validation-${index + 1}`, policy.spec.validations[index]?.expression, listener);
    }
  }
  for (const [index, { key, program }] of policy.annotations.entries()) {
    try {
      const value = run(program, scope);
      if (typeof value === "string" && trimSpace(value) !== "")
        listener.annotation(key, truncate(trimSpace(value), LONGEST_ANNOTATION));
    } catch (error) {
      report(error, key, policy.spec.auditAnnotations[index]?.valueExpression, listener);
    }
  }
}
