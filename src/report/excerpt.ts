import { eastAsianWidth } from "get-east-asian-width";
import type { Position, Source } from "../manifest/source.ts";
import { printable } from "./plain.ts";

const WIDTH = 120;
const LEAD = 40;

/** A line of a file, and the marks to print under it. */
export interface Excerpt {
  readonly text: string;
  readonly indent: string;
  readonly carets: string;
}

/** In a terminal's columns. A full measure of graphemes would add a fifth to the command's start-up. */
function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  const spacing = [...text.replace(/[\p{Mn}\p{Me}\p{Cf}]/gu, "")];
  return spacing.reduce((width, character) => width + eastAsianWidth(character.codePointAt(0) ?? 0), 0);
}

/** A long line, such as minified JSON, is cut to the part around the position. */
export function excerptAt(source: Source, { line, column, endColumn }: Position): Excerpt {
  const whole = source.line(line);
  const start = whole.length > WIDTH ? Math.max(0, column - 1 - LEAD) : 0;
  const end = start + WIDTH;
  const part = (from: number, to: number): string => printable(whole.slice(from, Math.min(to, end)).toWellFormed());
  const before = (start > 0 ? "…" : "") + part(start, column - 1);
  const marked = part(column - 1, endColumn - 1);
  return {
    text: before + marked + part(endColumn - 1, end) + (whole.length > end ? "…" : ""),
    indent: " ".repeat(widthOf(before)),
    carets: "^".repeat(Math.max(1, widthOf(marked))),
  };
}
