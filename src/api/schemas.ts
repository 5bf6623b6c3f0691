import type { RouteConfig } from "@hono/zod-openapi";
import * as z from "zod";
import type { Finding, Verdict } from "../engine/verdict.ts";
import { ACTIONS } from "../primitives/diagnostic.ts";

// These describe replies in /openapi.json. `satisfies` keeps them in step with the engine's types.

const outcome = z.enum(["allow", "warn", "deny"]);
const place = { file: z.string().optional(), line: z.int().optional() };

const steps = z.array(z.union([z.string(), z.int()]));

const edit = z.union([
  z.object({ op: z.literal("set"), path: steps, value: z.any() }),
  z.object({ op: z.literal("remove"), path: steps }),
  z.object({ op: z.literal("quote"), path: steps }),
  z.object({ op: z.enum(["move", "copy"]), from: steps, path: steps }),
]);

const finding = z.object({
  rule: z.string().describe("module/rule"),
  action: z.enum(ACTIONS),
  path: z.string().describe("The field in the user's file. Empty for the whole object."),
  message: z.string(),
  fix: z.string().optional(),
  mend: z
    .object({ safe: z.boolean().describe("The object keeps its meaning."), edits: z.array(edit) })
    .optional()
    .describe("The edits that kubeverdict fix makes for it, in order."),
  error: z.literal(true).optional().describe("The rule failed to run."),
  old: z.literal(true).optional().describe("The part `base` has it too."),
  ...place,
  column: z.int().optional(),
  endColumn: z.int().optional(),
}) satisfies z.ZodType<Finding>;

const result = z.object({
  apiVersion: z.string().optional(),
  kind: z.string().optional(),
  namespace: z.string().optional(),
  name: z.string().optional(),
  ...place,
  root: z.string().optional().describe("Only the command line sets this."),
  environment: z.string().optional().describe("Only the command line sets this."),
  verdict: outcome,
  findings: z.array(finding),
  exempted: z.array(
    finding.extend({
      reason: z.string(),
      expires: z
        .string()
        .optional()
        .describe("Only what the part `waiver` or a PolicyException exempts can be without one."),
      exception: z.string().optional().describe("The id of an exception of that part."),
      baseline: z.string().optional().describe("The entry of its baseline."),
    }),
  ),
  skipped: z.array(z.object({ rule: z.string(), reason: z.string(), message: z.string() })),
});

export const verdictSchema = z
  .object({
    verdict: outcome,
    allowed: z.boolean(),
    kubernetes: z.string(),
    profile: z.object({ name: z.string(), revision: z.int().optional() }),
    modules: z.array(z.object({ name: z.string(), version: z.string(), digest: z.string() })),
    rules: z.array(z.object({ id: z.string(), reason: z.string() })).optional(),
    notes: z.array(z.string()).optional(),
    typos: z
      .array(finding.pick({ message: true, file: true, line: true, column: true, endColumn: true }).required())
      .optional()
      .describe("The places of those notes that are about a typo in a policy."),
    summary: z.object({ objects: z.int(), denied: z.int(), warned: z.int(), skipped: z.int() }),
    fetched: z
      .array(
        z.object({
          type: z.enum(["git", "artifact", "chart", "file"]),
          url: z.string(),
          name: z.string().optional(),
          version: z.string().optional(),
          digest: z.string(),
          mirror: z.string().optional(),
        }),
      )
      .optional()
      .describe("Only the command line sets this."),
    results: z.array(result),
  })
  .meta({ id: "Verdict" }) satisfies z.ZodType<Verdict>;

const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    ...place,
    column: z.int().optional(),
  })
  .meta({ id: "Problem" });

export interface DescribedReply {
  readonly description: string;
  readonly content: Record<string, { schema: z.ZodType }>;
}

export const jsonReply = (description: string, schema: z.ZodType): DescribedReply => ({
  description,
  content: { "application/json": { schema } },
});

type Body = Pick<NonNullable<RouteConfig["request"]>, "body">;

export const jsonBody = (schema: z.ZodType): Body => ({
  body: { required: true, content: { "application/json": { schema } } },
});

/** YAML or JSON, or a form of such files. */
export const YAML_BODY: Body = { body: { required: true, content: { "application/yaml": { schema: z.string() } } } };

export const problemReply = (description: string): DescribedReply => ({
  description,
  content: { "application/problem+json": { schema: problemSchema } },
});

export const REFUSALS: Record<number, DescribedReply> = {
  400: problemReply("The query, a policy or the body is not valid."),
  401: problemReply("The token is missing or not valid."),
  403: problemReply("The token has another scope, or is for another cluster."),
  503: problemReply("Storage cannot be reached."),
  413: problemReply("The request is past a limit."),
};
