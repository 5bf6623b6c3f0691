import { Program } from "../../cel/program.ts";
import type { Type } from "../../cel/types.ts";
import { builtInGroups, knownType, SCHEMAS } from "../../kubernetes/built-in-types.ts";
import { celTypeOf } from "../../kubernetes/cel-types.ts";
import type { Definition } from "../../kubernetes/custom/definition.ts";
import { groupKindOf, groupVersionKind } from "../../kubernetes/identity.ts";
import { ANY, type Schema } from "../../kubernetes/schema.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { lazy } from "../../primitives/lazy.ts";
import { nearest, SLIP } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { Flaw } from "../errors.ts";
import type { ValidatingPolicy } from "../validating/policy.ts";
import type { ResourceRule } from "../validating/shapes.ts";
import { schemaOfDefinition, unionOf } from "./schemas.ts";

type Report = (typo: Flaw) => void;

interface Resource {
  /** Empty for the core group. */
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
  schema(): Schema;
}

const builtInResources = lazy(() =>
  Object.entries(SCHEMAS.kinds).flatMap(([id, { resource }]): Resource[] => {
    const [group = "", , kind = ""] = id.split("/");
    return resource
      ? [{ group: group === "core" ? "" : group, kind, plural: resource, schema: () => knownType(id) }]
      : [];
  }),
);

/** A CRD's group has a dot, so no other group can hold more than is known. `extensions` is older than the schemas. */
const isClosedGroup = (group: string): boolean =>
  group !== "*" && group !== "extensions" && (!group.includes(".") || builtInGroups().has(group));

function hintFor(name: string, groups: readonly string[], known: readonly Resource[]): string | undefined {
  const elsewhere = known.find(({ plural }) => plural === name);
  if (elsewhere) {
    const isMeant = groups.every(isClosedGroup) || nearest(elsewhere.group, groups, SLIP) !== undefined;
    return isMeant ? `Did you mean the group ${quote(elsewhere.group)}?` : undefined;
  }
  const own = known.filter(({ group }) => groups.includes(group) || groups.includes("*"));
  const plurals = own.map(({ plural }) => plural);
  const meant =
    own.find(({ kind }) => kind.toLowerCase() === name.toLowerCase())?.plural ?? nearest(name, plurals, SLIP);
  return meant && `Did you mean ${quote(meant)}?`;
}

/** The schemas of what a rule matches. */
function matchedBy(
  { apiGroups, resources }: ResourceRule,
  at: FieldPath,
  known: readonly Resource[],
  report: Report,
): Schema[] {
  return resources.flatMap((text, index) => {
    const [name = "", subresource] = text.split("/");
    if (name === "*") return [ANY];
    const found = known.filter(
      ({ group, plural }) => plural === name && (apiGroups.includes(group) || apiGroups.includes("*")),
    );
    const hint = found.length === 0 && hintFor(name, apiGroups, known);
    if (hint)
      report(new Flaw(`No group of this rule has the resource ${quote(name)}. ${hint}`, [...at, "resources", index]));
    const isKnown = found.length > 0 && (subresource === undefined || subresource === "status");
    return isKnown ? found.map(({ schema }) => schema()) : [ANY];
  });
}

/** A server stores a policy with such typos, and at most writes a warning into its status. */
export function searchPolicy(
  { spec, dialect }: ValidatingPolicy,
  definitions: ReadonlyMap<string, Definition>,
  report: Report,
): void {
  const custom = [...definitions.values()].map(
    (each): Resource => ({ ...each, schema: () => schemaOfDefinition(each) }),
  );
  const known = [...builtInResources(), ...custom];
  const [matched = []] = (["resourceRules", "excludeResourceRules"] as const).map((key) =>
    (spec.matchConstraints[key] ?? []).flatMap((rule, i) =>
      matchedBy(rule, ["spec", "matchConstraints", key, i], known, report),
    ),
  );
  const variables = new Map(dialect.variables);
  const declare = (name: string, type: Type): void => void variables.set(name, { type, read: () => null });
  for (const name of ["object", "oldObject"]) declare(name, celTypeOf(unionOf(matched)));
  const paramKind = groupKindOf(groupVersionKind(spec.paramKind ?? {}));
  declare(
    "params",
    celTypeOf(unionOf(known.filter((each) => groupKindOf(each) === paramKind).map(({ schema }) => schema()))),
  );

  const search = (source: string, ...path: FieldPath): Type =>
    new Program(source, { variables, library: dialect.library }).findMisspellings(({ message, offset }) =>
      report(new Flaw(message, ["spec", ...path], offset)),
    );
  for (const [i, { name, expression }] of spec.variables.entries()) {
    declare(`variables.${name}`, search(expression, "variables", i, "expression"));
  }
  for (const [i, { expression }] of spec.matchConditions.entries())
    search(expression, "matchConditions", i, "expression");
  for (const [i, { expression, messageExpression }] of spec.validations.entries()) {
    search(expression, "validations", i, "expression");
    if (messageExpression) search(messageExpression, "validations", i, "messageExpression");
  }
  for (const [i, { valueExpression }] of spec.auditAnnotations.entries()) {
    search(valueExpression, "auditAnnotations", i, "valueExpression");
  }
}
