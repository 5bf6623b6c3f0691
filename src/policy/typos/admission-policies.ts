import { Program } from "../../cel/program.ts";
import type { Type } from "../../cel/types.ts";
import { celTypeOf } from "../../kubernetes/cel-types.ts";
import { groupKindOf, groupVersionKind } from "../../kubernetes/identity.ts";
import type { Schema } from "../../kubernetes/schema.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { nearest, SLIP } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { Flaw } from "../errors.ts";
import type { ValidatingPolicy } from "../validating/policy.ts";
import type { PolicySpec } from "../validating/shapes.ts";
import { type Resource, searchResources } from "./resources.ts";
import { unionOf } from "./schemas.ts";

type Report = (typo: Flaw) => void;

function schemasOfParams({ paramKind }: PolicySpec, known: readonly Resource[], report: Report): Schema[] {
  if (!paramKind) return [];
  const name = groupKindOf(groupVersionKind(paramKind));
  const found = known.filter((each) => groupKindOf(each) === name);
  const meant = found.length === 0 && nearest(name, known.map(groupKindOf), SLIP);
  if (meant) report(new Flaw(`There is no kind ${quote(name)}. Did you mean ${quote(meant)}?`, ["spec", "paramKind"]));
  return found.map(({ schema }) => schema());
}

/** A server stores a policy with such typos, and at most writes a warning into its status. */
export function searchPolicy({ spec, dialect }: ValidatingPolicy, known: readonly Resource[], report: Report): void {
  const matched = searchResources(spec.matchConstraints, ["spec", "matchConstraints"], known, report);
  const variables = new Map(dialect.variables);
  const declare = (name: string, type: Type): void => void variables.set(name, { type, read: () => null });
  for (const name of ["object", "oldObject"]) declare(name, celTypeOf(unionOf(matched)));
  declare("params", celTypeOf(unionOf(schemasOfParams(spec, known, report))));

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
