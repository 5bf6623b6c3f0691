import type { Diagnostic } from "../primitives/diagnostic.ts";
import { guess, type Mend } from "../primitives/edit.ts";
import type { FieldPath } from "../primitives/field-path.ts";
import { isInteger, isObject, type Json } from "../primitives/json.ts";
import { didYouMean, nearest } from "../primitives/suggestion.ts";
import { quote } from "../primitives/wording.ts";
import { derived } from "./codes.ts";

export function describeType(value: Json): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "a list";
  if (isObject(value)) return "a mapping";
  if (typeof value === "string") return "a string";
  return typeof value === "boolean" ? "a boolean" : isInteger(value) ? "an integer" : "a number";
}

function typeFix(value: Json, expected: string): string {
  if (expected.includes("string") && typeof value !== "object") return "Put the value in quotes.";
  const quotesHideIt = expected === "a boolean" ? /^(true|false)$/i : /^-?\d+(\.\d+)?$/;
  if (typeof value === "string" && /boolean|integer|number/.test(expected) && quotesHideIt.test(value)) {
    return "Remove the quotes.";
  }
  if (expected === "a list") return 'Start each item on its own line with "- ".';
  if (expected === "a mapping" && Array.isArray(value)) return 'Write "key: value" lines, without dashes.';
  return `Write ${expected} here.`;
}

function typeMend(path: FieldPath, value: Json, expected: string): Mend | undefined {
  if (expected === "a string" && typeof value !== "object") return { safe: true, edits: [{ op: "quote", path }] };
  if (typeof value !== "string") return undefined;
  const isHidden = /^(true|false)$/i.test(value)
    ? expected === "a boolean"
    : /^(0|-?[1-9]\d{0,14})$/.test(value) && ["an integer", "a number"].includes(expected);
  return isHidden ? { safe: true, edits: [{ op: "set", path, value: JSON.parse(value.toLowerCase()) }] } : undefined;
}

export function wrongType(path: FieldPath, value: Json, expected: string): Diagnostic {
  const message = `Expected ${expected}, but this is ${describeType(value)}.`;
  return {
    rule: derived("wrong-type"),
    path,
    message,
    fix: typeFix(value, expected),
    mend: typeMend(path, value, expected),
    expected,
  };
}

export function unknownField(path: FieldPath, owner: string, known: readonly string[]): Diagnostic {
  const name = String(path.at(-1));
  const suggestion = nearest(name, known);
  return {
    rule: derived("unknown-field"),
    path,
    atKey: true,
    message: `${owner} has no field ${quote(name)}.${didYouMean(name, known)}`,
    fix: suggestion
      ? `Rename it to ${quote(suggestion)}.`
      : "Remove it, or check that it is indented under the right parent.",
    mend: suggestion ? guess({ op: "move", from: path, path: path.with(-1, suggestion) }) : undefined,
  };
}

/** Mends a value that differs from an allowed one only in its case. A near miss could be its opposite. */
export function respelling(path: FieldPath, value: Json, options: readonly Json[]): Mend | undefined {
  const isSame = (option: Json): boolean =>
    typeof option === "string" && typeof value === "string" && option.toLowerCase() === value.toLowerCase();
  const [meant, another] = options.filter(isSame);
  return meant === undefined || another !== undefined ? undefined : guess({ op: "set", path, value: meant });
}
