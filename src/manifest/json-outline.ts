import type { PathStep } from "../primitives/field-path.ts";
import { endOfString, scanJson, skipBlanks } from "./json-scan.ts";
import { Outline, type Place } from "./outline.ts";

/** A node is the offset of a value, and a member that of its key if it has one. */
export class JsonOutline extends Outline {
  protected readonly root = 0;
  private readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  protected membersOf(node: number): Map<PathStep, number> {
    const { text } = this;
    const members = new Map<PathStep, number>();
    if (!this.isCollection(node)) return members;
    for (let at = skipBlanks(text, node + 1); text[at] !== "}" && text[at] !== "]"; ) {
      const step = text[node] === "[" ? members.size : JSON.parse(text.slice(at, endOfString(text, at)));
      members.set(step, at);
      at = skipBlanks(text, this.endOf(this.nodeOf(at, step)));
      if (text[at] === ",") at = skipBlanks(text, at + 1);
    }
    return members;
  }

  protected nodeOf(member: number, step: PathStep): number {
    const { text } = this;
    return typeof step === "number" ? member : skipBlanks(text, text.indexOf(":", endOfString(text, member)) + 1);
  }

  protected placeOf(member: number, step: PathStep): Place {
    const start = this.nodeOf(member, step);
    const inline = !this.isCollection(start);
    const key = typeof step === "number" ? undefined : { start: member, end: endOfString(this.text, member) };
    return { key, value: { start, end: inline ? this.endOf(start) : start + 1 }, inline };
  }

  private isCollection(node: number): boolean {
    return this.text[node] === "{" || this.text[node] === "[";
  }

  private endOf(node: number): number {
    if (this.text[node] === '"') return endOfString(this.text, node);
    if (this.isCollection(node)) return scanJson(this.text, node).end ?? this.text.length;
    const word = /[-+.\w]+/y;
    word.lastIndex = node;
    word.test(this.text);
    return word.lastIndex;
  }
}
