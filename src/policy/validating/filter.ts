import type { Kind } from "../../kubernetes/kinds.ts";
import { matchesGlob } from "../../primitives/glob.ts";
import type { JsonObject } from "../../primitives/json.ts";
import { Unknowable } from "../expression.ts";
import type { Operation } from "../request.ts";

/** A request, as far as it decides which policies apply. */
export interface Candidate {
  readonly kind: Kind;
  readonly resource: { readonly group: string; readonly resource: string };
  readonly subresource: string;
  readonly operation: Operation;
  /** Empty for an object that has none. */
  readonly namespace: string;
  readonly object: JsonObject | null;
  readonly oldObject: JsonObject | null;
  request(): JsonObject;
}

/** Chooses requests in a way that resource rules cannot. Throws `Unknowable` when the answer turns on what is not known. */
export type Filter = (
  candidate: Candidate,
  /** Whether the labels of its Namespace match a selector, and pass a test. */
  inNamespace: (selector: JsonObject, test?: (labels: JsonObject) => boolean) => boolean,
) => boolean;

/** Requests by their kinds. Each name may hold wildcards. */
export interface KindRule {
  readonly group: string;
  readonly kind: string;
  /** Empty for the object itself. */
  readonly subresource: string;
  readonly operations: readonly Operation[];
}

/** One filter that decides outweighs any that cannot. */
function settledBy(decisive: boolean, filters: readonly Filter[]): Filter {
  return (candidate, inNamespace) => {
    let doubt: Unknowable | undefined;
    for (const filter of filters) {
      try {
        if (filter(candidate, inNamespace) === decisive) return decisive;
      } catch (error) {
        if (!(error instanceof Unknowable)) throw error;
        doubt ??= error;
      }
    }
    if (doubt) throw doubt;
    return !decisive;
  };
}

/** Leaves out what is not a filter, so that a list can say `spec.names && byName`. */
export const allOf = (...filters: (Filter | false | "" | undefined)[]): Filter =>
  settledBy(
    false,
    filters.filter((filter) => typeof filter === "function"),
  );

export const anyOf = (...filters: Filter[]): Filter => settledBy(true, filters);

export const not =
  (filter: Filter): Filter =>
  (candidate, inNamespace) =>
    !filter(candidate, inNamespace);

export const isNamespace = ({ kind }: Candidate): boolean => kind.groupKind === "core/Namespace";

export const matchesAny = (patterns: readonly string[], text: string): boolean =>
  patterns.some((pattern) => matchesGlob(pattern, text));
