import type { FieldPath } from "../formats/field-path.ts";
import { LIMITS } from "../formats/limits.ts";
import type { Span } from "../manifest/source.ts";
import type { Action } from "../policy/request.ts";
import type { Skip } from "./verdict.ts";

/** A finding before it has a place in a file. */
export interface Observation {
  readonly rule: string;
  readonly action: Action;
  readonly path: FieldPath;
  readonly message: string;
  readonly fix?: string | undefined;
  readonly error?: true;
  /** The key is at fault, not its value. */
  readonly atKey?: boolean | undefined;
  /** Where in the string at the path. */
  readonly offset?: number | undefined;
  /** For a finding about the text itself. */
  readonly span?: Span;
}

/** Collects what is found in one object. Each action has its own limit, so that warnings cannot crowd out a denial. */
export class Observations<Item extends Observation = Observation> {
  readonly items: Item[] = [];
  readonly skipped: Skip[] = [];
  private readonly counts: Record<Action, number> = { deny: 0, warn: 0, audit: 0 };

  get hasDenials(): boolean {
    return this.counts.deny > 0;
  }

  get droppedDenials(): boolean {
    return this.counts.deny > LIMITS.findingsPerObject;
  }

  add(item: Item): void {
    const count = ++this.counts[item.action];
    if (count <= LIMITS.findingsPerObject) this.items.push(item);
    else if (count === LIMITS.findingsPerObject + 1) {
      const message = `Only the first ${LIMITS.findingsPerObject} findings of each action are listed.`;
      this.skip({ rule: item.rule, reason: "too-many-findings", message });
    }
  }

  skip(entry: Skip): void {
    const isKnown = this.skipped.some(({ rule, reason }) => rule === entry.rule && reason === entry.reason);
    if (!isKnown) this.skipped.push(entry);
  }
}
