import { isBase64 } from "../../primitives/base64.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import { parseLooseDuration } from "../../primitives/duration.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { parseCidr, parseIp } from "../../primitives/ip.ts";
import { getOwn, type Json } from "../../primitives/json.ts";
import { isDnsLabel, isDnsSubdomain, isUuid } from "../../primitives/names.ts";
import { compilePattern } from "../../primitives/regex.ts";
import type { Release } from "../../primitives/release.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { byteLength } from "../../primitives/text.ts";
import { isDateTime, parseDate } from "../../primitives/timestamp.ts";
import { isRequestUri } from "../../primitives/url.ts";
import { quote } from "../../primitives/wording.ts";
import { derived } from "../codes.ts";
import { junctorsOf, type OpenApi, subschemasOf } from "./open-api.ts";

type Test = (text: string) => boolean;

const matching =
  (pattern: RegExp): Test =>
  (text) =>
    pattern.test(text);

/** For patterns that would backtrack in JavaScript's engine. */
const matchingRe2 =
  (pattern: string): Test =>
  (text) =>
    compilePattern(pattern).test(text);

function isHostname(text: string): boolean {
  const labels = text.split(".");
  if (byteLength(text) > 255 || labels.some((label) => byteLength(label) > 63)) return false;
  if (labels.length === 1) return /^[\d\p{L}\p{S}]-?[\d\p{L}\p{S}]*$/u.test(text);
  const isLabel = (label: string): boolean => /^(?!-)[-\d\p{L}\p{S}]+(?<!-)$/u.test(label);
  return labels.slice(0, -1).every(isLabel) && /^\p{L}{2,}$/u.test(labels.at(-1) ?? "");
}

const ATOM = '[^\\x00-\\x20\\x7f()<>\\[\\]:;@\\\\,".]+';
const DOTTED = `${ATOM}(\\.${ATOM})*`;
const ADDRESS = `(${DOTTED}|"([^"\\\\]|\\\\.)+")@(${DOTTED}|\\[[\\d.:a-fA-F]+\\])`;

const uuidOfVersion =
  (version: string, variant: RegExp): Test =>
  (text) => {
    const digits = text.replaceAll("-", "");
    return isUuid(text) && digits[12] === version && variant.test(digits.charAt(16));
  };

function isIsbn10(text: string): boolean {
  const digits = text.replace(/[\s-]/g, "");
  const sum = [...digits].reduce((total, digit, i) => total + (i + 1) * (digit === "X" ? 10 : Number(digit)), 0);
  return /^\d{9}[\dX]$/.test(digits) && sum % 11 === 0;
}

function isIsbn13(text: string): boolean {
  const digits = text.replace(/[\s-]/g, "");
  return (
    /^\d{13}$/.test(digits) &&
    [...digits].reduce((sum, digit, i) => sum + (i % 2 ? 3 : 1) * Number(digit), 0) % 10 === 0
  );
}

function isCreditCard(text: string): boolean {
  const digits = text.replace(/\D/g, "");
  const issuers =
    /^(4\d{12}(\d{3})?|5[1-5]\d{14}|6(011|5\d\d)\d{12}|3[47]\d{13}|3(0[0-5]|[68]\d)\d{11}|(2131|1800|35\d{3})\d{11})$/;
  const doubled = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
  const luhn = [...digits]
    .reverse()
    .reduce((sum, digit, i) => sum + ((i % 2 ? doubled[Number(digit)] : Number(digit)) ?? 0), 0);
  return issuers.test(digits) && luhn % 10 === 0;
}

function isMac(text: string): boolean {
  const octets = text.replace(/[-:.]/g, "").length / 2;
  return (
    [6, 8, 20].includes(octets) && /^([\da-f]{2}([-:])([\da-f]{2}\2)*[\da-f]{2}|([\da-f]{4}\.)+[\da-f]{4})$/i.test(text)
  );
}

const BYTE = "\\s*(0|[1-9]\\d?|1\\d\\d|2[0-4]\\d|25[0-5])\\s*";

/** By name without dashes, as the server looks them up. */
const FORMATS: Readonly<Record<string, Test>> = {
  bsonobjectid: matching(/^[\da-f]{24}$/i),
  uri: isRequestUri,
  email: matchingRe2(`^[ \\t]*(${ADDRESS}|([^<>@,;:]*|"[^"]*"[ \\t]*)<${ADDRESS}>)[ \\t]*(\\([^()]*\\)[ \\t]*)?$`),
  hostname: isHostname,
  ipv4: (text) => text.includes(".") && parseIp(text, "legacy") !== undefined,
  ipv6: (text) => parseIp(text)?.family === 6,
  cidr: (text) => parseCidr(text, "legacy") !== undefined,
  mac: isMac,
  uuid: isUuid,
  uuid3: uuidOfVersion("3", /./),
  uuid4: uuidOfVersion("4", /[89ab]/i),
  uuid5: uuidOfVersion("5", /[89ab]/i),
  isbn: (text) => isIsbn10(text) || isIsbn13(text),
  isbn10: isIsbn10,
  isbn13: isIsbn13,
  creditcard: isCreditCard,
  ssn: matching(/^\d{3}[- ]\d\d[- ]\d{4}$/),
  hexcolor: matching(/^#?([\da-f]{3}){1,2}$/i),
  rgbcolor: matchingRe2(`^rgb\\(${BYTE},${BYTE},${BYTE}\\)$`),
  byte: (text) => text !== "" && isBase64(text),
  password: () => true,
  date: (text) => parseDate(text) !== undefined,
  duration: (text) => parseLooseDuration(text) !== undefined,
  datetime: isDateTime,
};

const FORMATS_SINCE_35: Readonly<Record<string, Test>> = { k8sshortname: isDnsLabel, k8slongname: isDnsSubdomain };

/** The test for a string format. The server ignores a format that it does not know. */
export function formatTest(format: string, release: Release): Test | undefined {
  const name = format.replaceAll("-", "");
  return getOwn(FORMATS, name) ?? (release >= 35 ? getOwn(FORMATS_SINCE_35, name) : undefined);
}

const NUMBER_FORMATS = new Map<Json | undefined, readonly string[]>([
  ["integer", ["int32", "int64"]],
  ["number", ["float", "double"]],
]);

function isUnknownFormat(format: string, type: Json | undefined, release: Release): boolean {
  if (type === "string") return !formatTest(format, release);
  if (release < 36) return false;
  return type === undefined ? !formatTest(format, release) : !NUMBER_FORMATS.get(type)?.includes(format);
}

/** Since 1.34 the server warns of a string's format that it will ignore, and since 1.36 of any type's. */
export function* unknownFormatProblems(schema: OpenApi, at: FieldPath, release: Release): Generator<Diagnostic> {
  if (release < 34) return;
  const { format, type } = schema;
  if (typeof format === "string" && isUnknownFormat(format, type, release)) {
    const known = type === "string" ? [...Object.keys(FORMATS), "date-time"] : (NUMBER_FORMATS.get(type) ?? []);
    yield {
      rule: derived("unknown-format"),
      action: "warn",
      path: [...at, "format"],
      message: `The server does not know the format ${quote(format)}, and will check nothing.${didYouMean(format, known)}`,
      fix: "Use a format that it knows, or a pattern, a range or a rule.",
    };
  }
  for (const [steps, below] of [...subschemasOf(schema), ...junctorsOf(schema)]) {
    yield* unknownFormatProblems(below, [...at, ...steps], release);
  }
}
