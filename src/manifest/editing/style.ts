import type { PathStep } from "../../primitives/field-path.ts";
import { isObject, type Json } from "../../primitives/json.ts";
import { toJsonText } from "../json-text.ts";
import { resolvePlain } from "../scalar.ts";
import type { Syntax } from "../split.ts";
import type { Node } from "./layout.ts";

/** Leaves out all that is punctuation somewhere, and what other YAML readers take for a date or a time. */
const PLAIN = /^(?!\d+[-:]\d)[\w/](?:[\w./@=+-]|:(?=[\w/]))*$/;
const PRINTABLE = /^[ -~]*$/;
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffd-\uffff]/g;

export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== "\n" && text[start - 1] !== "\r") start--;
  return start;
}

export function lineEnd(text: string, offset: number): number {
  let end = offset;
  while (end < text.length && text[end] !== "\n" && text[end] !== "\r") end++;
  return end;
}

export const columnOf = (text: string, offset: number): number => offset - lineStart(text, offset);

const entriesOf = (value: Json): [PathStep, Json][] =>
  Array.isArray(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : [];

export const hasMembers = (value: Json): boolean => entriesOf(value).length > 0;

/** How far the first block of this form is indented below its key. */
function indentOf(text: string, node: Node, form: Node["form"]): number | undefined {
  for (const { start, key, value } of node.isFlow ? [] : node.members) {
    if (key && value.form === form && !value.isFlow) return columnOf(text, value.start) - columnOf(text, start);
    const below = indentOf(text, value, form);
    if (below !== undefined) return below;
  }
  return undefined;
}

/** Writes new values in the manner of a document: its line ends, its indentation, and JSON if it is JSON. */
export class Style {
  readonly newline: string;
  readonly mappingIndent: number;
  private readonly listIndent: number;
  private readonly isJson: boolean;

  constructor(text: string, syntax: Syntax, root: Node) {
    this.newline = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
    this.mappingIndent = indentOf(text, root, "mapping") ?? 2;
    this.listIndent = indentOf(text, root, "list") ?? this.mappingIndent;
    this.isJson = syntax === "json";
  }

  lineAt(column: number): string {
    return this.newline + " ".repeat(column);
  }

  /** On one line. A string keeps the quotes of the text that it `replaces`. */
  inline(value: Json, replaces = ""): string {
    if (Array.isArray(value)) return `[${value.map((item) => this.inline(item)).join(", ")}]`;
    if (isObject(value))
      return `{${entriesOf(value)
        .map(([key, member]) => this.flowMember(key, member))
        .join(", ")}}`;
    if (typeof value !== "string" || this.isJson) return toJsonText(value);
    if (replaces.startsWith("'") && PRINTABLE.test(value)) return `'${value.replaceAll("'", "''")}'`;
    if (!replaces.startsWith('"') && PLAIN.test(value) && resolvePlain(value) === value) return value;
    return JSON.stringify(value).replace(
      UNPRINTABLE,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  }

  flowMember(step: PathStep, value: Json): string {
    return typeof step === "number" ? this.inline(value) : `${this.inline(step)}: ${this.inline(value)}`;
  }

  /** A member of a block, whose key or dash is at `column`. */
  member(step: PathStep, value: Json, column: number): string {
    return (typeof step === "number" ? "-" : `${this.inline(step)}:`) + this.after(step, value, column);
  }

  /** What follows the colon or the dash of that member. */
  after(step: PathStep, value: Json, column: number): string {
    if (!hasMembers(value)) return ` ${this.inline(value)}`;
    const isItem = typeof step === "number";
    const inner = column + (isItem ? 2 : Array.isArray(value) ? this.listIndent : this.mappingIndent);
    const members = entriesOf(value).map(([key, member]) => this.member(key, member, inner));
    return (isItem ? " " : this.lineAt(inner)) + members.join(this.lineAt(inner));
  }
}
