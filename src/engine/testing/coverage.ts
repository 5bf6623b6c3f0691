import type { Manifest } from "../../manifest/manifest.ts";
import type { Bundle } from "../../policy/bundle.ts";
import { fieldNames } from "../../policy/module/check.ts";
import { ownCheck, type Rule } from "../../policy/module/rule.ts";
import type { CheckId, CheckSpec, Keyword } from "../../policy/module/shapes.ts";
import { type FieldPath, valueAt } from "../../primitives/field-path.ts";
import { objectsIn } from "../../primitives/json.ts";
import type { TestOutcome } from "./run.ts";

interface Place {
  readonly document: Manifest;
  readonly path: FieldPath;
}

export interface CheckCoverage extends CheckId, Place {
  /** Some case expects the finding that it makes. */
  readonly isTested: boolean;
}

export interface Gap {
  readonly rule: string;
  readonly lacks: "any" | "failing" | "passing";
}

/** Each rule with the place where it is written. An inherited rule is left to its own module. */
function writtenRules(bundle: Bundle): (Place & { readonly rule: Rule })[] {
  return bundle.modules.flatMap((module) =>
    module.documents.flatMap((document) =>
      objectsIn(valueAt(document.object, ["spec", "rules"])).flatMap(({ name }, index) =>
        module
          .rules()
          .filter(({ spec }) => spec.name === name)
          .map((rule) => ({ rule, document, path: ["spec", "rules", index] })),
      ),
    ),
  );
}

function keywordsOf(check: CheckSpec): { keyword: Keyword; field?: string; path: FieldPath }[] {
  const constraints = Object.entries(check.fields ?? {}).flatMap(([key, constraint]) =>
    fieldNames(key).flatMap((field) =>
      (Object.keys(constraint) as Keyword[]).map((keyword) => ({ keyword, field, path: ["fields", key, keyword] })),
    ),
  );
  const expressions = (["require", "uniqueBy"] as const).filter((keyword) => check[keyword] !== undefined);
  return [...constraints, ...expressions.map((keyword) => ({ keyword, path: [keyword] }))];
}

const keyOf = ({ rule, index, field, keyword }: CheckId): string => [rule, index, keyword, field].join(" ");

/** Every expression of the bundle's modules that can fail, and every constraint on every field. */
export function checkCoverage(bundle: Bundle, outcomes: readonly TestOutcome[]): CheckCoverage[] {
  const tested = new Set(outcomes.flatMap(({ failed }) => failed.map(keyOf)));
  return writtenRules(bundle).flatMap(({ rule: { id: rule, spec }, document, path }) => {
    const checks = [
      ...ownCheck(spec).map((check) => ({ check, at: path })),
      ...(spec.checks ?? []).map((check, index) => ({ check, at: [...path, "checks", index] })),
    ];
    return checks.flatMap(({ check, at }, index) =>
      keywordsOf(check).map(({ keyword, field, path: below }) => {
        const id = { rule, index, field, keyword };
        return { ...id, document, path: [...at, ...below], isTested: tested.has(keyOf(id)) };
      }),
    );
  });
}

/** The rules without both a case that they catch and one that they pass. */
export function untestedRules(bundle: Bundle, outcomes: readonly TestOutcome[]): Gap[] {
  const failing = new Set(outcomes.flatMap(({ failed }) => failed.map(({ rule }) => rule)));
  const passing = new Set(outcomes.flatMap(({ passed }) => passed));
  return writtenRules(bundle)
    .map(({ rule }) => rule.id)
    .filter((id) => !failing.has(id) || !passing.has(id))
    .map((id) => ({ rule: id, lacks: failing.has(id) ? "passing" : passing.has(id) ? "failing" : "any" }));
}

/** The expectations that would be met by a finding anywhere in the object. */
export function pathlessExpectations(outcomes: readonly TestOutcome[]): (Place & { readonly rule: string })[] {
  return outcomes.flatMap(({ test: { module, expected, document, path: at } }) =>
    expected.flatMap(({ rule, path }, index) =>
      path === undefined ? [{ rule: `${module}/${rule}`, document, path: [...at, "expect", index] }] : [],
    ),
  );
}
