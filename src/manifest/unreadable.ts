import type { Diagnostic, Span } from "../primitives/diagnostic.ts";
import { LIMITS } from "../primitives/limits.ts";
import type { Source } from "./source.ts";

/** kubectl would refuse the document. The offset counts from the start of the text being parsed. */
export class UnreadableError extends Error {
  readonly offset: number;
  readonly fix: string;

  constructor(message: string, offset: number, fix: string) {
    super(message);
    this.offset = offset;
    this.fix = fix;
  }
}

export function tooDeep(offset: number): UnreadableError {
  return new UnreadableError(`The document nests deeper than ${LIMITS.nesting} levels.`, offset, "Flatten it.");
}

/** A text that gives no object. */
export interface Unreadable {
  readonly source: Source;
  readonly problem: Diagnostic & { readonly span: Span };
}

export function unreadable(source: Source, span: Span, message: string, fix: string): Unreadable {
  return { source, problem: { rule: "manifest/syntax", path: [], message, fix, span } };
}
