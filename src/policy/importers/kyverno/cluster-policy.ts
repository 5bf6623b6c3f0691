import type { Manifest } from "../../../manifest/manifest.ts";
import type { Action } from "../../../primitives/diagnostic.ts";
import type { FieldPath } from "../../../primitives/field-path.ts";
import type { JsonObject } from "../../../primitives/json.ts";
import { digestOf } from "../../digest.ts";
import { compilePrograms, PolicyCompiler, serverDialect } from "../../validating/compile.ts";
import { allOf, anyOf, type Filter, not } from "../../validating/filter.ts";
import type { Binding, Obstacle, ValidatingPolicy } from "../../validating/policy.ts";
import type { PolicySpec } from "../../validating/shapes.ts";
import type { Imported, Intake } from "../importer.ts";
import { EMPTY_SPEC, readCustom } from "../shapes.ts";
import { notRun, refuseIfGiven, unrunnable } from "../unrunnable.ts";
import { forTemplate } from "./autogen.ts";
import { LEAVE_IT } from "./dialect.ts";
import { reachOf } from "./installation.ts";
import { copiesOf, RULE_FIELDS, type RuleCopy } from "./rule-autogen.ts";
import { exemptionsOf } from "./rule-exceptions.ts";
import { blocksOf, fitsAny, kindRulesOf, matchFilter, namesRoles, operationsOf, ROLES } from "./rule-match.ts";
import { type Rules, ruleShapes } from "./rule-shapes.ts";

type Rule = Rules["rule"];
type Spec = Rules["policy"]["spec"];

const USE_CEL = "Write the rule with validate.cel or as a ValidatingPolicy, or leave it to Kyverno.";

/** Why a rule cannot be run, and the field that says so. */
function obstacleIn(rule: Rule, { applyRules, rules }: Spec): [Obstacle, field: string] | undefined {
  const { validate, mutate, verifyImages, generate, preconditions } = rule;
  if (mutate) return [notRun("Kyverno's patches", "Write a MutatingPolicy, or leave it to Kyverno.", true), "mutate"];
  if (verifyImages) return [notRun("image signatures", LEAVE_IT), "verifyImages"];
  if (generate) return [notRun("a rule that generates objects", LEAVE_IT), "generate"];
  if (validate?.podSecurity)
    return [notRun("Kyverno's podSecurity", "Use the module pod-security-baseline or -restricted."), "validate"];
  if (!validate?.cel) return [notRun("Kyverno's patterns or JMESPath", USE_CEL), "validate"];
  if (preconditions) return [notRun("JMESPath preconditions", "Write them as celPreconditions."), "preconditions"];
  if (applyRules === "One" && rules.length > 1)
    return [notRun("applyRules: One", "Give its rules matches that exclude each other."), "name"];
  const field = (["match", "exclude"] as const).find((each) => blocksOf(rule[each]).some(namesRoles));
  return field && [ROLES, field];
}

/** The first override that takes in a namespace gives the action there. */
function bindingsOf({ validate }: Rule, spec: Spec, filter: Filter): Binding[] {
  const actionOf = (written: string): Action =>
    !spec.admission ? "audit" : written.toLowerCase() === "enforce" ? "deny" : spec.emitWarning ? "warn" : "audit";
  const own = validate?.failureActionOverrides ?? [];
  const overrides = (own.length > 0 ? own : spec.validationFailureActionOverrides).map(
    ({ action, namespaces, namespaceSelector }) => {
      const takes: Filter = ({ namespace }, inNamespace) =>
        (namespaces ? fitsAny(namespaces, namespace) : namespaceSelector !== undefined) &&
        (!namespaceSelector || (namespace !== "" && inNamespace(namespaceSelector as JsonObject)));
      return { action, takes };
    },
  );
  const standard = { action: validate?.failureAction ?? spec.validationFailureAction, takes: allOf() };
  return [...overrides, standard].map(({ action, takes }, index) => ({
    action: actionOf(action),
    actionWithoutParams: actionOf(action),
    paramRef: validate?.cel?.paramRef,
    filter: allOf(filter, takes, not(anyOf(...overrides.slice(0, index).map((earlier) => earlier.takes)))),
  }));
}

