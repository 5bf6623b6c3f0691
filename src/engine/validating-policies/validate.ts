import { asBool } from "../../cel/closure.ts";
import { failureOf } from "../../cel/program.ts";
import { setAside, trace } from "../../cel/trace.ts";
import type { Value } from "../../cel/values.ts";
import { Unknowable } from "../../policy/expression.ts";
import { watchedView } from "../../policy/request.ts";
import type {
  Dialect,
  PolicyProgram,
  PolicyScope,
  ValidatingPolicy,
  Validation,
} from "../../policy/validating/policy.ts";
import type { Basis } from "../../primitives/basis.ts";
import type { Action, Diagnostic, Report } from "../../primitives/diagnostic.ts";
import { trimSpace } from "../../primitives/text.ts";
import { truncate } from "../../primitives/wording.ts";

const LONGEST_MESSAGE = 5 * 1024;
const LONGEST_ANNOTATION = 10 * 1024;

const run = (program: PolicyProgram, scope: PolicyScope): Value => program.evaluate(scope, scope.budget);

/** The server falls back to the fixed message when the computed one fails, is empty, is too long or has two lines. */
function messageOf({ message, messageProgram }: Validation, scope: PolicyScope, dialect: Dialect): string {
  if (!messageProgram) return message;
  try {
    const computed = run(messageProgram, scope);
    const text = typeof computed === "string" ? trimSpace(computed) : "";
    if (dialect.takesAnyMessage) return truncate(text, LONGEST_MESSAGE) || message;
    return text === "" || text.length > LONGEST_MESSAGE || text.includes("\n") ? message : text;
  } catch (error) {
    if (!(error instanceof Unknowable)) failureOf(error);
    return message;
  }
}

/** Runs a policy's expressions for one binding and one parameter object. `reach` gives the fields that chose those. */
export function validate(
  policy: ValidatingPolicy,
  action: Action,
  scope: PolicyScope,
  reach: () => Basis[],
  report: Report,
): void {
  const { name, conditions, spec, dialect, obstacle } = policy;
  const found = (rule: string, message: string, program: PolicyProgram): Diagnostic => {
    const basis: Diagnostic["basis"] = (budget) => {
      const traced = trace((watch) => {
        const watched = { ...scope, view: watchedView(scope.view, watch), budget, variables: new Map() };
        if (!conditions.includes(program)) for (const condition of conditions) run(condition, watched);
        setAside(0);
        run(program, watched);
      });
      return { all: [{ aside: reach() }, traced] };
    };
    return { rule, action, path: [], message, basis };
  };
  const thrown = (error: unknown, rule: string, program: PolicyProgram, isNeverIgnored = false): Diagnostic => {
    if (error instanceof Unknowable) return error.about(rule);
    const failure = found(rule, `expression '${program.source}' resulted in error: ${failureOf(error)}`, program);
    const counts = isNeverIgnored || spec.failurePolicy === "Fail";
    return { ...failure, error: true, unchecked: counts ? undefined : "failure-ignored" };
  };

  // One condition that is false outweighs any that fail.
  const failures: Diagnostic[] = [];
  for (const program of conditions) {
    try {
      if (!asBool(run(program, scope))) return;
    } catch (error) {
      failures.push(thrown(error, `${name}/match`, program));
    }
  }
  if (obstacle)
    failures.splice(0, Infinity, {
      rule: obstacle.rule ?? name,
      unchecked: obstacle.reason,
      path: [],
      message: obstacle.message,
    });
  for (const failure of failures) report(failure);
  if (failures.length > 0) return;

  let hasFailed = false;
  for (let index = 0; index < policy.validations.length; index++) {
    const validation = policy.validations[index] as Validation;
    const { rule, program } = validation;
    try {
      if (asBool(run(program, scope))) continue;
      report(found(rule, messageOf(validation, scope, dialect), program));
    } catch (error) {
      const failure = thrown(error, rule, program, dialect.neverIgnoresValidations);
      if (!(hasFailed && dialect.stopsAtFailure)) report(failure);
      if (failure.unchecked) continue;
    }
    hasFailed = true;
  }
  for (const { rule, program } of policy.annotations) {
    try {
      const value = run(program, scope);
      const text = typeof value === "string" ? truncate(trimSpace(value), LONGEST_ANNOTATION) : "";
      if (text !== "") report({ ...found(rule, text, program), action: "audit" });
    } catch (error) {
      report(thrown(error, rule, program));
    }
  }
}
