import { Catalog } from "../kubernetes/kinds.ts";
import type { JsonObject } from "../primitives/json.ts";
import { lazy } from "../primitives/lazy.ts";
import { ObjectIndex } from "./object-index.ts";

/** Says that the facts hold every object of a kind, so that one which is not among them does not exist. */
export interface Coverage {
  readonly kind: string;
  /** Empty for the whole cluster. */
  readonly namespace: string;
  /** In milliseconds since the epoch. */
  readonly freshUntil: number;
}

export type Knowledge = "fresh" | "stale" | "none";

/** What is known of a cluster. Many requests share it, and its indexes. Its Secrets are redacted. */
export class ClusterFacts {
  readonly index: () => ObjectIndex;
  readonly catalog: () => Catalog;
  readonly coverage: readonly Coverage[];

  private constructor(index: () => ObjectIndex, catalog: () => Catalog, coverage: readonly Coverage[]) {
    this.index = index;
    this.catalog = catalog;
    this.coverage = coverage;
  }

  static of(objects: readonly JsonObject[], coverage: readonly Coverage[]): ClusterFacts {
    const index = lazy(() => new ObjectIndex(objects));
    return new ClusterFacts(
      index,
      lazy(() => new Catalog(objects)),
      coverage,
    );
  }

  /** The same objects. With no argument, nothing about them is fresh. */
  covering(coverage: readonly Coverage[] = this.coverage.map((entry) => ({ ...entry, freshUntil: 0 }))): ClusterFacts {
    return new ClusterFacts(this.index, this.catalog, coverage);
  }

  /** The kinds of the cluster and nothing else, for a caller who may not read its objects. */
  schemasOnly(): ClusterFacts {
    return new ClusterFacts(() => new ObjectIndex([]), this.catalog, []);
  }

  knowledgeOf(kind: string, namespace: string | undefined, now: Date): Knowledge {
    const entries = this.coverage.filter(
      (entry) => entry.kind === kind && (entry.namespace === "" || entry.namespace === namespace),
    );
    if (entries.length === 0) return "none";
    return entries.some(({ freshUntil }) => freshUntil > now.getTime()) ? "fresh" : "stale";
  }
}
