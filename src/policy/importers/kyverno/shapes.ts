import * as z from "zod";
import { lazy } from "../../../primitives/lazy.ts";
import { parseTimestamp } from "../../../primitives/timestamp.ts";
import type { Parsed } from "../../errors.ts";
import { mutatingShapes } from "../../mutating/shapes.ts";
import { validatingShapes } from "../../validating/shapes.ts";
import { borrowedShapes } from "../shapes.ts";

/** The kinds of policies.kyverno.io. All their versions have the same fields. */
export const kyvernoShapes = lazy(() => {
  const { metadata, failurePolicy, matchConstraints, namedExpressions, validations, auditAnnotations } =
    borrowedShapes();
  const mutatingSpec = mutatingShapes().policy.shape.spec.shape;
  const strings = z.array(z.string());
  const passedOver = z.unknown().optional();
  const isOn = z.strictObject({ enabled: z.boolean().default(true) }).prefault({});
  const actions = z.array(validatingShapes().binding.shape.spec.shape.validationActions.element).default([]);

  const evaluation = z.strictObject({
    admission: isOn,
    background: isOn,
    mode: z.string().default("Kubernetes"),
    mutateExisting: passedOver,
    skipBackgroundRequests: passedOver,
    useServerSideApply: z.boolean().optional(),
  });
  const autogen = z.strictObject({
    podControllers: z.strictObject({ controllers: strings.optional() }).optional(),
    validatingAdmissionPolicy: passedOver,
    mutatingAdmissionPolicy: passedOver,
  });
  const common = {
    failurePolicy,
    matchConstraints,
    matchConditions: namedExpressions,
    variables: namedExpressions,
    auditAnnotations,
    evaluation: evaluation.prefault({}),
    autogen: autogen.prefault({}),
    webhookConfiguration: passedOver,
  };

  const exception = z.strictObject({
    policyRefs: z.array(z.strictObject({ kind: z.string(), name: z.string() })).min(1),
    matchConditions: namedExpressions,
    images: strings.default([]),
    allowedValues: strings.default([]),
    expiresAt: z
      .string()
      .refine((text) => parseTimestamp(text) !== undefined, "give a time such as 2030-01-31T00:00:00Z")
      .optional(),
    evaluationMode: passedOver,
    properties: passedOver,
    reportResult: passedOver,
  });

  return {
    /** Enough of any policy to know what it is about. */
    any: z.object({ metadata, spec: z.object(common) }),
    validating: z.object({ metadata, spec: z.strictObject({ ...common, validations, validationActions: actions }) }),
    mutating: z.object({
      metadata,
      spec: z.strictObject({
        ...common,
        mutations: mutatingSpec.mutations,
        reinvocationPolicy: mutatingSpec.reinvocationPolicy,
        targetMatchConstraints: z.looseObject({}).default({}),
        targetMatchConditions: passedOver,
      }),
    }),
    exception: z.object({ metadata, spec: exception }),
  };
});

export type Kyverno = Parsed<typeof kyvernoShapes>;
