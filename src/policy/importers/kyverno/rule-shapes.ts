import * as z from "zod";
import { lazy } from "../../../primitives/lazy.ts";
import type { Parsed } from "../../errors.ts";
import { OPERATIONS } from "../../request.ts";
import { validatingShapes } from "../../validating/shapes.ts";
import { borrowedShapes } from "../shapes.ts";

/** The kinds of kyverno.io, whose policies are lists of rules. */
export const ruleShapes = lazy(() => {
  const { metadata, selector, namedExpressions, validations, auditAnnotations } = borrowedShapes();
  const strings = z.array(z.string()).default([]);
  const passedOver = <Name extends string>(...names: Name[]): Record<Name, z.ZodOptional<z.ZodUnknown>> =>
    Object.fromEntries(names.map((name) => [name, z.unknown().optional()])) as never;

  const resources = z.strictObject({
    kinds: strings,
    name: z.string().optional(),
    names: strings,
    namespaces: strings,
    operations: z.array(z.enum(OPERATIONS)).default([]),
    annotations: z.record(z.string(), z.string()).optional(),
    selector: selector.optional(),
    namespaceSelector: selector.optional(),
  });
  const subject = z.object({ kind: z.string(), name: z.string(), namespace: z.string().optional() });
  const block = z.strictObject({
    resources: resources.prefault({}),
    subjects: z.array(subject).default([]),
    roles: strings,
    clusterRoles: strings,
  });
  const match = block.extend({ any: z.array(block).default([]), all: z.array(block).default([]) });

  const action = z.enum(["Audit", "Enforce", "audit", "enforce"]);
  const overrides = z
    .array(
      z.strictObject({ action, namespaces: z.array(z.string()).optional(), namespaceSelector: selector.optional() }),
    )
    .default([]);
  const cel = z.strictObject({
    expressions: validations,
    variables: namedExpressions,
    auditAnnotations,
    paramKind: validatingShapes().policy.shape.spec.shape.paramKind,
    paramRef: validatingShapes().binding.shape.spec.shape.paramRef,
    ...passedOver("generate"),
  });
  const validate = z.strictObject({
    message: z.string().trim().optional(),
    failureAction: action.optional(),
    failureActionOverrides: overrides,
    cel: cel.optional(),
    ...passedOver("allowExistingViolations", "pattern", "anyPattern", "assert", "deny", "foreach", "manifests"),
    ...passedOver("podSecurity"),
  });
  const rule = z.strictObject({
    name: z.string().min(1),
    match,
    exclude: match.prefault({}),
    celPreconditions: namedExpressions,
    validate: validate.optional(),
    mutate: z.looseObject(passedOver("targets", "patchesJson6902")).optional(),
    ...passedOver("context", "preconditions", "generate", "verifyImages", "imageExtractors", "reportProperties"),
    ...passedOver("skipBackgroundRequests"),
  });
  const spec = z.strictObject({
    rules: z.array(rule).min(1),
    admission: z.boolean().default(true),
    background: z.boolean().default(true),
    emitWarning: z.boolean().default(false),
    applyRules: z.enum(["All", "One"]).default("All"),
    validationFailureAction: action.default("Audit"),
    validationFailureActionOverrides: overrides,
    webhookConfiguration: z.object({ matchConditions: namedExpressions }).prefault({}),
    ...passedOver("failurePolicy", "generateExisting", "generateExistingOnPolicyUpdate", "schemaValidation"),
    ...passedOver("mutateExistingOnPolicyUpdate", "useServerSideApply", "webhookTimeoutSeconds"),
  });

  const exception = z.strictObject({
    exceptions: z.array(z.strictObject({ policyName: z.string(), ruleNames: strings })).min(1),
    match,
    ...passedOver("background", "conditions", "podSecurity"),
  });

  return {
    block,
    match,
    rule,
    policy: z.object({ metadata, spec }),
    exception: z.object({ metadata, spec: exception }),
  };
});

export type Rules = Parsed<typeof ruleShapes>;
