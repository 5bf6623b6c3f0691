import * as z from "zod";
import { lazy } from "../../primitives/lazy.ts";
import type { Parsed } from "../errors.ts";
import { validatingShapes } from "../validating/shapes.ts";

// Defaults are already filled in when these run, and unknown fields already refused.

export const mutatingShapes = lazy(() => {
  const validating = validatingShapes();
  const computed = z.object({ expression: z.string().trim().min(1) });
  const mutation = z.discriminatedUnion("patchType", [
    z.object({ patchType: z.literal("ApplyConfiguration"), applyConfiguration: computed }),
    z.object({ patchType: z.literal("JSONPatch"), jsonPatch: computed }),
  ]);
  const spec = validating.policy.shape.spec
    .pick({ failurePolicy: true, paramKind: true, matchConstraints: true, matchConditions: true, variables: true })
    .extend({
      mutations: z.array(mutation).min(1),
      reinvocationPolicy: z.enum(["Never", "IfNeeded"]).default("Never"),
    });
  return {
    mutation,
    policy: validating.policy.extend({ spec }),
    binding: validating.binding.extend({ spec: validating.binding.shape.spec.omit({ validationActions: true }) }),
  };
});

export type MutatingSpec = Parsed<typeof mutatingShapes>["policy"]["spec"];
