/** The expression is not valid. The offset counts from the start of its text. */
export class CompileError extends Error {
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

/** The expression reads a field that its value cannot have. */
export class Misspelling extends CompileError {}

/**
 * The expression failed on these values. `||`, `&&`, `all` and `exists` absorb it when the other operands decide.
 * It is no `Error`, because a loop may absorb thousands and a stack trace costs more than the evaluation.
 */
export class EvaluationError {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

/** The expression cost too much. Nothing absorbs this. */
export class CostError extends Error {}

export function fail(message: string): never {
  throw new EvaluationError(message);
}
