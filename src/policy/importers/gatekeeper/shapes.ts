import * as z from "zod";
import type { Json, JsonObject } from "../../../primitives/json.ts";
import { lazy } from "../../../primitives/lazy.ts";
import type { Parsed } from "../../errors.ts";
import { OPERATIONS } from "../../request.ts";
import { borrowedShapes } from "../shapes.ts";

export const gatekeeperShapes = lazy(() => {
  const { metadata, selector, failurePolicy, namedExpressions, validations } = borrowedShapes();
  const strings = z.array(z.string()).default([]);
  const action = z.enum(["deny", "warn", "dryrun"]);

  const source = z.strictObject({
    failurePolicy,
    // Gatekeeper reads the singular, and passes over the plural without a word.
    matchCondition: namedExpressions,
    variables: namedExpressions,
    validations,
    generateVAP: z.boolean().optional(),
  });

  const target = z.strictObject({
    target: z.string(),
    operations: z.array(z.enum([...OPERATIONS, "*"])).optional(),
    code: z.array(z.strictObject({ engine: z.string(), source: z.custom<Json>() })).default([]),
    rego: z.string().optional(),
    libs: strings,
  });

  const validation = z.object({
    openAPIV3Schema: z.custom<JsonObject>().optional(),
    legacySchema: z.boolean().optional(),
  });
  const crd = z.object({ names: z.object({ kind: z.string().min(1) }), validation: validation.optional() });
  const template = z.object({
    metadata,
    spec: z.strictObject({ crd: z.object({ spec: crd }), targets: z.tuple([target]) }),
  });

  const match = z.strictObject({
    kinds: z.array(z.strictObject({ apiGroups: strings, kinds: strings })).default([]),
    scope: z.enum(["*", "Cluster", "Namespaced"]).default("*"),
    namespaces: strings,
    excludedNamespaces: strings,
    labelSelector: selector.optional(),
    namespaceSelector: selector.optional(),
    name: z.string().optional(),
    source: z.enum(["All", "Generated", "Original"]).default("All"),
  });

  const scopedAction = z.strictObject({ action, enforcementPoints: z.array(z.strictObject({ name: z.string() })) });
  const constraint = z.object({
    metadata,
    spec: z
      .strictObject({
        match: match.prefault({}),
        parameters: z.custom<Json>().optional(),
        enforcementAction: z.enum([...action.options, "scoped"]).default("deny"),
        scopedEnforcementActions: z.array(scopedAction).default([]),
      })
      .prefault({}),
  });

  const applyTo = z.array(z.object({ groups: strings, versions: strings, kinds: strings })).optional();
  const applied = z.object({ metadata, spec: z.object({ applyTo, match: match.prefault({}) }) });

  const exclusions = z.array(z.object({ excludedNamespaces: strings, processes: strings })).default([]);
  const config = z.object({ spec: z.object({ match: exclusions }).prefault({}) });

  return { source, template, match, constraint, applied, config };
});

export type Gatekeeper = Parsed<typeof gatekeeperShapes>;
