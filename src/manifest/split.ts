import { quote } from "../formats/wording.ts";
import { UnreadableError } from "./remark.ts";
import type { Span } from "./source.ts";

export type Syntax = "json" | "yaml";

export interface Body extends Span {
  readonly syntax: Syntax;
}

/** One document's text, or the reason that kubectl could not cut it out. */
export type Piece = Body | UnreadableError;

/** Where the JSON value that opens at `start` closes, judged by its brackets alone. */
function closingOffset(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let offset = start; offset < text.length; offset++) {
    const char = text[offset];
    if (inString) {
      if (char === "\\") offset++;
      else if (char === '"') inString = false;
    } else if (char === '"') inString = true;
    else if (char === "{" || char === "[") depth++;
    else if ((char === "}" || char === "]") && --depth === 0) return offset + 1;
  }
  return text.length;
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function skipBlanks(text: string, start: number): number {
  const blanks = /[ \t\r\n]*/y;
  blanks.lastIndex = start;
  blanks.test(text);
  return blanks.lastIndex;
}

/** kubectl cuts at every line that starts with `---` before it parses anything. */
function* splitYaml(text: string, from: number): Generator<Piece> {
  let start = from;
  for (let at = text.indexOf("---", from); at >= 0; at = text.indexOf("---", Math.max(start, at + 3))) {
    if (at > 0 && text[at - 1] !== "\n") continue;
    yield { start, end: at, syntax: "yaml" };
    start = text.indexOf("\n", at) + 1 || text.length;
    const rest = text.slice(at + 3, start).trim();
    if (rest !== "" && !rest.startsWith("#")) {
      const message = `kubectl refuses ${quote(rest)} after the document separator.`;
      yield new UnreadableError(message, at + 3, "Put --- on a line of its own.");
    }
  }
  yield { start, end: text.length, syntax: "yaml" };
}

/** Cuts a file into documents. Like kubectl, it turns to YAML when the first or second value is not JSON. */
export function* splitDocuments(text: string): Generator<Piece> {
  let start = skipBlanks(text, 0);
  if (text[start] !== "{") return yield* splitYaml(text, 0);
  for (let values = 0; start < text.length; values++) {
    const end = closingOffset(text, start);
    if (isJson(text.slice(start, end))) {
      yield { start, end, syntax: "json" };
    } else if (values < 2) {
      return yield* splitYaml(text, start);
    } else {
      const fix = "Correct the JSON, or put --- between all the documents.";
      yield new UnreadableError("This is not valid JSON, and after two JSON values kubectl reads no YAML.", start, fix);
    }
    start = skipBlanks(text, end);
  }
}
