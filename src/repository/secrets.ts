import type { Finding, Result } from "../engine/verdict.ts";
import { readEmbedded } from "../manifest/embedded.ts";
import { redact } from "../policy/redaction.ts";
import { textsIn, withTexts } from "../primitives/field-path.ts";
import { isObject, type Json, type JsonObject, objectOrEmpty, stringOrEmpty } from "../primitives/json.ts";
import { quote } from "../primitives/wording.ts";

const BLANK = "(redacted)";
/** A shorter value is too likely to be in a text by chance. */
const SHORTEST = 6;
/** The fields through which a chart, a Template or a Flux Kustomization is given what goes into a Secret. */
const INPUTS = ["values", "valuesObject", "parameters", "substitute"];

/** The values of a Secret, and the strings within those that are YAML, as a chart's values are. */
function valuesOf({ apiVersion, kind, data, stringData }: JsonObject): string[] {
  if (apiVersion !== "v1" || kind !== "Secret") return [];
  const textsOf = (field: Json | undefined): string[] => Object.values(objectOrEmpty(field)).map(stringOrEmpty);
  const values = [...textsOf(data).map((text) => Buffer.from(text, "base64").toString()), ...textsOf(stringData)];
  const within = values.flatMap((text) => [...textsIn(readEmbedded(text).document?.value ?? null)]);
  return [...values, ...within.flatMap(({ text, atKey }) => (atKey ? [] : text))];
}

/** Keeps the values of some Secrets out of what is printed. */
export class Secrets {
  private readonly values: readonly string[];

  /** Of the objects, only the Secrets count. */
  constructor(objects: readonly JsonObject[]) {
    const values = [...new Set(objects.flatMap(valuesOf))].filter(({ length }) => length >= SHORTEST);
    this.values = values.sort((left, right) => right.length - left.length);
  }

  /** A variable or a chart can bring a value into any object, whose findings then quote it. */
  outOfResult(result: Result): Result {
    if (this.values.length === 0) return result;
    return {
      ...result,
      findings: result.findings.map((each) => this.outOfFinding(each)),
      exempted: result.exempted.map((each) => this.outOfFinding(each)),
      skipped: result.skipped.map((each) => ({ ...each, message: this.outOfText(each.message) })),
    };
  }

  /** A Secret can also lie within another object, such as a Template or a release's values. */
  outOfObject(value: Json): Json {
    if (Array.isArray(value)) return value.map((item) => this.outOfObject(item));
    if (!isObject(value)) return value;
    const members = Object.entries(redact(value)).map(([key, member]) => {
      const lean = this.outOfObject(member);
      return [key, INPUTS.includes(key) ? withTexts(lean, this.outOfText, (name) => name) : lean];
    });
    return Object.fromEntries(members);
  }

  /** No edit may write such a value into a file. */
  private outOfFinding<Given extends Finding>(finding: Given): Given {
    const { message, fix, mend } = finding;
    const edits = JSON.stringify(mend ?? null);
    return {
      ...finding,
      message: this.outOfText(message),
      ...(fix !== undefined && { fix: this.outOfText(fix) }),
      ...(this.outOfText(edits) !== edits && { mend: undefined }),
    };
  }

  private readonly outOfText = (text: string): string =>
    this.values.reduce((rest, value) => rest.replaceAll(quote(value), quote(BLANK)).replaceAll(value, BLANK), text);
}
