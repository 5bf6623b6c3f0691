import { utf8 } from "../primitives/text.ts";
import { CompileError } from "./errors.ts";
import { bytes, double, type Value } from "./values.ts";

export type Token = { readonly offset: number; readonly text: string } & (
  | { readonly type: "symbol" | "name" | "end" }
  /** An integer's range depends on a minus sign before it, so the parser makes its value. */
  | { readonly type: "int" | "uint"; readonly magnitude: bigint }
  | { readonly type: "constant"; readonly value: Value }
);

const BLANKS = /(?:[ \t\n\f\r]+|\/\/[^\n]*)*/y;
const STRING_OPENING = /([bB]?[rR]?|[rR][bB])("""|'''|"|')/y;
const DOUBLE = /\d*\.\d+(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+/y;
const INTEGER = /(0[xX][\da-fA-F]+|\d+)([uU]?)/y;
const NAME = /[A-Za-z_]\w*/y;
const SYMBOL = /&&|\|\||[<>=!]=|[-+*/%<>!?:.,()[\]{}]/y;
const ESCAPE = /\\(?:([abfnrtv\\?"'`])|([0-3][0-7]{2})|[xX]([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8}))/y;

const CONTROL_ESCAPES: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};
const KEYWORD_CONSTANTS = new Map<string, Value>([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const HINTS: Readonly<Record<string, string>> = {
  "=": " Compare with ==.",
  "&": " Did you mean &&?",
  "|": " Did you mean ||?",
};

function matchAt(pattern: RegExp, source: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(source);
}

/** What an escape stands for: text, or in a bytes literal one byte. */
function readEscape(source: string, offset: number, inBytes: boolean): [content: string | number, length: number] {
  const match = matchAt(ESCAPE, source, offset);
  if (!match) throw new CompileError("Unknown escape. Double the backslash, or use a raw string: r'...'.", offset);
  const [text, simple, octal, hex, short, long] = match;
  if (simple) return [CONTROL_ESCAPES[simple] ?? simple, text.length];
  const code = octal ? Number.parseInt(octal, 8) : Number.parseInt(hex ?? short ?? long ?? "", 16);
  const isUnicode = octal === undefined && hex === undefined;
  if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000) || (inBytes && isUnicode)) {
    throw new CompileError(`${text} is not a valid escape here.`, offset);
  }
  return [inBytes ? code : String.fromCodePoint(code), text.length];
}

function readString(source: string, start: number, [opening, prefix = "", quote = ""]: RegExpExecArray): Token {
  const [isRaw, isBytes] = [/r/i.test(prefix), /b/i.test(prefix)];
  const parts: (string | number)[] = [];
  let offset = start + opening.length;
  let runStart = offset;
  const endRun = (): number => parts.push(source.slice(runStart, offset).replace(/\r\n?/g, "\n"));
  while (!source.startsWith(quote, offset)) {
    const char = source[offset];
    if (char === undefined || (quote.length === 1 && (char === "\n" || char === "\r"))) {
      throw new CompileError("The string is not closed.", start);
    }
    if (char === "\\" && !isRaw) {
      const [content, length] = readEscape(source, offset, isBytes);
      endRun();
      parts.push(content);
      offset += length;
      runStart = offset;
    } else {
      offset++;
    }
  }
  endRun();
  const value = isBytes
    ? bytes(Uint8Array.from(parts.flatMap((part) => (typeof part === "number" ? part : [...utf8(part)]))))
    : parts.join("");
  return { type: "constant", value, offset: start, text: source.slice(start, offset + quote.length) };
}

function readToken(source: string, offset: number): Token {
  if (offset >= source.length) return { type: "end", text: "", offset };
  let match = matchAt(STRING_OPENING, source, offset);
  if (match) return readString(source, offset, match);
  match = matchAt(NAME, source, offset);
  if (match) {
    const [text] = match;
    const value = KEYWORD_CONSTANTS.get(text);
    if (value !== undefined) return { type: "constant", value, text, offset };
    return { type: text === "in" ? "symbol" : "name", text, offset };
  }
  match = matchAt(DOUBLE, source, offset);
  if (match) {
    if (!Number.isFinite(Number(match[0]))) throw new CompileError("The number is too large.", offset);
    return { type: "constant", value: double(Number(match[0])), text: match[0], offset };
  }
  match = matchAt(INTEGER, source, offset);
  if (match) return { type: match[2] ? "uint" : "int", magnitude: BigInt(match[1] ?? ""), text: match[0], offset };
  match = matchAt(SYMBOL, source, offset);
  if (match) return { type: "symbol", text: match[0], offset };
  const char = String.fromCodePoint(source.codePointAt(offset) ?? 0);
  throw new CompileError(`Unexpected ${JSON.stringify(char)}.${HINTS[char] ?? ""}`, offset);
}

/** The first token at or after an offset. */
export function nextToken(source: string, offset: number): Token {
  return readToken(source, offset + (matchAt(BLANKS, source, offset)?.[0].length ?? 0));
}
