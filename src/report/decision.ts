import * as z from "zod";
import type { Ruling } from "../engine/admit.ts";
import type { Finding } from "../engine/verdict.ts";
import { OPERATIONS } from "../policy/request.ts";
import { ACTIONS } from "../primitives/diagnostic.ts";
import { truncate } from "../primitives/wording.ts";
import { describeProfile } from "./plain.ts";

const MOST_FINDINGS = 20;
const LONGEST_TEXT = 500;
export const HOUR = 3_600_000;

const text = z.string().max(LONGEST_TEXT);
const finding = z.object({ rule: text, action: z.enum(ACTIONS), path: text, message: text });

/** An entry of a cluster's log. This is a storage format. */
export const decisionShape = z
  .object({
    id: text,
    time: z.iso.datetime({ precision: 3 }),
    verdict: z.enum(["allow", "warn", "deny"]),
    user: text,
    operation: z.enum(OPERATIONS),
    kind: text,
    namespace: text,
    name: text,
    subresource: text,
    dryRun: z.boolean(),
    profile: text.describe("name@revision"),
    judgedBy: z.enum(["service", "agent"]),
    findings: z.array(finding).max(MOST_FINDINGS),
    exempted: z
      .array(finding.extend({ reason: text, expires: text }))
      .max(MOST_FINDINGS)
      .optional()
      .describe("The findings that an exception set aside, if any."),
  })
  .meta({ id: "Decision" });

export const batchShape = z.object({
  decisions: z.array(decisionShape),
  passes: z
    .array(z.object({ hour: z.int(), count: z.int().min(0) }))
    .describe("Requests with no finding, by hour since the epoch."),
});

export type Decision = z.infer<typeof decisionShape>;
export type Batch = z.infer<typeof batchShape>;

/** A decision on its way to storage. As one text it is cheap to keep, and to hand to a Durable Object. */
export interface Entry extends Pick<Decision, "id" | "time" | "verdict"> {
  readonly json: string;
}

export interface Entries extends Pick<Batch, "passes"> {
  readonly decisions: readonly Entry[];
}

export function entryOf(decision: Decision): Entry {
  return { id: decision.id, time: decision.time, verdict: decision.verdict, json: JSON.stringify(decision) };
}

function mostSevere<Each extends Finding>(findings: readonly Each[]): Each[] {
  return findings
    .toSorted((left, right) => ACTIONS.indexOf(left.action) - ACTIONS.indexOf(right.action))
    .slice(0, MOST_FINDINGS);
}

export function decisionOf(
  { review, result, selection }: Ruling,
  id: string,
  now: Date,
  judgedBy: Decision["judgedBy"],
): Decision {
  const short = (value: string | undefined): string => truncate(value ?? "", LONGEST_TEXT);
  const { operation, subResource, userInfo, dryRun } = review.request;
  const logged = ({ rule, action, path, message }: Finding): z.infer<typeof finding> => ({
    rule: short(rule),
    action,
    path: short(path),
    // A rule can print what it reads.
    message: result.kind === "Secret" && !review.redacted ? "" : short(message),
  });
  const exempted = mostSevere(result.exempted).map((each) => ({
    ...logged(each),
    reason: short(each.reason),
    expires: short(each.expires),
  }));
  return {
    id,
    time: now.toISOString(),
    verdict: result.verdict,
    user: short(userInfo?.username),
    operation,
    kind: short(result.kind),
    namespace: short(result.namespace),
    name: short(result.name),
    subresource: short(subResource),
    dryRun: dryRun ?? false,
    profile: describeProfile(selection.profile),
    judgedBy,
    findings: mostSevere(result.findings).map(logged),
    exempted: exempted.length > 0 ? exempted : undefined,
  };
}
