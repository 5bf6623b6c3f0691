import * as z from "zod";
import { ACTIONS } from "../primitives/diagnostic.ts";

/** Requests in which a rule denied, warned or audited. */
const figures = z.object({ denied: z.int(), warned: z.int(), audited: z.int() });

/** What the counts by rule lack. */
const gaps = z
  .object({
    keptSince: z.string().describe("The log is full, and has dropped decisions from before this time."),
    uncounted: z.int().describe("So many decisions still wait to be indexed."),
  })
  .partial();

export const activityShape = gaps.extend({
  hours: z.array(z.object({ time: z.string(), allowed: z.int(), warned: z.int(), denied: z.int() })),
  rules: z.array(figures.extend({ rule: z.string() })).describe("By denials, then by warnings."),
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

export const impactShape = gaps.extend({
  hours: z.array(figures.extend({ time: z.string() })),
  workloads: z.array(workload).describe("The last seen first, whether in a dry run or not."),
  next: z.string().nullable(),
});

export type Gaps = z.infer<typeof gaps>;
export type Figures = z.infer<typeof figures>;
export type Activity = z.infer<typeof activityShape>;
export type Workload = z.infer<typeof workload>;
export type Impact = z.infer<typeof impactShape>;
