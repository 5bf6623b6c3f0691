import { DERIVED_FINDINGS } from "../../kubernetes/codes.ts";
import { listed } from "../../policy/module/check.ts";
import { type PolicyModule, SERVER_MODULE } from "../../policy/module/module.ts";
import type { Rule } from "../../policy/module/rule.ts";
import { DEFAULT_PROFILE } from "../../policy/profile.ts";
import type { Action } from "../../primitives/diagnostic.ts";
import { formatPath, parsePath, valueAt } from "../../primitives/field-path.ts";
import { type Json, type JsonObject, stringOrEmpty } from "../../primitives/json.ts";
import type { TestOutcome } from "./run.ts";

/** A test case, by the fields that decide it. */
export interface Example {
  readonly name: string;
  readonly kind: string;
  /** Null stands for a field that is absent. */
  readonly fields: JsonObject;
}

export interface RuleEntry {
  readonly id: string;
  readonly reason: string;
  readonly fix: string;
  /** These are absent for a finding that comes from no rule. */
  readonly action?: Action;
  readonly targets?: readonly string[];
  readonly kubernetes?: string | undefined;
  readonly failing?: (Example & { readonly message: string }) | undefined;
  readonly passing?: Example | undefined;
}

export interface ModuleEntry {
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly isDefault: boolean;
  readonly params: readonly { readonly name: string; readonly description: string; readonly default: Json }[];
  readonly facts: readonly string[];
  readonly rules: readonly RuleEntry[];
}

/** What the web page knows before it asks anything. */
export interface Reference {
  /** The newest first. */
  readonly releases: readonly string[];
  readonly modules: readonly ModuleEntry[];
}

function exampleOf({ test: { name, object } }: TestOutcome, paths: readonly string[]): Example {
  const fields = paths
    .map((text) => parsePath(text) ?? [])
    .map((path) => [formatPath(path), valueAt(object, path) ?? null]);
  return { name, kind: stringOrEmpty(object.kind), fields: Object.fromEntries(fields) };
}

function ruleEntry({ id, spec, action }: Rule, outcomes: readonly TestOutcome[]): RuleEntry {
  const catches = outcomes.filter(({ findings }) => findings.some(({ rule }) => rule === id));
  const failing = catches.find(({ test }) => test.changed.length > 0 && !test.isRepeated) ?? catches[0];
  const finding = failing?.findings.find(({ rule }) => rule === id);
  const paths = failing?.test.changed ?? [];
  // The most telling counterpart is the same kind, with another value in the same field.
  const likeness = ({ test }: TestOutcome): number =>
    Number(test.object.kind === failing?.test.object.kind) * 2 +
    Number(paths.some((path) => valueAt(test.object, parsePath(path) ?? []) !== undefined));
  const [passing] = outcomes
    .filter(({ test, passed }) => !test.isRepeated && passed.includes(id))
    .sort((left, right) => left.findings.length - right.findings.length || likeness(right) - likeness(left));
  return {
    id,
    reason: spec.reason ?? "",
    fix: finding?.fix ?? spec.fix ?? "",
    action,
    targets: listed(spec.each),
    kubernetes: spec.kubernetes,
    failing: failing && { ...exampleOf(failing, paths), message: finding?.message ?? "" },
    passing: passing && exampleOf(passing, passing.test.object.kind === failing?.test.object.kind ? paths : []),
  };
}

/** What there is to say about modules, with examples from their tests. */
export function describeModules(modules: readonly PolicyModule[], outcomes: readonly TestOutcome[]): ModuleEntry[] {
  const firstOwners = new Map(
    modules.toReversed().flatMap((module) => module.rules().map((rule) => [rule.spec, rule])),
  );
  return modules.map(({ name, version, content, rules }) => {
    const own = rules().map((rule) => ({ ...ruleEntry(firstOwners.get(rule.spec) ?? rule, outcomes), id: rule.id }));
    const derived = Object.entries(name === SERVER_MODULE ? DERIVED_FINDINGS : {});
    return {
      name,
      version,
      description: content.description ?? "",
      isDefault: DEFAULT_PROFILE.spec.modules.some(({ use }) => use === name),
      params: Object.entries(content.params ?? {}).map(([name, schema]) => ({
        name,
        description: stringOrEmpty(schema.description),
        default: schema.default ?? null,
      })),
      facts: [...new Set(Object.values(content.facts ?? {}).flatMap(({ kind }) => listed(kind)))],
      rules: [...derived.map(([code, [reason, fix]]) => ({ id: `${name}/${code}`, reason, fix })), ...own],
    };
  });
}
