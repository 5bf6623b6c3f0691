import { CompileError } from "../cel/errors.ts";
import type { Diagnostic } from "../primitives/diagnostic.ts";
import type { FieldPath } from "../primitives/field-path.ts";
import { Flaw } from "./errors.ts";

/** Runs a step of compiling the expression at a path. `start` is where the expression starts in the string there. */
export function compiling<T>(path: FieldPath, compile: () => T, start = 0): T {
  try {
    return compile();
  } catch (error) {
    throw error instanceof CompileError ? new Flaw(error.message, path, start + error.offset) : error;
  }
}

/** An expression needs something that this evaluation does not have, so it neither passes nor fails. */
export class Unknowable extends Error {
  /** A stable code, such as `no-facts`. */
  readonly reason: string;

  constructor(reason: string, message: string) {
    super(message);
    this.reason = reason;
  }

  about(rule: string): Diagnostic {
    return { rule, unchecked: this.reason, path: [], message: this.message };
  }
}
