import { formatGoFloat } from "../../primitives/go-float.ts";
import { compareText, utf8 } from "../../primitives/text.ts";
import { spend, spendOnText } from "../budget.ts";
import { fail } from "../errors.ts";
import {
  type Bytes,
  entriesOf,
  isList,
  isMap,
  kindOf,
  type List,
  numericValue,
  type Opaque,
  type Value,
} from "../values.ts";
import { bytesToString } from "./conversions.ts";
import { formatDuration, showTimestamp, type Time } from "./time.ts";

const ESCAPES: Readonly<Record<string, string>> = {
  "\x07": "\\a",
  "\b": "\\b",
  "\f": "\\f",
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  "\v": "\\v",
  "\\": "\\\\",
  '"': '\\"',
};
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const DEFAULT_PRECISION = 6;

export function quoteText(text: string): string {
  return `"${text.replace(/[\p{Cc}\\"]/gu, (char) => ESCAPES[char] ?? char)}"`;
}

function unsupported(verb: string, value: Value): never {
  return fail(`error during formatting: %${verb} does not apply to ${kindOf(value)}`);
}

/** `%s` */
export function display(value: Value): string {
  spend(1);
  if (isList(value)) return `[${value.map(displayMember).join(", ")}]`;
  if (isMap(value)) {
    const pairs = entriesOf(value).map(([key, member]) => `${displayMember(key)}:${displayMember(member)}`);
    return `{${pairs.sort(compareText).join(", ")}}`;
  }
  switch (kindOf(value)) {
    case "string":
      spendOnText((value as string).length);
      return value as string;
    case "bool":
    case "null_type":
      return String(value);
    case "int":
    case "uint":
      return String(numericValue(value));
    case "double":
      return formatGoFloat(Number(numericValue(value)));
    case "bytes":
      return bytesToString(value as Bytes);
    case "type":
      return (value as Opaque<string>).value;
    case "google.protobuf.Timestamp":
      return showTimestamp(value as Time);
    case "google.protobuf.Duration":
      return formatDuration((value as Time).value);
    default:
      return unsupported("s", value);
  }
}

/** Inside a list or a map, values are shown as CEL literals. */
function displayMember(value: Value): string {
  const text = display(value);
  switch (kindOf(value)) {
    case "string":
      return quoteText(text);
    case "bytes":
      return `b${quoteText(text)}`;
    case "double": {
      const number = Number(numericValue(value));
      return Number.isFinite(number) ? fixed(number, DEFAULT_PRECISION, false) : quoteText(text);
    }
    case "google.protobuf.Timestamp":
      return `timestamp("${text}")`;
    case "google.protobuf.Duration":
      return `duration("${text}")`;
    default:
      return text;
  }
}

/** Rounds the exact value, a tie to the even digit, as Go does. */
function fixed(number: number, precision: number, grouped: boolean): string {
  const exact = Math.abs(number) < 1e21 ? Math.abs(number).toFixed(100) : `${BigInt(Math.abs(number))}.`;
  const [whole = "", fraction = ""] = exact.split(".");
  let digits = BigInt(whole + fraction.slice(0, precision).padEnd(precision, "0"));
  const rest = fraction.slice(precision).replace(/0+$/, "");
  if (rest > "5" || (rest === "5" && digits % 2n === 1n)) digits++;
  const text = String(digits).padStart(precision + 1, "0");
  const integer = text.slice(0, text.length - precision);
  const shown = grouped ? integer.replace(/\B(?=(\d{3})+$)/g, ",") : integer;
  return `${number < 0 ? "-" : ""}${shown}${precision > 0 ? `.${text.slice(-precision)}` : ""}`;
}

/** The server prints doubles for an English reader, and takes the precision of `%e` as a width. */
function formatDouble(value: Value, verb: string, precision: number): string {
  const isSpecial = value === "NaN" || value === "Infinity" || value === "-Infinity";
  if (!isSpecial && kindOf(value) !== "double") unsupported(verb, value);
  const number = Number(isSpecial ? value : numericValue(value));
  const special = Number.isNaN(number) ? "NaN" : Number.isFinite(number) ? undefined : number < 0 ? "-∞" : "∞";
  if (verb === "f") return special ?? fixed(number, precision, true);
  if (special) return special.padStart(precision);
  const [digits, exponent = ""] = number.toExponential(DEFAULT_PRECISION).split("e");
  const raised = exponent
    .slice(1)
    .padStart(2, "0")
    .replace(/\d/g, (digit) => SUPERSCRIPTS.charAt(Number(digit)));
  return `${digits}×10${exponent.startsWith("-") ? "⁻" : ""}${raised}`.padStart(precision);
}

function formatInteger(value: Value, verb: string, radix: number): string {
  const kind = kindOf(value);
  if (kind === "int" || kind === "uint") return BigInt(numericValue(value) ?? 0).toString(radix);
  if (kind === "bool" && radix === 2) return value ? "1" : "0";
  if (radix !== 16 || (kind !== "string" && kind !== "bytes")) return unsupported(verb, value);
  const content = typeof value === "string" ? utf8(value) : (value as Bytes).value;
  spendOnText(content.length * 2);
  return Array.from(content, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function formatClause(verb: string, precision: number, value: Value): string {
  switch (verb) {
    case "s":
      return display(value);
    case "f":
    case "e":
      spend(precision ** 2 / 1000 + precision + 10);
      return formatDouble(value, verb, precision);
    case "d":
      return formatInteger(value, verb, 10);
    case "b":
      return formatInteger(value, verb, 2);
    case "o":
      return formatInteger(value, verb, 8);
    case "x":
      return formatInteger(value, verb, 16);
    case "X":
      return formatInteger(value, verb, 16).toUpperCase();
    default:
      return fail(`could not parse formatting clause: unrecognized formatting clause "${verb}"`);
  }
}

const CLAUSE = /%%|%(?:\.(\d+))?(.?)/gs;

/** The letter of each clause that takes a value. */
export function verbsIn(template: string): string[] {
  return [...template.matchAll(CLAUSE)].flatMap(([, , verb]) => verb ?? []);
}

/** `'%s has %d'.format([name, count])`, as the API server has it, which is older than the CEL specification's. */
export function formatValues(template: string, values: List): string {
  let next = 0;
  return template.replace(CLAUSE, (clause, precision: string | undefined, verb: string) => {
    if (clause === "%%") return "%";
    const value = values[next++];
    if (value === undefined) fail(`index ${next - 1} out of range`);
    return formatClause(verb, Number(precision ?? DEFAULT_PRECISION), value);
  });
}
