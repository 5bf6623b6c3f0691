import type { Ruling } from "../engine/admit.ts";
import { type Decision, decisionOf, type Entries, type Entry, entryOf, HOUR } from "./decision.ts";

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
