import { EVENT_ID, type Event, getScalarValue, type MappingEvent, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import type { Diagnostic, Span } from "../primitives/diagnostic.ts";
import type { PathStep } from "../primitives/field-path.ts";
import { isObject, type Json, type JsonObject, setOwn } from "../primitives/json.ts";
import { LIMITS } from "../primitives/limits.ts";
import { quote } from "../primitives/wording.ts";
import { TEMPLATE_FIX } from "./events.ts";
import { keyText, resolvePlain, resolveTagged } from "./scalar.ts";
import { tooDeep, UnreadableError } from "./unreadable.ts";

interface Anchored {
  readonly value: Json;
  readonly nodes: number;
  readonly characters: number;
  readonly height: number;
}

/** The share of a document's nodes that kubectl lets aliases produce. */
function allowedAliasShare(nodes: number): number {
  return 0.99 - 0.89 * Math.min(1, Math.max(0, (nodes - 400_000) / 3_600_000));
}

/** Where a node is written; for a list or mapping, its first character. An empty one starts before the text. */
export function spanOf(event: Event | undefined): Span {
  if (event?.type === EVENT_ID.ALIAS) return { start: event.anchorStart - 1, end: event.anchorEnd };
  if (event?.type !== EVENT_ID.SCALAR) {
    const start = event && "start" in event ? event.start : 0;
    return { start, end: start + 1 };
  }
  const quotes = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED ? 1 : 0;
  return { start: event.valueStart - quotes, end: event.valueEnd + quotes };
}

export const isMergeKey = (text: string, { start, end }: Span): boolean =>
  end - start === 2 && text.startsWith("<<", start);

export function scalarOf(text: string, event: ScalarEvent): Json {
  const written = getScalarValue(text, event);
  let value: Json = written;
  if (event.tagStart >= 0) {
    value = resolveTagged(written, text.slice(event.tagStart, event.tagEnd), event.tagStart);
  } else if (event.style === SCALAR_STYLE.PLAIN) {
    value = resolvePlain(written);
  }
  if (typeof value === "number" && !Number.isFinite(value)) {
    throw new UnreadableError(`JSON cannot hold the number ${written}.`, event.valueStart, "Quote it if it is text.");
  }
  return value;
}

export function keyOf(key: Json, text: string, span: Span): string {
  if (typeof key === "string") return key;
  if (typeof key !== "object") return keyText(key, text.slice(span.start, span.end));
  if (key === null) throw new UnreadableError("A key cannot be null.", span.start, "Quote the key.");
  const fix = isObject(key) ? TEMPLATE_FIX : "Quote the key.";
  throw new UnreadableError("A key cannot be a list or a mapping.", span.start, fix);
}

/** Turns one document's events into the value that kubectl would send. */
export class ValueBuilder {
  readonly losses: Diagnostic[] = [];
  private readonly text: string;
  private readonly events: readonly Event[];
  /** An anchor maps to nothing while its own value is being read. */
  private readonly anchors = new Map<string, Anchored | undefined>();
  private readonly path: PathStep[] = [];
  private next = 1;
  private nodes = 0;
  private aliasedNodes = 0;
  private keys = 0;
  private characters = 0;
  private aliasedCharacters = 0;
  private deepest = 0;

  constructor(text: string, events: readonly Event[]) {
    this.text = text;
    this.events = events;
  }

  build(): Json {
    return this.events.length === 0 ? null : this.node();
  }

  /** How many values have been built. What an alias repeats counts again, and its text too. */
  get values(): number {
    return this.nodes - this.keys + Math.floor(this.aliasedCharacters / 16);
  }

  private node(): Json {
    const event = this.events[this.next++];
    this.nodes++;
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return null;
    if (event.type === EVENT_ID.ALIAS) return this.alias(event.anchorStart, event.anchorEnd);
    if (event.anchorStart < 0) return this.content(event);

    const name = this.text.slice(event.anchorStart, event.anchorEnd);
    const [nodesBefore, charactersBefore, deepestBefore] = [this.nodes, this.characters, this.deepest];
    this.anchors.set(name, undefined);
    this.deepest = this.path.length;
    const value = this.content(event);
    this.anchors.set(name, {
      value,
      nodes: this.nodes - nodesBefore + 1,
      characters: this.characters - charactersBefore,
      height: this.deepest - this.path.length,
    });
    this.deepest = Math.max(this.deepest, deepestBefore);
    return value;
  }

  private content(event: Extract<Event, { tagStart: number }>): Json {
    if (event.type === EVENT_ID.SCALAR) {
      this.characters += event.valueEnd - event.valueStart;
      return scalarOf(this.text, event);
    }
    this.reach(this.path.length + 1, event.start);
    return event.type === EVENT_ID.MAPPING ? this.mapping(event) : this.sequence();
  }

  private reach(depth: number, offset: number): void {
    if (depth > LIMITS.nesting) throw tooDeep(offset);
    if (depth > this.deepest) this.deepest = depth;
  }

  private alias(start: number, end: number): Json {
    const name = this.text.slice(start, end);
    const anchored = this.anchors.get(name);
    if (!anchored) {
      const problem = this.anchors.has(name) ? "is inside its own anchor" : "has no anchor before it in this document";
      throw new UnreadableError(`The alias ${quote(`*${name}`)} ${problem}.`, start - 1, "Quote it if it is text.");
    }
    this.reach(this.path.length + anchored.height, start - 1);
    this.nodes += anchored.nodes;
    this.aliasedNodes += anchored.nodes;
    this.characters += anchored.characters;
    this.aliasedCharacters += anchored.characters;
    const isMostlyAliases = this.nodes > 1000 && this.aliasedNodes / this.nodes > allowedAliasShare(this.nodes);
    if (isMostlyAliases || this.aliasedCharacters > LIMITS.bodyBytes) {
      throw new UnreadableError("Aliases expand this document too far.", start - 1, "Nest fewer aliases.");
    }
    return anchored.value;
  }

  private atEnd(): boolean {
    if (this.events[this.next]?.type !== EVENT_ID.POP) return false;
    this.next++;
    return true;
  }

  private member(step: PathStep): Json {
    this.path.push(step);
    const value = this.node();
    this.path.pop();
    return value;
  }

  private sequence(): Json[] {
    const list: Json[] = [];
    while (!this.atEnd()) list.push(this.member(list.length));
    return list;
  }

  private mapping({ start }: MappingEvent): JsonObject {
    const object: JsonObject = {};
    let mergedKeys: Set<string> | undefined;
    while (!this.atEnd()) {
      const written = spanOf(this.events[this.next]);
      const span = written.start < 0 ? { start, end: start } : written;
      if (isMergeKey(this.text, span)) {
        this.next++;
        mergedKeys ??= new Set();
        this.merge(object, mergedKeys, span);
        continue;
      }
      const key = keyOf(this.node(), this.text, span);
      this.keys++;
      if (Object.hasOwn(object, key) && !mergedKeys?.delete(key)) {
        const message = `The key ${quote(key)} is written twice, and kubectl keeps only this last one.`;
        this.lose(key, span, message, "Merge the two, or put --- between them if they belong to different objects.");
      }
      setOwn(object, key, this.member(key));
    }
    return object;
  }

  /** Against the YAML standard, kubectl lets `<<` override the keys written before it. */
  private merge(object: JsonObject, mergedKeys: Set<string>, span: Span): void {
    const merged = this.node();
    for (const source of Array.isArray(merged) ? merged.toReversed() : [merged]) {
      if (!isObject(source)) {
        throw new UnreadableError("<< can only merge mappings.", span.start, "Give it an alias of a mapping.");
      }
      for (const [key, value] of Object.entries(source)) {
        if (Object.hasOwn(object, key) && !mergedKeys.has(key)) {
          const message = `<< also sets ${quote(key)}, and kubectl lets it replace the value written above.`;
          this.lose(key, span, message, "Move << above the keys that should override it.");
        }
        setOwn(object, key, value);
        mergedKeys.add(key);
      }
    }
  }

  private lose(key: string, span: Span, message: string, fix: string): void {
    if (this.losses.length >= LIMITS.findingsPerObject) return;
    this.losses.push({
      rule: "kubernetes/duplicate-key",
      action: "warn",
      path: [...this.path, key],
      message,
      fix,
      span,
    });
  }
}
