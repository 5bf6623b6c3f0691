import * as z from "zod";
import { lazy } from "../../formats/lazy.ts";
import { OPERATIONS } from "../request.ts";

// Defaults are already filled in when these run, and unknown fields already refused.

const strings = lazy(() => z.array(z.string()).min(1));

export const labelSelectorFormat = lazy(() =>
  z.strictObject({
    matchLabels: z.record(z.string(), z.string()).optional(),
    matchExpressions: z
      .array(
        z.strictObject({
          key: z.string(),
          operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist"]),
          values: strings().optional(),
        }),
      )
      .optional(),
  }),
);

const resourceRule = lazy(() =>
  z.object({
    apiGroups: strings(),
    apiVersions: strings(),
    operations: z.array(z.enum([...OPERATIONS, "*"])).min(1),
    resources: strings(),
    resourceNames: strings().optional(),
    scope: z.enum(["*", "Cluster", "Namespaced"]),
  }),
);

const matchResources = lazy(() =>
  z.object({
    matchPolicy: z.enum(["Exact", "Equivalent"]),
    namespaceSelector: labelSelectorFormat(),
    objectSelector: labelSelectorFormat(),
    resourceRules: z.array(resourceRule()).optional(),
    excludeResourceRules: z.array(resourceRule()).optional(),
  }),
);

const expression = lazy(() => z.string().trim().min(1));
const namedExpressions = lazy(() =>
  z.array(z.object({ name: z.string().min(1), expression: expression() })).default([]),
);
const metadata = lazy(() => z.object({ name: z.string().min(1) }));

export const policyFormat = lazy(() =>
  z.object({
    metadata: metadata(),
    spec: z.object({
      failurePolicy: z.enum(["Fail", "Ignore"]),
      paramKind: z.object({ apiVersion: z.string(), kind: z.string() }).optional(),
      matchConstraints: matchResources().required({ resourceRules: true }),
      matchConditions: namedExpressions(),
      variables: namedExpressions(),
      validations: z
        .array(
          z.object({
            expression: expression(),
            message: z.string().trim().optional(),
            messageExpression: expression().optional(),
            reason: z.enum(["Unauthorized", "Forbidden", "Invalid", "RequestEntityTooLarge"]).optional(),
          }),
        )
        .default([]),
      auditAnnotations: z.array(z.object({ key: z.string().min(1), valueExpression: expression() })).default([]),
    }),
  }),
);

export const bindingFormat = lazy(() =>
  z.object({
    metadata: metadata(),
    spec: z.object({
      policyName: z.string(),
      validationActions: z.array(z.enum(["Deny", "Warn", "Audit"])).min(1),
      matchResources: matchResources().optional(),
      paramRef: z
        .object({
          name: z.string().optional(),
          namespace: z.string().optional(),
          selector: labelSelectorFormat().optional(),
          parameterNotFoundAction: z.enum(["Allow", "Deny"]).default("Deny"),
        })
        .refine(({ name, selector }) => (name === undefined) !== (selector === undefined), "give a name or a selector")
        .optional(),
    }),
  }),
);

export type ResourceRule = z.infer<ReturnType<typeof resourceRule>>;
export type MatchResources = z.infer<ReturnType<typeof matchResources>>;
export type PolicySpec = z.infer<ReturnType<typeof policyFormat>>["spec"];
export type BindingSpec = z.infer<ReturnType<typeof bindingFormat>>["spec"];
