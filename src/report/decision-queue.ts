import type { Ruling } from "../engine/admit.ts";
import { type Decision, decisionOf, type Entries, type Entry, entryOf, HOUR } from "./decision.ts";

type Passes = Entries["passes"][number];

/** Decisions that wait to be stored. When it is full the oldest go, and a denial only when nothing else is left. */
export class DecisionQueue {
  /** How many were pushed out. */
  lost = 0;
  private denials: Entry[] = [];
  private others: Entry[] = [];
  private passes = new Map<number, Passes>();
  private readonly capacity: number;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  get size(): number {
    return this.denials.length + this.others.length;
  }

  get isEmpty(): boolean {
    return this.size + this.passes.size === 0;
  }

  record(ruling: Ruling, now: Date, judgedBy: Decision["judgedBy"], newId: () => string): void {
    const { result, review } = ruling;
    if (result.findings.length + result.exempted.length === 0) {
      this.count({ hour: Math.floor(now.getTime() / HOUR), count: 1, dryRuns: review.request.dryRun ? 1 : 0 });
      return;
    }
    const decision = decisionOf(ruling, review.decisionId ?? newId(), now, judgedBy);
    (decision.verdict === "deny" && !decision.dryRun ? this.denials : this.others).push(entryOf(decision));
    this.trim();
  }

  /** Hands over batches until none is left. One that `send` refuses is kept, and its error thrown. */
  async flush(send: (batch: Entries) => Promise<unknown>, batchSize = 200): Promise<void> {
    while (!this.isEmpty) {
      const denials = this.denials.splice(0, batchSize);
      const others = this.others.splice(0, batchSize - denials.length);
      const passes = [...this.passes.values()];
      this.passes = new Map();
      try {
        await send({ decisions: [...denials, ...others], passes });
      } catch (error) {
        this.denials = [...denials, ...this.denials];
        this.others = [...others, ...this.others];
        for (const each of passes) this.count(each);
        this.trim();
        throw error;
      }
    }
  }

  private count({ hour, count, dryRuns = 0 }: Passes): void {
    const known = this.passes.get(hour);
    this.passes.set(hour, { hour, count: count + (known?.count ?? 0), dryRuns: dryRuns + (known?.dryRuns ?? 0) });
  }

  private trim(): void {
    for (const entries of [this.others, this.denials])
      if (this.size > this.capacity) this.lost += entries.splice(0, this.size - this.capacity).length;
  }
}
