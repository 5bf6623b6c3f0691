import * as z from "zod";
import { lazy } from "../../primitives/lazy.ts";
import type { Parsed } from "../errors.ts";
import { OPERATIONS } from "../request.ts";

// Defaults are already filled in when these run, and unknown fields already refused.

export const labelSelectorShape = lazy(() =>
  z.strictObject({
    matchLabels: z.record(z.string(), z.string()).optional(),
    matchExpressions: z
      .array(
        z.strictObject({
          key: z.string(),
          operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist"]),
          values: z.array(z.string()).min(1).optional(),
        }),
      )
      .optional(),
  }),
);

export const validatingShapes = lazy(() => {
  const strings = z.array(z.string()).min(1);

  const resourceRule = z.object({
    apiGroups: strings,
    apiVersions: strings,
    operations: z.array(z.enum([...OPERATIONS, "*"])).min(1),
    resources: strings,
    resourceNames: strings.optional(),
    scope: z.enum(["*", "Cluster", "Namespaced"]),
  });

  const matchResources = z.object({
    matchPolicy: z.enum(["Exact", "Equivalent"]),
    namespaceSelector: labelSelectorShape(),
    objectSelector: labelSelectorShape(),
    resourceRules: z.array(resourceRule).optional(),
    excludeResourceRules: z.array(resourceRule).optional(),
  });

  const expression = z.string().trim().min(1);
  const namedExpressions = z.array(z.object({ name: z.string().min(1), expression })).default([]);
  const metadata = z.object({ name: z.string().min(1) });

  const policy = z.object({
    metadata,
    spec: z.object({
      failurePolicy: z.enum(["Fail", "Ignore"]),
      paramKind: z.object({ apiVersion: z.string(), kind: z.string() }).optional(),
      matchConstraints: matchResources.required({ resourceRules: true }),
      matchConditions: namedExpressions,
      variables: namedExpressions,
      validations: z
        .array(
          z.object({
            expression,
            message: z.string().trim().optional(),
            messageExpression: expression.optional(),
            reason: z.enum(["Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge"]).optional(),
          }),
        )
        .default([]),
      auditAnnotations: z.array(z.object({ key: z.string().min(1), valueExpression: expression })).default([]),
    }),
  });

  const binding = z.object({
    metadata,
    spec: z.object({
      policyName: z.string(),
      validationActions: z.array(z.enum(["Deny", "Warn", "Audit"])).min(1),
      matchResources: matchResources.optional(),
      paramRef: z
        .object({
          name: z.string().optional(),
          namespace: z.string().optional(),
          selector: labelSelectorShape().optional(),
          parameterNotFoundAction: z.enum(["Allow", "Deny"]).default("Deny"),
        })
        .refine(({ name, selector }) => (name === undefined) !== (selector === undefined), "give a name or a selector")
        .optional(),
    }),
  });

  return { resourceRule, matchResources, policy, binding };
});

type Specs = Parsed<typeof validatingShapes>;

export type ResourceRule = Specs["resourceRule"];
export type MatchResources = Specs["matchResources"];
export type PolicySpec = Specs["policy"]["spec"];
export type BindingSpec = Specs["binding"]["spec"];
