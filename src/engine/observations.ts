import type { Exception } from "../policy/exceptions.ts";
import type { Action, Span } from "../primitives/diagnostic.ts";
import type { FieldPath } from "../primitives/field-path.ts";
import { LIMITS } from "../primitives/limits.ts";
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

export interface Exemption {
  readonly observation: Observation;
  readonly exception: Exception;
  readonly endsSoon: boolean;
}

/** Decides what becomes of an observation, before it counts against any limit. */
export interface Screen {
  pass<Item extends Observation>(item: Item, found: Observations<Item>): void;
}

export const UNSCREENED: Screen = { pass: (item, found) => found.keep(item) };

/** Collects what is found in one object. Each action has its own limit, so that warnings cannot crowd out a denial. */
export class Observations<Item extends Observation = Observation> {
  readonly items: Item[] = [];
  readonly exempted: Exemption[] = [];
  readonly skipped: Skip[] = [];
  private readonly counts: Record<Action, number> = { deny: 0, warn: 0, audit: 0 };
  readonly screen: Screen;

  constructor(screen: Screen) {
    this.screen = screen;
  }

  get hasDenials(): boolean {
    return this.counts.deny > 0;
  }

  get droppedDenials(): boolean {
    return this.counts.deny > LIMITS.findingsPerObject;
  }

  add(item: Item): void {
    this.screen.pass(item, this);
  }

  /** For what has already passed the screen. */
  keep(item: Item): void {
    const count = ++this.counts[item.action];
    if (count <= LIMITS.findingsPerObject) this.items.push(item);
    else if (count === LIMITS.findingsPerObject + 1) {
      const message = `Only the first ${LIMITS.findingsPerObject} findings of each action are listed.`;
      this.skip({ rule: item.rule, reason: "too-many-findings", message });
    }
  }

  exempt(exemption: Exemption): void {
    if (this.exempted.length < LIMITS.findingsPerObject) this.exempted.push(exemption);
  }

  skip(entry: Skip): void {
    const isKnown = this.skipped.some(({ rule, reason }) => rule === entry.rule && reason === entry.reason);
    if (!isKnown) this.skipped.push(entry);
  }

  /** Takes over what another collection holds, with `items` in place of its own. */
  absorb(other: Pick<Observations, "exempted" | "skipped">, items: readonly Item[]): void {
    for (const item of items) this.keep(item);
    for (const exemption of other.exempted) this.exempt(exemption);
    for (const entry of other.skipped) this.skip(entry);
  }
}
