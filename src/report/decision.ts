import * as z from "zod";
import type { Ruling } from "../engine/admit.ts";
import { truncate } from "../formats/wording.ts";
import { ACTIONS, OPERATIONS } from "../policy/request.ts";
import { describeProfile } from "./plain.ts";

const MOST_FINDINGS = 20;
const LONGEST_TEXT = 500;
export const HOUR = 3_600_000;

const text = z.string().max(LONGEST_TEXT);

/** An entry of a cluster's log. This is a storage format. */
export const decisionFormat = z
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
    findings: z.array(z.object({ rule: text, action: z.enum(ACTIONS), path: text, message: text })).max(MOST_FINDINGS),
  })
  .meta({ id: "Decision" });

export const batchFormat = z.object({
  decisions: z.array(decisionFormat),
  passes: z
    .array(z.object({ hour: z.int(), count: z.int().min(0) }))
    .describe("Requests with no finding, by hour since the epoch."),
});

export type Decision = z.infer<typeof decisionFormat>;
export type Batch = z.infer<typeof batchFormat>;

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

function decisionOf(
  { review, result, selection }: Ruling,
  id: string,
  now: Date,
  judgedBy: Decision["judgedBy"],
): Decision {
  const short = (value: string | undefined): string => truncate(value ?? "", LONGEST_TEXT);
  const { operation, subResource, userInfo, dryRun } = review.request;
  const findings = result.findings.toSorted(
    (left, right) => ACTIONS.indexOf(left.action) - ACTIONS.indexOf(right.action),
  );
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
    findings: findings.slice(0, MOST_FINDINGS).map(({ rule, action, path, message }) => ({
      rule: short(rule),
      action,
      path: short(path),
      // A rule can print what it reads.
      message: result.kind === "Secret" && !review.redacted ? "" : short(message),
    })),
  };
}

/** Decisions that wait to be stored. When it is full, the oldest go. */
export class DecisionQueue {
  /** How many were pushed out. */
  lost = 0;
  private decisions: Entry[] = [];
  private passes = new Map<number, number>();
  private readonly capacity: number;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  get size(): number {
    return this.decisions.length;
  }

  get isEmpty(): boolean {
    return this.decisions.length + this.passes.size === 0;
  }

  record(ruling: Ruling, now: Date, judgedBy: Decision["judgedBy"], newId: () => string): void {
    if (ruling.result.findings.length === 0) this.count(Math.floor(now.getTime() / HOUR), 1);
    else this.decisions.push(entryOf(decisionOf(ruling, ruling.review.decisionId ?? newId(), now, judgedBy)));
    this.trim();
  }

  /** Hands over batches until none is left. One that `send` refuses is kept, and its error thrown. */
  async flush(send: (batch: Entries) => Promise<unknown>, batchSize = 200): Promise<void> {
    while (!this.isEmpty) {
      const batch = {
        decisions: this.decisions.splice(0, batchSize),
        passes: [...this.passes].map(([hour, count]) => ({ hour, count })),
      };
      this.passes = new Map();
      try {
        await send(batch);
      } catch (error) {
        this.decisions = [...batch.decisions, ...this.decisions];
        for (const { hour, count } of batch.passes) this.count(hour, count);
        this.trim();
        throw error;
      }
    }
  }

  private count(hour: number, more: number): void {
    this.passes.set(hour, (this.passes.get(hour) ?? 0) + more);
  }

  private trim(): void {
    if (this.size > this.capacity) this.lost += this.decisions.splice(0, this.size - this.capacity).length;
  }
}
