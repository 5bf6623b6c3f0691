import type { JsonObject } from "../primitives/json.ts";

/** The objects of a cluster among which a rule has looked. */
export interface Lookup {
  readonly kind: string;
  /** Empty for the whole cluster. */
  readonly namespace: string;
  /** Absent for a search. */
  readonly name?: string | undefined;
}

/** What the API server gave for a look-up, after the review had arrived. */
export interface Reading extends Lookup {
  readonly objects: readonly JsonObject[];
}

/** For one review. */
export const MOST_READINGS = 64;

export const lookupKey = ({ kind, namespace, name }: Lookup): string => JSON.stringify([kind, namespace, name]);

/** The facts that one ruling rests on. */
export class FactTrail {
  /** With those of which it only asked whether they are known. */
  readonly kinds: Set<string> = new Set();
  private readonly distinct = new Map<string, Lookup>();

  get lookups(): Lookup[] {
    return [...this.distinct.values()];
  }

  note(lookup: Lookup): void {
    this.kinds.add(lookup.kind);
    this.distinct.set(lookupKey(lookup), lookup);
  }

  /** Whether no other fact could change the ruling. */
  isWithin(readings: readonly Reading[]): boolean {
    const [kinds, keys] = [readings.map(({ kind }) => kind), readings.map(lookupKey)];
    return (
      [...this.kinds].every((kind) => kinds.includes(kind)) &&
      [...this.distinct.keys()].every((key) => keys.includes(key))
    );
  }
}
