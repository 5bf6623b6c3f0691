import * as z from "zod";
import type { Manifest } from "../../manifest/manifest.ts";
import { isObject, type Json } from "../../primitives/json.ts";
import { lazy } from "../../primitives/lazy.ts";
import { parseWith, within } from "../errors.ts";
import { labelSelectorShape, type PolicySpec, validatingShapes } from "../validating/shapes.ts";

/** A server drops them from a custom resource, so `key:` with no value is as good as no key. */
function withoutNulls(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isObject(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(members.map(([key, member]) => [key, withoutNulls(member)]));
}

/** Throws a `PolicyError`. */
export const readCustom = <T>(document: Manifest, shape: z.ZodType<T>): T =>
  within(document, () => parseWith(shape, withoutNulls(document.object)));

/** The parts that other engines took from the ValidatingAdmissionPolicy, with the defaults that a server gives those. */
export const borrowedShapes = lazy(() => {
  const { resourceRule, matchResources, policy } = validatingShapes();
  const { variables, validations, auditAnnotations, failurePolicy } = policy.shape.spec.shape;
  const strictList = <Shape extends z.ZodRawShape>(list: z.ZodDefault<z.ZodArray<z.ZodObject<Shape>>>) =>
    z.array(z.strictObject(list.unwrap().element.shape)).default([]);
  const requirement = z.strictObject({
    ...labelSelectorShape().shape.matchExpressions.unwrap().element.shape,
    values: z.array(z.string()).optional(),
  });
  const selector = labelSelectorShape().extend({ matchExpressions: z.array(requirement).optional() });
  const rules = z.array(z.strictObject({ ...resourceRule.shape, scope: resourceRule.shape.scope.default("*") }));
  return {
    metadata: z.object({ name: z.string().min(1), namespace: z.string().optional() }),
    selector,
    failurePolicy: failurePolicy.default("Fail"),
    namedExpressions: strictList(variables),
    validations: strictList(validations),
    auditAnnotations: strictList(auditAnnotations),
    matchConstraints: z.strictObject({
      matchPolicy: matchResources.shape.matchPolicy.default("Equivalent"),
      namespaceSelector: selector.default({}),
      objectSelector: selector.default({}),
      resourceRules: rules.min(1),
      excludeResourceRules: rules.optional(),
    }),
  };
});

/** For a policy that chooses by a filter alone. */
export const EVERYTHING: PolicySpec["matchConstraints"] = {
  matchPolicy: "Exact",
  namespaceSelector: {},
  objectSelector: {},
  resourceRules: [{ apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*/*"], scope: "*" }],
};

export const EMPTY_SPEC: PolicySpec = {
  failurePolicy: "Fail",
  matchConstraints: EVERYTHING,
  matchConditions: [],
  variables: [],
  validations: [],
  auditAnnotations: [],
};
