import { RELEASES } from "../../kubernetes/built-in-types.ts";
import { DERIVED_FINDINGS } from "../../kubernetes/codes.ts";
import type { Imported } from "../../policy/importers/importer.ts";
import { listed } from "../../policy/module/check.ts";
import { type PolicyModule, SERVER_MODULE } from "../../policy/module/module.ts";
import type { Rule } from "../../policy/module/rule.ts";
import { DEFAULT_PROFILE } from "../../policy/profile.ts";
import type { Action } from "../../primitives/diagnostic.ts";
import { type Json, stringOrEmpty } from "../../primitives/json.ts";
import { type Example, examplesOf } from "./examples.ts";
import type { TestOutcome } from "./run.ts";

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

function ruleEntry({ id, spec, action }: Rule, outcomes: readonly TestOutcome[]): RuleEntry {
  const { caught, failing, passing } = examplesOf(id, outcomes);
  const finding = caught?.findings.find(({ rule }) => rule === id);
  return {
    id,
    reason: spec.reason ?? "",
    fix: finding?.fix ?? spec.fix ?? "",
    action,
    targets: listed(spec.each),
    kubernetes: spec.kubernetes,
    failing: failing && { ...failing, message: finding?.message ?? "" },
    passing,
  };
}

function policyEntries({ validating, mutating }: Imported): RuleEntry[] {
  const entry = (id: string, reason: string, fix = ""): RuleEntry => ({ id, reason, fix });
  const entries = [
    ...validating.flatMap(({ validations, annotations }) => [
      ...validations.map(({ rule, message, program }) => entry(rule, message, `Make this hold: ${program.source}`)),
      ...annotations.map(({ rule, program }) => entry(rule, `An audit annotation: ${program.source}`)),
    ]),
    ...mutating.flatMap(({ mutations }) =>
      mutations.map(({ rule, program }) => entry(rule, `A mutation: ${program.source}`)),
    ),
  ];
  // A rule for Pods comes again for each kind that makes them.
  return entries.filter(({ id }, index) => entries.findIndex((other) => other.id === id) === index);
}

/** The admission policies that no module includes, each as a module. */
export function describePolicies({ validating, mutating }: Imported): ModuleEntry[] {
  const documents = new Map([...validating, ...mutating].map(({ name, document }) => [name, document.object.kind]));
  return Array.from(documents, ([name, kind]) => {
    const isOwn = (policy: { name: string }): boolean => policy.name === name;
    const rules = policyEntries({ validating: validating.filter(isOwn), mutating: mutating.filter(isOwn) });
    return { name, version: "0.0.0", description: `A ${kind}.`, isDefault: false, params: [], facts: [], rules };
  });
}

/** What there is to say about modules, with examples from their tests. */
export function describeModules(modules: readonly PolicyModule[], outcomes: readonly TestOutcome[]): ModuleEntry[] {
  const firstOwners = new Map(
    modules.toReversed().flatMap((module) => module.rules().map((rule) => [rule.spec, rule])),
  );
  return modules.map((module) => {
    const { name, version, content, rules } = module;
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
      rules: [
        ...derived.map(([code, [reason, fix]]) => ({ id: `${name}/${code}`, reason, fix })),
        ...own,
        ...policyEntries(module.admissionPolicies(RELEASES.newest)),
      ],
    };
  });
}
