import type { OpenApi } from "../../kubernetes/custom/open-api.ts";
import { respelling } from "../../kubernetes/mismatches.ts";
import type { Site } from "../../kubernetes/site.ts";
import { readEmbedded } from "../../manifest/embedded.ts";
import { type PathPattern, valueAt } from "../../primitives/field-path.ts";
import { canonicalJson, isObject, type Json, type JsonObject, textOf } from "../../primitives/json.ts";
import { Quantity } from "../../primitives/quantity.ts";
import { compilePattern } from "../../primitives/regex.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { byteLength } from "../../primitives/text.ts";
import { count, enumerate, quote } from "../../primitives/wording.ts";
import { Redacted, requireReadable } from "../redaction.ts";
import { checkUnchanged } from "./immutability.ts";
import { labelOf, type OnFault } from "./label.ts";
import { conform } from "./params.ts";
import type { ConstraintSpec, Keyword } from "./shapes.ts";
import { STRING_FORMATS } from "./string-formats/index.ts";
import type { StringFormat } from "./string-formats/string-format.ts";
import { parsePattern } from "./target.ts";

type ValueTest = (value: Json, site: Site, report: OnFault) => void;

/** A field that is never absent holds its empty value when it was not given. */
function isGiven(site: Site): boolean {
  const { value } = site;
  if (value === undefined || value === null) return false;
  if (value && !(isObject(value) && Object.keys(value).length === 0)) return true;
  return site.field?.empty !== "always";
}

function isMissing(site: Site): boolean {
  const { value } = site;
  if (value === "" || (Array.isArray(value) && value.length === 0)) return true;
  return isObject(value) ? site.schema?.form === "map" && Object.keys(value).length === 0 : !isGiven(site);
}

function allowedValues(options: readonly Json[]): ValueTest {
  const names = options.filter((option) => option !== "").map(textOf);
  return (value, site, report) => {
    if (options.includes(value)) return;
    const suggestion = typeof value === "string" ? didYouMean(value, names) : "";
    report({
      keyword: "enum",
      path: site.path,
      message: `${labelOf(site)} cannot be ${quote(value)}.${suggestion}`,
      fix: `Use ${enumerate(names, "or")}.`,
      mend: respelling(site.path, value, options),
    });
  };
}

function numberIn(value: Json, site: Site): number | bigint | undefined {
  if (typeof value === "number" || typeof value === "bigint") return value;
  const { schema } = site;
  const isQuantity = typeof value === "string" && schema?.form === "scalar" && schema.name === "quantity";
  return isQuantity ? Quantity.parse(value)?.asNumber() : undefined;
}

function between(least: number | undefined, most: number | undefined): string {
  if (least === most) return `exactly ${least}`;
  return least === undefined
    ? `at most ${most}`
    : most === undefined
      ? `at least ${least}`
      : `from ${least} to ${most}`;
}

function range(least: number | undefined, most: number | undefined): ValueTest {
  return (value, site, report) => {
    const number = numberIn(value, site);
    if (number === undefined || (number >= (least ?? -Infinity) && number <= (most ?? Infinity))) return;
    const message = `${labelOf(site)} is ${value}, but must be ${between(least, most)}.`;
    report({
      keyword: number < (least ?? -Infinity) ? "min" : "max",
      path: site.path,
      message,
      fix: `Use a value ${least !== undefined && most !== undefined ? "" : "of "}${between(least, most)}.`,
    });
  };
}

function sizeRange(least: number | undefined, most: number | undefined): ValueTest {
  return (value, site, report) => {
    if (typeof value !== "string" && (typeof value !== "object" || value === null)) return;
    const size = typeof value === "string" ? byteLength(value) : Object.keys(value).length;
    if (size >= (least ?? 0) && size <= (most ?? Infinity)) return;
    const noun = typeof value === "string" ? "byte" : "item";
    const message = `${labelOf(site)} has ${count(size, noun)}, but must have ${between(least, most)}.`;
    if (size < (least ?? 0)) report({ keyword: "minSize", path: site.path, message, fix: `Add ${noun}s.` });
    else report({ keyword: "maxSize", path: site.path, message, fix: "Shorten it." });
  };
}

function formatted(keyword: Keyword, { noun, fix, test }: StringFormat): ValueTest {
  return (value, site, report) => {
    if (typeof value === "string" && !test(value))
      report({ keyword, path: site.path, message: `${quote(value)} is not ${noun}.`, fix });
  };
}

function formattedKeys({ noun, fix, test }: StringFormat): ValueTest {
  return (value, site, report) => {
    for (const key of isObject(value) ? Object.keys(value) : []) {
      if (!test(key))
        report({
          keyword: "keyFormat",
          path: [...site.path, key],
          atKey: true,
          message: `The key ${quote(key)} is not ${noun}.`,
          fix,
        });
    }
  };
}

