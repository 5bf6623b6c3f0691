import type { Span } from "../../primitives/diagnostic.ts";
import type { FieldPath, PathStep } from "../../primitives/field-path.ts";
import type { Json } from "../../primitives/json.ts";
import { type Member, type Node, skipTrivia } from "./layout.ts";
import { columnOf, hasMembers, lineEnd, lineStart, type Style } from "./style.ts";

/** Text to put in place of a span. */
export interface Splice extends Span {
  readonly text: string;
}

/** The splices must not overlap. Of two at one offset, the earlier in the list comes first. */
export function spliced(text: string, splices: readonly Splice[]): string {
  let [result, cursor] = ["", 0];
  for (const splice of splices.toSorted((left, right) => left.start - right.start)) {
    result += text.slice(cursor, splice.start) + splice.text;
    cursor = splice.end;
  }
  return result + text.slice(cursor);
}

/** A value with the parents that a path names around it. */
export const nested = (path: FieldPath, value: Json): Json =>
  path.reduceRight<Json>((inner, step) => (typeof step === "number" ? [inner] : { [step]: inner }), value);

/** A value to write. If it is written in a block already, that text is taken, with its comments. */
export interface Content {
  readonly value: Json;
  readonly written?: Member | undefined;
}

/** The least changes to a document's text that replace, add or remove one member. */
export class Splicer {
  private readonly text: string;
  private readonly style: Style;

  constructor(text: string, style: Style) {
    this.text = text;
    this.style = style;
  }

  replace({ start, step = "", value: old }: Member, parent: Node, value: Json): Splice {
    const { text, style } = this;
    const isBlock = old.members.length > 0 && !old.isFlow;
    const isEmpty = old.start === old.end;
    const staysInline = parent.isFlow || !hasMembers(value) || (old.isFlow && old.members.length > 0);
    if (staysInline && !isBlock) {
      const inline = style.inline(value, text.slice(old.start, old.end));
      return { start: old.start, end: old.end, text: isEmpty ? ` ${inline}` : inline };
    }
    // A comment on the line of the key stays there.
    const [firstEnd, end] = [lineEnd(text, old.lead), lineEnd(text, old.end)];
    const comment =
      firstEnd < old.start ? text.slice(old.lead, firstEnd) : firstEnd === end ? text.slice(old.end, end) : "";
    if (staysInline) return { start: old.lead, end, text: ` ${style.inline(value)}${comment}` };
    const column = columnOf(text, start);
    const block = style.after(step, value, column);
    const needsLine = typeof step === "number" && (comment !== "" || old.lead > start + 1);
    return { start: old.lead, end, text: comment + (needsLine ? style.lineAt(column + 1) : "") + block };
  }

  /** After the last member. */
  add(parent: Node, path: FieldPath, content: Content): Splice {
    const { text, style } = this;
    const last = parent.members.at(-1);
    if (last && !parent.isFlow) {
      const [end, column] = [lineEnd(text, last.end), columnOf(text, last.start)];
      return { start: end, end, text: style.lineAt(column) + this.blockMember(path, content, column) };
    }
    const member = this.flowMember(path, content);
    if (!last) return { start: parent.start + 1, end: parent.start + 1, text: member };
    const before = text.slice(lineStart(text, last.start), last.start);
    const gap = before.trim() === "" ? style.newline + before : " ";
    return { start: last.end, end: last.end, text: `,${gap}${member}` };
  }

  /** Puts a member under another name, or below new parents, where it stands. */
  rename(member: Member, parent: Node, path: FieldPath, content: Content): Splice {
    const { text, style } = this;
    const { start, end, key } = member;
    if (key && path.length === 1)
      return { start: key.start, end: key.end, text: style.inline(path[0] ?? "", text.slice(key.start, key.end)) };
    if (parent.isFlow) return { start, end, text: this.flowMember(path, content) };
    return { start, end: lineEnd(text, end), text: this.blockMember(path, content, columnOf(text, start)) };
  }

  remove(member: Member, parent: Node): Splice {
    const { text } = this;
    const index = parent.members.indexOf(member);
    const [previous, next] = [parent.members[index - 1], parent.members[index + 1]];
    // With nothing in it, a block would be read as null.
    if (!previous && !next) {
      const empty = parent.form === "list" ? "[]" : "{}";
      const keepsPlace = parent.isFlow || text.slice(parent.lead, parent.start).includes("#");
      if (!keepsPlace) return { start: parent.lead, end: lineEnd(text, parent.end), text: ` ${empty}` };
      return { start: parent.start, end: parent.end, text: parent.isFlow ? empty : ` ${empty}` };
    }
    if (parent.isFlow) {
      if (!next) return { start: this.commaAfter(previous as Member), end: member.end, text: "" };
      return { start: member.start, end: this.skipBlanks(this.commaAfter(member) + 1), text: "" };
    }
    const [start, end] = [lineStart(text, member.start), lineEnd(text, member.end)];
    // The first entry of an item shares its line with the dash.
    if (text.slice(start, member.start).trim() !== "")
      return { start: member.start, end: this.skipBlanks(end), text: "" };
    const [before, after] = [text.startsWith("\r\n", start - 2) ? 2 : 1, text.startsWith("\r\n", end) ? 2 : 1];
    return previous ? { start: start - before, end, text: "" } : { start, end: end + after, text: "" };
  }

  private commaAfter({ end }: Member): number {
    return skipTrivia(this.text, end);
  }

  private skipBlanks(from: number): number {
    let at = from;
    while (at < this.text.length && " \t\r\n".includes(this.text.charAt(at))) at++;
    return at;
  }

  private flowMember([step = "", ...rest]: FieldPath, { value }: Content): string {
    return this.style.flowMember(step, nested(rest, value));
  }

  private blockMember([step = "", ...rest]: FieldPath, content: Content, column: number): string {
    const { text, style } = this;
    const { value, written } = content;
    const isKey = (each: PathStep): boolean => typeof each === "string";
    if (!written?.key || ![step, ...rest].every(isKey)) return style.member(step, nested(rest, value), column);
    if (rest.length > 0) {
      const inner = column + style.mappingIndent;
      return `${style.inline(step)}:${style.lineAt(inner)}${this.blockMember(rest, content, inner)}`;
    }
    const indent = new RegExp(`(?<=[\r\n]) {0,${columnOf(text, written.start)}}(?=[^\r\n])`, "g");
    return (
      style.inline(step) + text.slice(written.key.end, lineEnd(text, written.end)).replace(indent, " ".repeat(column))
    );
  }
}
