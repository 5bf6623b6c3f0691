import type { Ruling } from "../engine/admit.ts";
import { type Decision, decisionOf, type Entries, type Entry, entryOf, HOUR } from "./decision.ts";

/** Decisions that wait to be stored. When it is full the oldest go, and a denial only when nothing else is left. */
export class DecisionQueue {
  /** How many were pushed out. */
  lost = 0;
  private denials: Entry[] = [];
  private others: Entry[] = [];
  private passes = new Map<number, number>();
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
      this.count(Math.floor(now.getTime() / HOUR), 1);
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
      const passes = [...this.passes].map(([hour, count]) => ({ hour, count }));
      this.passes = new Map();
      try {
        await send({ decisions: [...denials, ...others], passes });
      } catch (error) {
        this.denials = [...denials, ...this.denials];
        this.others = [...others, ...this.others];
        for (const { hour, count } of passes) this.count(hour, count);
        this.trim();
        throw error;
      }
    }
  }

  private count(hour: number, more: number): void {
    this.passes.set(hour, (this.passes.get(hour) ?? 0) + more);
  }

  private trim(): void {
    for (const entries of [this.others, this.denials])
      if (this.size > this.capacity) this.lost += entries.splice(0, this.size - this.capacity).length;
  }
}
