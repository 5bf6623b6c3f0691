import { CostError } from "./errors.ts";

/** The API server's limit for one expression. Our units follow its own, erring on the cheap side. */
export const EXPRESSION_COST_LIMIT = 1_000_000;

/** What a series of evaluations may cost together. */
export interface Budget {
  remaining: number;
}

// Evaluation is synchronous, so one counter serves, and no library function needs it passed in.
let remaining = Infinity;

export function spend(cost: number): void {
  remaining -= cost;
  if (remaining < 0) throw new CostError("the expression exceeded its cost limit");
}

/** Text and bytes cost a unit for every ten characters. */
export function spendOnText(length: number): void {
  spend(length / 10);
}

/** Runs one expression within its own limit, and charges the budget. Calls may nest. */
export function metered<Input, Output>(budget: Budget, run: (input: Input) => Output, input: Input): Output {
  const outer = remaining;
  const allowance = Math.min(EXPRESSION_COST_LIMIT, budget.remaining);
  remaining = allowance;
  try {
    spend(1);
    return run(input);
  } finally {
    budget.remaining -= allowance - Math.max(remaining, -1);
    remaining = outer;
  }
}
