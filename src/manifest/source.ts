import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { Span } from "../primitives/diagnostic.ts";
import type { Allowance } from "./allowance.ts";

/** Lines and columns count from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
  /** The column after the last character, on the same line. */
  readonly endColumn: number;
}

/** A named text, which turns offsets into lines and columns. */
export class Source {
  readonly name: string;
  readonly text: string;
  /** What reading it is charged to. */
  readonly allowance: Allowance | undefined;
  private lineStarts: number[] | undefined = undefined;

  /** Bytes are read as kubectl reads them: UTF-8, or UTF-16 after a byte order mark. */
  constructor(name: string, content: string | Uint8Array, allowance?: Allowance) {
    this.name = name;
    this.allowance = allowance;
    this.text = typeof content === "string" ? content.replace(/^\ufeff/, "") : legacyHookDecode(content);
  }

  position({ start, end }: Span): Position {
    const starts = this.starts();
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= start) low = middle;
      else high = middle - 1;
    }
    const lineStart = starts[low] ?? 0;
    const lastOffset =
      end <= start + 1 ? start + 1 : Math.max(start + 1, Math.min(end, lineStart + this.line(low + 1).length));
    return { line: low + 1, column: start - lineStart + 1, endColumn: lastOffset - lineStart + 1 };
  }

  span({ line, column, endColumn }: Position): Span {
    const before = (this.starts()[line - 1] ?? this.text.length) - 1;
    return { start: before + column, end: before + endColumn };
  }

  /** The text of a line, without its ending. */
  line(number: number): string {
    const starts = this.starts();
    const start = starts[number - 1] ?? this.text.length;
    let end = starts[number] ?? this.text.length;
    while (end > start && "\r\n".includes(this.text.charAt(end - 1))) end--;
    return this.text.slice(start, end);
  }

  private starts(): number[] {
    if (!this.lineStarts) {
      this.lineStarts = [0];
      // Each line keeps its length, whatever ends it.
      const text = this.text.includes("\r") ? this.text.replace(/\r(?!\n)/g, "\n") : this.text;
      for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) this.lineStarts.push(end + 1);
    }
    return this.lineStarts;
  }
}
