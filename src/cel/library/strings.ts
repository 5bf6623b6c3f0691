import { codePointLength, isNarrow, trimSpace } from "../../primitives/text.ts";
import { spend, spendOnText } from "../budget.ts";
import { fail } from "../errors.ts";
import { type Int, kindOf, type List, type Value } from "../values.ts";
import type { Declaration } from "./declare.ts";
import { formatValues, quoteText } from "./printf.ts";

/** Charges for reading the receiver once. */
function scanning<Rest extends unknown[]>(run: (text: string, ...rest: Rest) => Value): typeof run {
  return (text, ...rest) => {
    spendOnText(text.length);
    return run(text, ...rest);
  };
}

/** CEL counts code points; JavaScript counts UTF-16 units. */
function slice(text: string, start: number, end?: number): string {
  return isNarrow(text) ? text.slice(start, end) : [...text].slice(start, end).join("");
}

function checkedIndex(text: string, index: Int): number {
  return index >= 0 && index <= codePointLength(text) ? Number(index) : fail(`index out of range: ${index}`);
}

function startsWith(text: string, prefix: string): boolean {
  spendOnText(prefix.length);
  return text.startsWith(prefix);
}

function endsWith(text: string, suffix: string): boolean {
  spendOnText(suffix.length);
  return text.endsWith(suffix);
}

function substring(text: string, start: Int, end: Int = codePointLength(text)): string {
  if (start > end) fail(`invalid substring range. start: ${start}, end: ${end}`);
  return slice(text, checkedIndex(text, start), checkedIndex(text, end));
}

function search(text: string, part: string, from: Int, method: "indexOf" | "lastIndexOf"): Int {
  if (part === "") return from;
  if (from < 0) fail(`index out of range: ${from}`);
  if (from >= codePointLength(text)) return -1;
  const found = text[method](part, slice(text, 0, Number(from)).length);
  return found < 0 ? -1 : codePointLength(text.slice(0, found));
}

function lastIndexOf(text: string, part: string): Int {
  const length = codePointLength(text);
  if (part === "") return length;
  return length === 0 ? -1 : search(text, part, length - 1, "lastIndexOf");
}

/** At most `limit` parts, the last holding the rest. A negative limit is none. */
function limitParts(parts: string[], separator: string, limit: number): string[] {
  if (limit < 0 || parts.length <= limit) return parts;
  return limit === 0 ? [] : [...parts.slice(0, limit - 1), parts.slice(limit - 1).join(separator)];
}

function split(text: string, separator: string, limit: Int = -1): string[] {
  return limitParts(separator === "" ? [...text] : text.split(separator), separator, Number(limit));
}

export function replace(text: string, old: string, replacement: string, limit: Int = -1): string {
  const gaps = old === "" ? ["", ...text, ""] : text.split(old);
  const parts = limitParts(gaps, old, limit < 0 ? -1 : Number(limit) + 1);
  spendOnText(parts.length * (1 + replacement.length));
  return parts.join(replacement);
}

function join(list: List, separator = ""): string {
  for (const item of list) {
    if (typeof item !== "string") fail(`join: expected strings, but got ${kindOf(item)}`);
    spend((1 + item.length + separator.length) / 10);
  }
  return list.join(separator);
}

export const strings: readonly Declaration[] = [
  ["<string>.contains(string): bool", scanning((text, part: string) => text.includes(part))],
  ["<string>.startsWith(string): bool", startsWith],
  ["<string>.endsWith(string): bool", endsWith],
  [
    "<string>.charAt(int): string",
    scanning((text, index: Int) => slice(text, checkedIndex(text, index), Number(index) + 1)),
  ],
  ["<string>.indexOf(string): int", scanning((text, part: string) => search(text, part, 0, "indexOf"))],
  ["<string>.indexOf(string, int): int", scanning((text, part: string, at: Int) => search(text, part, at, "indexOf"))],
  ["<string>.lastIndexOf(string): int", scanning(lastIndexOf)],
  [
    "<string>.lastIndexOf(string, int): int",
    scanning((text, part: string, at: Int) => search(text, part, at, "lastIndexOf")),
  ],
  ["<string>.lowerAscii(): string", scanning((text) => text.replace(/[A-Z]+/g, (run) => run.toLowerCase()))],
  ["<string>.upperAscii(): string", scanning((text) => text.replace(/[a-z]+/g, (run) => run.toUpperCase()))],
  ["<string>.replace(string, string): string", scanning(replace)],
  ["<string>.replace(string, string, int): string", scanning(replace)],
  ["<string>.split(string): list<string>", scanning(split)],
  ["<string>.split(string, int): list<string>", scanning(split)],
  ["<string>.substring(int): string", scanning(substring)],
  ["<string>.substring(int, int): string", scanning(substring)],
  ["<string>.trim(): string", scanning(trimSpace)],
  ["<list<string>>.join(): string", join],
  ["<list<string>>.join(string): string", join],
  ["<string>.format(list<dyn>): string", scanning(formatValues)],
  ["strings.quote(string): string", scanning(quoteText)],
];
