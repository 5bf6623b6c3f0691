import { LimitError } from "../primitives/errors.ts";
import { childAt } from "../primitives/field-path.ts";
import type { Json, JsonObject } from "../primitives/json.ts";
import { ValueBuilder } from "./builder.ts";
import { readEvents } from "./events.ts";
import { resolvePlain } from "./scalar.ts";
import { UnreadableError } from "./unreadable.ts";

/** Tabs, control characters, surrogates, a bare CR, and whatever else may be taken for a line break or a loss. */
const UNUSUAL = /[^\n\r -~\u00a1-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffc]|\r(?!\n)/;
/** Indentation, a dash, a key, and then either one bare word or anything else. */
const LINE = /( *)(- +)?(?:([A-Za-z_][\w./-]{0,320}):(?: +|(?![^\r\n])))?(?:([\w/][!-~]*)(?<!:)|(.*))(?:\r?\n|$)/y;
const COMMENT = / +(?:#.*)?$/y;
const QUOTED = /^(?:'([^']*)'|"([^"\\]*)"|(\{\}|\[\]|\[(?:"[^"\\]*", ?){0,32}"[^"\\]*"\]))/;
const NOT_PLAIN = /^(?:[?:,[\]{}#&*!|>'"%@`]|-(?: |$))|:(?: |$)/;
const NO_TEXT = /^[[{&*!]/;
const FILLED_LINE = /^( *)[^ \r\n]/gm;
const DEEPEST = 64;
const END = -1;
const EVENTS_OF_ONE_PAIR = 6;

/** A document that was read with no loss. */
export interface Plain {
  readonly value: Json;
  readonly start: number;
  /** How many it holds. */
  readonly values: number;
}

/** A value that takes the rest of its line, but for a comment. */
function valueIn(rest: string): Json | undefined {
  const quoted = QUOTED.exec(rest);
  if (quoted) {
    COMMENT.lastIndex = quoted[0].length;
    if (quoted[0].length < rest.length && !COMMENT.test(rest)) return undefined;
    return quoted[1] ?? quoted[2] ?? JSON.parse(quoted[0]);
  }
  const comment = rest.indexOf(" #");
  let end = comment < 0 ? rest.length : comment;
  while (rest[end - 1] === " ") end--;
  const text = rest.slice(0, end);
  const value = NOT_PLAIN.test(text) ? undefined : resolvePlain(text);
  return typeof value === "number" && !Number.isFinite(value) ? undefined : value;
}

/** The text that the general parser finds in a mapping of the one key `k`. */
function textIn(fragment: string): string | undefined {
  try {
    const value = childAt(new ValueBuilder(fragment, readEvents(fragment, "yaml", EVENTS_OF_ONE_PAIR)).build(), "k");
    return typeof value === "string" ? value : undefined;
  } catch (error) {
    if (error instanceof UnreadableError || error instanceof LimitError) return undefined;
    throw error;
  }
}

/** Each method gives nothing when it meets what it does not know. The fields describe the line that comes next. */
class Reader {
  /** The offset of the line's first character that is no blank. */
  start = 0;
  column = 0;
  values = 1;
  private readonly mostValues: number;
  private readonly text: string;
  private next = 0;
  /** The width of the dash and the blanks after it. */
  private dash = 0;
  private key: string | undefined;
  private word: string | undefined;
  private rest = "";

  constructor(text: string, mostValues: number) {
    this.text = text;
    this.mostValues = mostValues;
    this.advance();
  }

  mapping(depth: number): JsonObject | undefined {
    const { column } = this;
    const object: JsonObject = {};
    while (this.column === column && this.dash === 0) {
      const { key } = this;
      // A key that is already there is written twice, or is one such as `__proto__`.
      if (key === undefined || object[key] !== undefined || resolvePlain(key) !== key) return undefined;
      const value = this.hasValue ? this.scalar(column) : this.below(column, depth + 1);
      if (value === undefined || ++this.values > this.mostValues) return undefined;
      object[key] = value;
    }
    return object;
  }

  private get hasValue(): boolean {
    return this.word !== undefined || (this.rest !== "" && this.rest[0] !== "#");
  }

  private below(column: number, depth: number): Json | undefined {
    this.advance();
    if (depth > DEEPEST) return undefined;
    if (this.dash > 0 && this.column >= column) return this.list(depth);
    return this.column > column ? this.mapping(depth) : null;
  }

  private list(depth: number): Json[] | undefined {
    const { column } = this;
    const items: Json[] = [];
    while (this.column === column && this.dash > 0) {
      this.column += this.dash;
      this.dash = 0;
      const item = this.key !== undefined ? this.mapping(depth + 1) : this.hasValue ? this.scalar(column) : undefined;
      if (item === undefined || ++this.values > this.mostValues) return undefined;
      items.push(item);
    }
    return items;
  }

  /** `owner` is the column of its key or its dash. */
  private scalar(owner: number): Json | undefined {
    const { word, rest, next } = this;
    const value = word === undefined ? valueIn(rest) : resolvePlain(word);
    if (Array.isArray(value)) this.values += value.length;
    this.advance();
    return value !== undefined && this.column <= owner ? value : this.longText(word ?? rest, next, owner);
  }

  /** Text with escapes or on several lines goes to the general parser alone, so that one script slows no whole file. */
  private longText(head: string, secondLine: number, owner: number): string | undefined {
    if (NO_TEXT.test(head)) return undefined;
    FILLED_LINE.lastIndex = secondLine;
    let line = FILLED_LINE.exec(this.text);
    while (line && (line[1]?.length ?? 0) > owner) line = FILLED_LINE.exec(this.text);
    const end = line?.index ?? this.text.length;
    this.next = end;
    this.advance();
    return textIn(`${" ".repeat(owner)}k: ${head}\n${this.text.slice(secondLine, end)}`);
  }

  private advance(): void {
    while (this.next < this.text.length) {
      LINE.lastIndex = this.next;
      const line = LINE.exec(this.text) as RegExpExecArray;
      this.column = line[1]?.length ?? 0;
      this.start = this.next + this.column;
      this.next = LINE.lastIndex;
      this.dash = line[2]?.length ?? 0;
      this.key = line[3];
      this.word = line[4];
      this.rest = line[5] ?? "";
      if (this.dash > 0 || this.key !== undefined || this.hasValue) return;
    }
    this.column = END;
  }
}

/**
 * Reads the YAML that most manifests are, several times faster than the general parser: block mappings and lists of
 * scalars. Gives nothing for any other text, valid or not.
 */
export function readPlainBlock(text: string, mostValues = Infinity): Plain | undefined {
  if (UNUSUAL.test(text)) return undefined;
  const reader = new Reader(text, mostValues);
  const { start, column } = reader;
  const value = column === END ? undefined : reader.mapping(1);
  return value && reader.column === END ? { value, start, values: reader.values } : undefined;
}