function specOf({ validate, celPreconditions }: Rule): PolicySpec {
  const { expressions = [], variables = [], paramKind } = validate?.cel ?? {};
  const validations = expressions.map((each) => ({ ...each, message: each.message || validate?.message }));
  return { ...EMPTY_SPEC, paramKind, matchConditions: celPreconditions, variables, validations };
}

const placeIn =
  (rule: FieldPath) =>
  ([field = "", ...below]: FieldPath): FieldPath =>
    field === "matchConditions"
      ? [...rule, "celPreconditions", ...below]
      : [...rule, "validate", "cel", field === "validations" ? "expressions" : field, ...below];

/** A ClusterPolicy or a Policy. Each of its rules becomes a policy, and so does each copy for controllers. */
export function importClusterPolicy(document: Manifest, intake: Intake): Partial<Imported> {
  const { metadata, spec } = readCustom(document, ruleShapes().policy);
  const { name } = metadata;
  const reach = reachOf(document, intake);
  const exemptFrom = exemptionsOf(document, intake);
  const digest = digestOf([document, ...intake.companions].map(({ object }) => object));
  const ofWebhook = new PolicyCompiler(
    { ...spec.webhookConfiguration, variables: [] },
    serverDialect(Infinity, false),
    {
      place: (path) => ["spec", "webhookConfiguration", ...path],
    },
  );

  const importRule = (rule: Rule, at: FieldPath, copy: RuleCopy): ValidatingPolicy => {
    const { match, exclude, template } = copy;
    const operations = operationsOf(match);
    const matched = allOf(
      reach,
      ({ operation }) => operations.includes(operation),
      matchFilter(match),
      not(matchFilter(exclude)),
    );
    const exceptions = exemptFrom(copy.name);
    const filter = allOf(matched, not(anyOf(...exceptions.map((each) => each.filter))));
    const exempted = exceptions.flatMap(({ filter: covers, exemption }) =>
      bindingsOf(rule, spec, allOf(matched, covers)).map((binding) => ({ ...binding, exemption })),
    );
    const id = `${name}/${rule.name}`;
    const [obstacle, field = ""] = obstacleIn(rule, spec) ?? [];
    refuseIfGiven(obstacle, id, [...at, field], intake);
    // A cluster's rule that names roles is run wherever those do not decide.
    if (obstacle && obstacle !== ROLES)
      return unrunnable(document, { ...obstacle, rule: id }, { bindings: [{ action: "deny", filter }] });
    const own = template ? forTemplate(specOf(rule), template, RULE_FIELDS) : specOf(rule);
    const dialect = {
      ...serverDialect(Infinity, Boolean(own.paramKind)),
      conditionsSeeVariables: true,
      stopsAtFailure: true,
    };
    const compiler = new PolicyCompiler(own, dialect, { place: placeIn(at), isChecked: template !== undefined });
    const { conditions, obstacle: met, ...programs } = compilePrograms(name, own, compiler, id);
    return {
      ...{ name, digest, spec: own, dialect, document, isDerived: true, ...programs },
      conditions: [...ofWebhook.conditions, ...conditions],
      obstacle: met ?? ofWebhook.blocked?.obstacle,
      kinds: kindRulesOf(match),
      bindings: [...bindingsOf(rule, spec, filter), ...exempted],
    };
  };

  const validating = spec.rules.flatMap((rule, index) => {
    // These act on other objects, after the request.
    const isAside = Boolean(rule.generate ?? rule.mutate?.targets) || (!spec.admission && !rule.validate);
    if ((isAside && intake.isDeployed) || !(spec.admission || spec.background)) return [];
    const copies = [rule, ...copiesOf(rule, spec.rules, document.object)];
    return copies.map((copy) => importRule(rule, ["spec", "rules", index], copy));
  });
  return { validating };
}
