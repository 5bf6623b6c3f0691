import { CHOMPING_MODE, COLLECTION_STYLE, EVENT_ID, type Event, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import type { Span } from "../../primitives/diagnostic.ts";
import type { PathStep } from "../../primitives/field-path.ts";
import { isMergeKey, keyOf, scalarOf, spanOf } from "../builder.ts";

/** Where a value is written, from its first character to its last, without its anchor and its tag. */
export interface Node extends Span {
  /** The end of what stands before it: a colon, a dash, an anchor or a tag. */
  readonly lead: number;
  readonly form: "scalar" | "alias" | "mapping" | "list";
  /** It is written in brackets, or between those of a parent. */
  readonly isFlow: boolean;
  readonly members: readonly Member[];
  /** What an alias stands for. */
  readonly target?: Node | undefined;
}

/** An entry of a mapping or an item of a list. It starts at its key or its dash. */
export interface Member extends Span {
  /** Absent for `<<`. */
  readonly step: PathStep | undefined;
  readonly key: Span | undefined;
  readonly value: Node;
}

const BLANKS_AND_COMMENTS = /(?:[ \t\r\n]+|#[^\r\n]*)*/y;

export function skipTrivia(text: string, from: number): number {
  BLANKS_AND_COMMENTS.lastIndex = from;
  BLANKS_AND_COMMENTS.test(text);
  return BLANKS_AND_COMMENTS.lastIndex;
}

/** The parser says where values start. This follows the punctuation between them, to learn where each ends. */
class Surveyor {
  private readonly text: string;
  private readonly events: readonly Event[];
  private readonly anchors = new Map<string, Node>();
  private next = 1;
  private cursor = 0;

  constructor(text: string, events: readonly Event[]) {
    this.text = text;
    this.events = events;
  }

  node(inFlow: boolean): Node {
    const event = this.events[this.next++] as Extract<Event, { anchorStart: number }>;
    const anchor = this.text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      const [lead, target] = [this.cursor, this.anchors.get(anchor)];
      this.cursor = event.anchorEnd;
      return { ...spanOf(event), lead, form: "alias", isFlow: inFlow, members: [], target };
    }
    const lead = Math.max(this.cursor, event.anchorEnd, event.tagEnd);
    const node: Node =
      event.type === EVENT_ID.SCALAR
        ? { ...this.scalar(event, lead), lead, form: "scalar", isFlow: inFlow, members: [] }
        : this.collection(event, lead);
    this.cursor = node.end;
    if (anchor) this.anchors.set(anchor, node);
    return node;
  }

  private scalar(event: ScalarEvent, lead: number): Span {
    if (event.valueStart < 0) return { start: lead, end: lead };
    if (event.style < SCALAR_STYLE.LITERAL_BLOCK) return spanOf(event);
    const start = skipTrivia(this.text, lead);
    const written = this.text.slice(start, event.valueEnd);
    const kept = event.chomping === CHOMPING_MODE.KEEP ? written.replace(/\r?\n$/, "") : written.trimEnd();
    return { start, end: start + kept.length };
  }

  private collection({ type, start, style }: Extract<Event, { start: number }>, lead: number): Node {
    const [form, isFlow] = [type === EVENT_ID.MAPPING ? "mapping" : "list", style === COLLECTION_STYLE.FLOW] as const;
    // The pair in `[a: 1]` is a mapping with no brackets of its own.
    const hasBrackets = isFlow && "[{".includes(this.text.charAt(start));
    const members: Member[] = [];
    this.cursor = hasBrackets ? start + 1 : start;
    while (this.events[this.next]?.type !== EVENT_ID.POP) {
      if (isFlow) this.pass(",");
      members.push(form === "mapping" ? this.entry(isFlow) : this.item(members.length, isFlow));
    }
    this.next++;
    if (hasBrackets) for (const mark of [",", form === "mapping" ? "}" : "]"]) this.pass(mark);
    return { start, end: this.cursor, lead, form, isFlow, members };
  }

  private item(step: number, isFlow: boolean): Member {
    const start = skipTrivia(this.text, this.cursor);
    this.cursor = isFlow ? start : start + 1;
    const value = this.node(isFlow);
    return { start, end: value.end, step, key: undefined, value };
  }

  private entry(isFlow: boolean): Member {
    const [start, event] = [skipTrivia(this.text, this.cursor), this.events[this.next]];
    const key = this.node(isFlow);
    const isNamed = event?.type === EVENT_ID.SCALAR && !isMergeKey(this.text, key);
    const step = isNamed ? keyOf(scalarOf(this.text, event), this.text, key) : undefined;
    this.pass(":");
    const value = this.node(isFlow);
    return { start, end: value.end, step, key, value };
  }

  private pass(mark: string): void {
    const at = skipTrivia(this.text, this.cursor);
    if (this.text[at] === mark) this.cursor = at + 1;
  }
}

/** The layout of a valid document that is not empty. */
export const layoutOf = (text: string, events: readonly Event[]): Node => new Surveyor(text, events).node(false);
