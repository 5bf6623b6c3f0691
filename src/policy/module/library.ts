import { spend, spendOnText } from "../../cel/budget.ts";
import { fail } from "../../cel/errors.ts";
import { buildLibrary, type Declaration, type Library, type LiteralCheck } from "../../cel/library/declare.ts";
import { display } from "../../cel/library/printf.ts";
import { serverFunctions } from "../../cel/library/server.ts";
import type { List, Value } from "../../cel/values.ts";
import type { JsonObject } from "../../formats/json.ts";
import { lazy } from "../../formats/lazy.ts";
import { byteLength } from "../../formats/text.ts";
import { didYouMean, quote, truncate } from "../../formats/wording.ts";
import { selects } from "../../kubernetes/selector.ts";
import { STRING_FORMATS } from "./string-formats.ts";

export function unknownFormat(name: string): string | undefined {
  return STRING_FORMATS.has(name)
    ? undefined
    : `There is no format ${quote(name)}.${didYouMean(name, STRING_FORMATS.keys())}`;
}

const KNOWN_FORMAT: LiteralCheck = { argument: 1, problem: unknownFormat };

function hasFormat(text: string, name: string): boolean {
  spendOnText(text.length);
  return STRING_FORMATS.get(name)?.test(text) ?? fail(`there is no format ${quote(name)}`);
}

function byteSize(text: string): number {
  spend(text.length / 1000);
  return byteLength(text);
}

function suggest(typed: string, candidates: List): string {
  spend(candidates.length * 2);
  return didYouMean(typed, candidates.map(display));
}

function matchesSelector(selector: JsonObject, labels: JsonObject): boolean {
  spend(Object.keys(labels).length + 5);
  return selects(selector, labels);
}

const extensions: readonly Declaration[] = [
  "cel.bind",
  ["quote(dyn): string", (value: Value) => (typeof value === "string" ? quote(value) : truncate(display(value), 80))],
  ["didYouMean(string, list<string>): string", suggest],
  ["<string>.hasFormat(string): bool", hasFormat, KNOWN_FORMAT],
  ["<string>.byteSize(): int", byteSize],
  ["<map<string, dyn>>.selects(map<string, string>): bool", matchesSelector],
];

/** What a module's expressions can call: all that any API server has, and a few more. */
export const moduleLibrary: () => Library = lazy(() => buildLibrary([...serverFunctions(), ...extensions]));
