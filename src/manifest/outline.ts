import type { Span } from "../primitives/diagnostic.ts";
import type { FieldPath, PathStep } from "../primitives/field-path.ts";
import { getOrCreate } from "../primitives/lazy.ts";

/** Where a member of a list or mapping is written. */
export interface Place {
  readonly key: Span | undefined;
  readonly value: Span;
  /** Whether the value is short enough to point at: a scalar that is no block. */
  readonly inline: boolean;
}

/** Finds places in the text of a valid document. Only the lists and mappings on the way to one are indexed. */
export abstract class Outline {
  private readonly indexed = new Map<number, ReadonlyMap<PathStep, number>>();

  /** Nodes and members are numbers, which mean what a subclass likes. */
  protected abstract readonly root: number;
  /** None for a scalar. */
  protected abstract membersOf(node: number): ReadonlyMap<PathStep, number>;
  protected abstract nodeOf(member: number, step: PathStep): number;
  protected abstract placeOf(member: number, step: PathStep): Place | undefined;

  /** The place at a path, or else that of its nearest parent which has one. */
  find(path: FieldPath): { readonly place: Place | undefined; readonly exact: boolean } {
    let node = this.root;
    let place: Place | undefined;
    for (const step of path) {
      const member = this.members(node).get(step);
      if (member === undefined) return { place, exact: false };
      place = this.placeOf(member, step) ?? (place && { key: undefined, value: place.value, inline: false });
      node = this.nodeOf(member, step);
    }
    return { place, exact: true };
  }

  protected members(node: number): ReadonlyMap<PathStep, number> {
    return getOrCreate(this.indexed, node, () => this.membersOf(node));
  }
}
