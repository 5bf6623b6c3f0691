import { type Budget, metered } from "../cel/budget.ts";
import { CompileError, CostError } from "../cel/errors.ts";
import type { Diagnostic, Report } from "../primitives/diagnostic.ts";
import type { FieldPath } from "../primitives/field-path.ts";
import { derived } from "./codes.ts";

function problemOf(error: unknown, path: FieldPath): Diagnostic {
  const rule = derived("expression");
  if (error instanceof CompileError) {
    return { rule, path, offset: error.offset, message: error.message, fix: "Correct the expression." };
  }
  if (!(error instanceof CostError)) throw error;
  const message = "The expression is too intricate to check here, so a server may yet refuse it.";
  return { rule, action: "warn", path, message, fix: "Split it up." };
}

/** Runs the checks of one expression in an object within the budget. If they fail, it reports why and gives nothing. */
export function checkExpression<T>(path: FieldPath, budget: Budget, report: Report, check: () => T): T | undefined {
  try {
    return metered(budget, check, undefined);
  } catch (error) {
    report(problemOf(error, path));
    return undefined;
  }
}
