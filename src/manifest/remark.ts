import type { FieldPath } from "../primitives/field-path.ts";
import { LIMITS } from "../primitives/limits.ts";
import type { Span } from "./source.ts";

/** Something to say about the text of a document. */
export interface Remark {
  readonly message: string;
  readonly fix: string;
  readonly span: Span;
}

/** Something that kubectl accepts, though it drops or changes part of the text. */
export interface Loss extends Remark {
  readonly code: "duplicate-key" | "text-after-end" | "not-utf8";
  readonly path: FieldPath;
}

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
