import { type Budget, metered } from "./budget.ts";
import { check } from "./checker.ts";
import type { Closure } from "./closure.ts";
import { compileClosure } from "./compiler.ts";
import type { Environment } from "./environment.ts";
import { CostError, EvaluationError } from "./errors.ts";
import { parse } from "./parser.ts";
import { resolve } from "./resolver.ts";
import type { Expression } from "./syntax.ts";
import type { Type } from "./types.ts";
import type { Value } from "./values.ts";

/**
 * A compiled expression.
 *
 * @example
 * const variables = new Map([["replicas", { type: INT, read: (spec: { replicas: number }) => spec.replicas }]]);
 * const program = new Program("replicas >= 2", { variables, library: serverLibrary(34) });
 * program.check(BOOL);
 * program.evaluate({ replicas: 3 }, { remaining: 1000 }); // true
 */
export class Program<Scope> {
  /** The variables and functions that the expression names. */
  readonly references: ReadonlySet<string>;
  private readonly root: Expression;
  private readonly environment: Environment<Scope>;
  private readonly closure: Closure;

  /** Throws a `CompileError` for bad syntax or an unknown name. */
  constructor(source: string, environment: Environment<Scope>) {
    const { root, references } = resolve(parse(source), environment);
    this.root = root;
    this.references = references;
    this.environment = environment;
    this.closure = compileClosure(root, environment);
  }

  /** Infers the result's type. Throws a `CompileError` for a misspelt field or a mismatch. */
  check(expected?: Type): Type {
    return check(this.root, this.environment, expected);
  }

  /** Throws what `failureOf` recognises. */
  evaluate(scope: Scope, budget: Budget): Value {
    return metered(budget, this.closure, { scope, locals: [] });
  }
}

/** Why an evaluation failed. Anything else that was thrown is thrown on. */
export function failureOf(error: unknown): string {
  if (error instanceof EvaluationError || error instanceof CostError) return error.message;
  throw error;
}
