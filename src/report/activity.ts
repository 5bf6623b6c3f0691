import * as z from "zod";
import { ACTIONS } from "../primitives/diagnostic.ts";

/** Requests in which a rule denied, warned or audited. */
const figures = z.object({ denied: z.int(), warned: z.int(), audited: z.int() });

const keptSince = z
  .string()
  .optional()
  .describe("Set when the log is full: rules are only counted in full from this time on.");

export const activityShape = z.object({
  hours: z.array(z.object({ time: z.string(), allowed: z.int(), warned: z.int(), denied: z.int() })),
  rules: z.array(figures.extend({ rule: z.string() })).describe("By denials, then by warnings."),
  keptSince,
});

const workload = z.object({
  kind: z.string(),
  namespace: z.string(),
  name: z.string(),
  lastSeen: z.string(),
  action: z.enum(ACTIONS).describe("What the rule did that time."),
  requests: z.int().describe("In the whole log, without dry runs."),
  dryRuns: z.int(),
});

export const impactShape = z.object({
  hours: z.array(figures.extend({ time: z.string() })),
  workloads: z.array(workload).describe("The last seen first, whether in a dry run or not."),
  next: z.string().nullable(),
  keptSince,
});

export type Figures = z.infer<typeof figures>;
export type Activity = z.infer<typeof activityShape>;
export type Workload = z.infer<typeof workload>;
export type Impact = z.infer<typeof impactShape>;
