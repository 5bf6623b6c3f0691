import { spend, spendOnText } from "../../cel/budget.ts";
import { fail } from "../../cel/errors.ts";
import { buildLibrary, type Declaration, type Library, type LiteralCheck } from "../../cel/library/declare.ts";
import { display } from "../../cel/library/printf.ts";
import { type Amount, amount } from "../../cel/library/quantities.ts";
import { serverFunctions } from "../../cel/library/server.ts";
import { bytes, double, type List, Optional, type Value } from "../../cel/values.ts";
import { containersOf } from "../../kubernetes/defaults/defaulter.ts";
import { combinedAmount } from "../../kubernetes/defaults/resources.ts";
import { conflictingKeys, selects } from "../../kubernetes/selector.ts";
import { decodeBase64 } from "../../primitives/base64.ts";
import { parseImageReference } from "../../primitives/image-reference.ts";
import { type Cidr, isSubnet, parseCidr } from "../../primitives/ip.ts";
import { canonicalJson, type Json, type JsonObject } from "../../primitives/json.ts";
import { lazy } from "../../primitives/lazy.ts";
import { Quantity } from "../../primitives/quantity.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { byteLength } from "../../primitives/text.ts";
import { quote, truncate } from "../../primitives/wording.ts";
import { factFunctions } from "./facts.ts";
import { STRING_FORMATS } from "./string-formats/index.ts";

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

function decoded(text: string): Value {
  spendOnText(text.length);
  return bytes(decodeBase64(text) ?? fail("the text is not base64"));
}

function total(list: "requests" | "limits"): (podSpec: JsonObject, resource: string) => Value {
  return (podSpec, resource) => {
    spend(containersOf(podSpec).length * 5);
    return amount(combinedAmount(podSpec, list, resource) ?? Quantity.of(0n));
  };
}

function parsedImage(text: string): Value {
  spendOnText(text.length);
  const reference = parseImageReference(text);
  if (!reference) return Optional.NONE;
  const { registry, repository, tag = "", digest = "" } = reference;
  return Optional.of({ registry, repository, tag, digest });
}

function conflicts(selector: JsonObject): string[] {
  spend(canonicalJson(selector).length);
  return conflictingKeys(selector);
}

function jsonSize(value: Json): number {
  const text = canonicalJson(value);
  spendOnText(text.length);
  return byteLength(text);
}

function isSubnetOf(inner: string, outer: string): boolean {
  const range = (text: string): Cidr =>
    parseCidr(text, "legacy") ?? fail(`${quote(text)} is not a range of IP addresses`);
  return isSubnet(range(inner), range(outer));
}

const extensions: readonly Declaration[] = [
  "cel.bind",
  ["quote(dyn): string", (value: Value) => (typeof value === "string" ? quote(value) : truncate(display(value), 80))],
  ["didYouMean(string, list<string>): string", suggest],
  ["<string>.hasFormat(string): bool", hasFormat, KNOWN_FORMAT],
  ["<string>.byteSize(): int", byteSize],
  ["jsonSize(dyn): int", jsonSize],
  ["<string>.isSubnetOf(string): bool", isSubnetOf],
  ["<kubernetes.Quantity>.inThousandths(): double", ({ value }: Amount) => double(value.inThousandths())],
  ["<map<string, dyn>>.selects(map<string, string>): bool", matchesSelector],
  ["<map<string, dyn>>.conflictingKeys(): list<string>", conflicts],
  ["parseImage(string): optional<map<string, string>>", parsedImage],
  ["base64.decode(string): bytes", decoded],
  ["<map<string, dyn>>.totalRequest(string): kubernetes.Quantity", total("requests")],
  ["<map<string, dyn>>.totalLimit(string): kubernetes.Quantity", total("limits")],
];

/** What a module's expressions can call: all that any API server has, and a few more. */
export const moduleLibrary: () => Library = lazy(() =>
  buildLibrary([...serverFunctions(), ...extensions, ...factFunctions]),
);
