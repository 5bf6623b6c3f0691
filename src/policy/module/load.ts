import type { Type } from "../../cel/types.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { digestOf } from "../digest.ts";
import { Flaw, parseWith, within } from "../errors.ts";
import { listed } from "./check.ts";
import { verifyCreation } from "./creation.ts";
import { parseEmbedding } from "./embedding.ts";
import { WORKLOAD } from "./facts.ts";
import { PolicyModule } from "./module.ts";
import { paramsType, resolveParams } from "./params.ts";
import { type Declared, declareFacts } from "./scope.ts";
import { type IncludedPolicies, type ModuleContent, moduleShapes, type RuleSpec } from "./shapes.ts";
import { groupKindFor } from "./target.ts";
import { verifyName, verifyNeeds, verifyRule, verifyVariables } from "./verify.ts";

function baseOf(name: string | undefined, bases: readonly PolicyModule[]): ModuleContent | undefined {
  const base = bases.find((module) => module.name === name);
  if (base || name === undefined) return base?.content;
  const hint = didYouMean(
    name,
    bases.map((module) => module.name),
  );
  throw new Flaw(`There is no built-in module ${quote(name)} to extend.${hint}`, ["spec", "extends"]);
}

interface Head {
  readonly content: Omit<ModuleContent, "rules">;
  readonly params: Type;
  readonly declared: Declared;
  readonly inherited: readonly RuleSpec[];
  readonly ownRules: readonly RuleSpec[];
}

function loadHead(head: Manifest, bases: readonly PolicyModule[]): Head {
  const { metadata, spec } = parseWith(moduleShapes().module, head.object);
  const base = baseOf(spec.extends, bases);
  const creates = [...(base?.creates ?? []), ...(spec.creates ?? [])];
  const content = {
    name: metadata.name,
    version: metadata.version,
    description: spec.description ?? "",
    params: { ...base?.params, ...spec.params },
    variables: { ...base?.variables, ...spec.variables },
    facts: { ...base?.facts, ...spec.facts },
    embeds: [...(base?.embeds ?? []), ...(spec.embeds ?? [])],
    // An empty list would change the digest of every module.
    ...(creates.length > 0 && { creates }),
  };
  for (const [index, embedding] of (spec.embeds ?? []).entries()) parseEmbedding(embedding, ["spec", "embeds", index]);
  for (const [index, creation] of (spec.creates ?? []).entries()) verifyCreation(creation, ["spec", "creates", index]);
  for (const [name, { kind }] of Object.entries(content.facts)) {
    verifyName(name, ["spec", "facts"]);
    for (const each of kind === WORKLOAD ? [] : listed(kind)) groupKindFor(each, ["spec", "facts", name, "kind"]);
  }
  resolveParams(content, {}, ["spec", "params"]);
  const params = paramsType(content);
  const context = { declared: declareFacts(content.facts), types: { params }, self: undefined };
  const declared = verifyVariables(content.variables, ["spec", "variables"], context);
  return { content, params, declared, inherited: base?.rules ?? [], ownRules: spec.rules ?? [] };
}

/** Joins a PolicyModule with its PolicyRules documents and its base, and verifies every rule. */
export function loadModule(
  head: Manifest,
  parts: readonly Manifest[],
  bases: readonly PolicyModule[],
  admission?: IncludedPolicies,
): PolicyModule {
  const { content, params, declared, inherited, ownRules } = within(head, () => loadHead(head, bases));
  const rules = new Map<string, RuleSpec>();
  for (const document of [head, ...parts]) {
    within(document, () => {
      const specs = document === head ? ownRules : parseWith(moduleShapes().rules, document.object).spec.rules;
      for (const [index, rule] of specs.entries()) {
        const at = ["spec", "rules", index];
        if (rules.has(rule.name)) throw new Flaw(`There is already a rule named ${quote(rule.name)}.`, [...at, "name"]);
        verifyRule(rule, at, declared, params);
        verifyNeeds(rule, at, content.facts);
        rules.set(rule.name, rule);
      }
    });
  }
  const whole = {
    ...content,
    rules: [...inherited.filter(({ name }) => !rules.has(name)), ...rules.values()],
    ...(admission && { admission }),
  };
  return new PolicyModule(whole, digestOf(whole), [head, ...parts]);
}
