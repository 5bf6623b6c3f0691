import { nameOf, namespaceOf } from "../kubernetes/identity.ts";
import { Catalog, DEFINITION_KIND } from "../kubernetes/kinds.ts";
import { getOwn, type JsonObject } from "../primitives/json.ts";
import { lazy } from "../primitives/lazy.ts";
import { covers, type Projection, union } from "../primitives/projection.ts";
import type { Lookup, Reading } from "./fact-trail.ts";
import { ObjectIndex } from "./object-index.ts";

/** What is kept of the objects of a kind: under the empty key in every namespace, and more under some namespaces. */
export type KeptFields = Readonly<Record<string, Projection>>;

export const WHOLE: KeptFields = { "": true };

export function keptIn(fields: KeptFields, namespace: string): Projection {
  const [everywhere = {}, here] = [fields[""], namespace === "" ? undefined : getOwn(fields, namespace)];
  return here ? union(everywhere, here) : everywhere;
}

/** Says that the facts hold every object of a kind, so that one which is not among them does not exist. */
export interface Coverage {
  readonly kind: string;
  /** Empty for the whole cluster. */
  readonly namespace: string;
  /** In milliseconds since the epoch. */
  readonly freshUntil: number;
  /** Absent for whole objects. */
  readonly fields?: KeptFields | undefined;
}

const EVERY_KIND = "*";

/** For a cluster that may have facts of any kind, when they are not at hand. */
export const OUT_OF_REACH: readonly Coverage[] = [{ kind: EVERY_KIND, namespace: "", freshUntil: 0 }];

/** `partial` facts are fresh, but lack a field that is asked for. */
export type Knowledge = "fresh" | "partial" | "stale" | "none";

/** There are facts of the kind, but nothing may be concluded from them, nor from their absence. */
export const isUnreliable = (knowledge: Knowledge): boolean => knowledge === "stale" || knowledge === "partial";

const finds = (lookup: Lookup, kind: string, object: JsonObject): boolean =>
  lookup.kind === kind &&
  (lookup.namespace === "" || [lookup.namespace, ""].includes(namespaceOf(object))) &&
  (lookup.name === undefined || lookup.name === nameOf(object));

/** What is known of a cluster. Many requests share it, and its indexes. Its Secrets are redacted. */
export class ClusterFacts {
  readonly index: () => ObjectIndex;
  readonly catalog: () => Catalog;
  readonly coverage: readonly Coverage[];
  private readonly readings: readonly Reading[];

  constructor(
    index: () => ObjectIndex,
    catalog: () => Catalog,
    coverage: readonly Coverage[],
    readings: readonly Reading[] = [],
  ) {
    this.index = index;
    this.catalog = catalog;
    this.coverage = coverage;
    this.readings = readings;
  }

  static of(objects: readonly JsonObject[], coverage: readonly Coverage[]): ClusterFacts {
    const index = lazy(() => new ObjectIndex(objects));
    return new ClusterFacts(
      index,
      lazy(() => new Catalog(objects)),
      coverage,
    );
  }

  /** The same objects, with nothing about them fresh. */
  stale(): ClusterFacts {
    const coverage = this.coverage.map((entry) => ({ ...entry, freshUntil: 0 }));
    return new ClusterFacts(this.index, this.catalog, coverage);
  }

  /** For one request: what was read takes the place of all that these look-ups would find here. */
  correctedBy(readings: readonly Reading[]): ClusterFacts {
    if (readings.length === 0) return this;
    const objects = readings.flatMap((reading) => reading.objects);
    const isReplaced = (kind: string, object: JsonObject): boolean =>
      readings.some((reading) => finds(reading, kind, object));
    const index = lazy(() => new ObjectIndex(objects, this.index(), isReplaced));
    const hasDefinitions = readings.some(({ kind }) => kind === DEFINITION_KIND);
    const catalog = hasDefinitions ? lazy(() => new Catalog(objects, this.catalog())) : this.catalog;
    return new ClusterFacts(index, catalog, this.coverage, readings);
  }

  /** The kinds of the cluster and nothing else, for a caller who may not read its objects. */
  schemasOnly(): ClusterFacts {
    return new ClusterFacts(() => new ObjectIndex([]), this.catalog, []);
  }

  /** Whether this object, or its absence, was read for the request, and so is known however stale the rest is. */
  hasRead(kind: string, name: string): boolean {
    return this.readings.some((reading) => reading.kind === kind && reading.name === name);
  }

  /** `wanted` gives the fields that are to be read. It is only called for facts that are not whole. */
  knowledgeOf(kind: string, namespace: string | undefined, now: Date, wanted: () => Projection): Knowledge {
    const entries = this.entriesFor(kind, namespace);
    if (entries.length === 0) return "none";
    const fresh = entries.filter(({ freshUntil }) => freshUntil > now.getTime());
    if (fresh.length === 0) return "stale";
    const isEnough = fresh.some(({ fields }) => !fields || covers(keptIn(fields, namespace ?? ""), wanted()));
    return isEnough ? "fresh" : "partial";
  }

  /** Whether this is one of the facts, and only some of its fields were kept. */
  holdsPartOf(kind: string, object: JsonObject, now: Date): boolean {
    const namespace = namespaceOf(object);
    const isPartial = ({ fields, freshUntil }: Coverage): boolean =>
      fields !== undefined && freshUntil > now.getTime() && keptIn(fields, namespace) !== true;
    return this.entriesFor(kind, namespace).some(isPartial) && this.index().has(kind, object);
  }

  private entriesFor(kind: string, namespace: string | undefined): Coverage[] {
    return this.coverage.filter(
      (entry) =>
        (entry.kind === kind || entry.kind === EVERY_KIND) && (entry.namespace === "" || entry.namespace === namespace),
    );
  }
}

/** A copy of a cluster's objects that follows its changes. Each change costs the same, however many objects there are. */
export class FactCopy {
  private readonly index = new ObjectIndex([]);
  private catalog: Catalog | undefined;

  /** Either may be absent. */
  replace(kind: string, old: JsonObject | undefined, object: JsonObject | undefined): void {
    if (old) this.index.remove(kind, old);
    if (object) this.index.add(kind, object);
    if (kind === DEFINITION_KIND) this.catalog = undefined;
  }

  covering(coverage: readonly Coverage[]): ClusterFacts {
    const catalog = (): Catalog => {
      this.catalog ??= new Catalog(this.index.ofKind(DEFINITION_KIND));
      return this.catalog;
    };
    return new ClusterFacts(() => this.index, catalog, coverage);
  }
}