function unique(keys: readonly string[]): ValueTest {
  const paths = keys.map((key) => key.split("."));
  return (value, site, report) => {
    if (!Array.isArray(value) || value.length < 2) return;
    const firstIndexes = new Map<string, number>();
    for (const [index, item] of value.entries()) {
      const parts = keys.length === 0 ? [item] : paths.map((path) => valueAt(item, path) ?? "");
      if (keys.length > 0 && parts.every((part) => part === "")) continue;
      const first = firstIndexes.get(canonicalJson(parts));
      if (first === undefined) firstIndexes.set(canonicalJson(parts), index);
      else {
        const what = keys.length === 0 ? quote(item) : `${enumerate(keys, "and")} ${parts.map(quote).join(", ")}`;
        const message = `${labelOf(site.child(first))} already has ${what}.`;
        report({
          keyword: "unique",
          path: [...site.path, index, ...(paths[0] ?? [])],
          message,
          fix: "Change or remove one of the two.",
        });
      }
    }
  };
}

function choice(keyword: Keyword, names: readonly string[], least: number, most: number): ValueTest {
  const known = new Set(names);
  return (value, site, report) => {
    // An object has fewer keys than there are names to choose from.
    const given = (isObject(value) ? Object.keys(value) : []).filter(
      (key) => known.has(key) && isGiven(site.child(key)),
    );
    if (given.length < least) {
      const options = enumerate(names.length > 8 ? [...names.slice(0, 7), "another"] : names, "or");
      report({
        keyword,
        path: site.path,
        message: `${labelOf(site)} needs one of ${options}.`,
        fix: "Add one of them.",
      });
    }
    if (given.length > most) {
      const inOrder = names.filter((name) => given.includes(name));
      const message = `${enumerate(inOrder, "and")} cannot be set together.`;
      report({ keyword, path: site.path, message, fix: "Keep only one of them." });
    }
  };
}

const parses: ValueTest = (value, site, report) => {
  const problem = typeof value === "string" && readEmbedded(value).problem;
  if (problem)
    report({
      keyword: "parses",
      path: site.path,
      offset: problem.span.start,
      message: problem.message,
      fix: problem.fix,
    });
};

function conforming(schema: OpenApi): ValueTest {
  return (value, site, report) => {
    for (const { path, message, fix, atKey } of conform(value, schema).problems) {
      report({ keyword: "schema", path: [...site.path, ...path], message, fix, atKey });
    }
  };
}

function valueTests(spec: ConstraintSpec): ValueTest[] {
  const { pattern } = spec;
  const format = STRING_FORMATS.get(spec.format ?? "");
  const keyFormat = STRING_FORMATS.get(spec.keyFormat ?? "");
  return [
    spec.enum && allowedValues(spec.enum),
    (spec.min ?? spec.max) !== undefined && range(spec.min, spec.max),
    (spec.minSize ?? spec.maxSize) !== undefined && sizeRange(spec.minSize, spec.maxSize),
    format && formatted("format", format),
    keyFormat && formattedKeys(keyFormat),
    pattern !== undefined &&
      formatted("pattern", {
        noun: "in the required form",
        fix: `Make it match ${pattern}`,
        test: (text) => compilePattern(pattern).test(text),
      }),
    spec.parses && parses,
    spec.schema && conforming(spec.schema),
    spec.unique !== undefined && unique(spec.unique === true ? [] : [spec.unique].flat()),
    spec.exactlyOne && choice("exactlyOne", spec.exactlyOne, 1, 1),
    spec.atMostOne && choice("atMostOne", spec.atMostOne, 0, 1),
    spec.atLeastOne && choice("atLeastOne", spec.atLeastOne, 1, Infinity),
  ].filter((test) => typeof test === "function");
}

/** What an entry of `fields` asks of a place. */
export class Constraint {
  private readonly tests: readonly ValueTest[];
  /** Absent when anything may change. */
  private readonly changeable: readonly PathPattern[] | undefined;
  private readonly isRequired: boolean;
  private readonly isForbidden: boolean;
  private readonly hasSchema: boolean;

  constructor(spec: ConstraintSpec) {
    this.tests = valueTests(spec);
    this.changeable = spec.immutable ? [] : spec.immutableExcept?.map((path) => parsePattern(path, []));
    this.isRequired = Boolean(spec.required);
    this.isForbidden = Boolean(spec.forbidden);
    this.hasSchema = Boolean(spec.schema);
  }

  /** Whether a place with no value can be at fault. */
  mindsAbsence(oldObject: JsonObject | null): boolean {
    return this.isRequired || (this.changeable !== undefined && oldObject !== null);
  }

  check(site: Site, oldObject: JsonObject | null, report: OnFault): void {
    const { value } = site;
    const { changeable } = this;
    if ((changeable && oldObject) || this.hasSchema || value instanceof Redacted) requireReadable(value);
    if (changeable && oldObject) checkUnchanged(site, oldObject, changeable, report);
    if (this.isRequired && isMissing(site)) {
      report({
        keyword: "required",
        path: site.path,
        message: `${labelOf(site)} is required.`,
        fix: `Set ${labelOf(site)}.`,
      });
    } else if (this.isForbidden && isGiven(site)) {
      report({
        keyword: "forbidden",
        path: site.path,
        atKey: true,
        message: `${labelOf(site)} is not allowed here.`,
        fix: "Remove it.",
      });
    } else if (value !== undefined && value !== null && (value !== "" || isGiven(site))) {
      for (let index = 0; index < this.tests.length; index++) (this.tests[index] as ValueTest)(value, site, report);
    }
  }
}
