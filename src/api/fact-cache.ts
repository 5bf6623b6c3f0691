import { type ClusterFacts, FactCopy, OUT_OF_REACH } from "../engine/cluster-facts.ts";
import { fromJsonText } from "../manifest/json-text.ts";
import type { JsonObject } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { LIMITS } from "../primitives/limits.ts";
import type { FactChanges, FactRow } from "../store/fact-table.ts";
import type { RequestContext } from "./environment.ts";
import { Replica } from "./replica.ts";
import { withCluster } from "./storage.ts";

/** A call to storage that is this old may have died with its request, so the next reader makes another. */
const OVERDUE = 3000;

interface Held {
  readonly object: JsonObject;
  readonly size: number;
}

/** This isolate's copy of one cluster's facts. All requests share one load, which outlasts their patience. */
export class FactCache extends Replica {
  private copy = new FactCopy();
  facts: ClusterFacts = this.copy.covering(OUT_OF_REACH);
  /** In characters of JSON. */
  size = 0;
  private readonly cluster: string;
  private readonly held = new Map<string, Map<string, Held>>();
  private sequence = 0;
  /** The last write before the copy was started. Earlier deletions are of objects that it never had. */
  private origin = 0;
  private call: { readonly startedAt: number; readonly done: Promise<void> } | undefined;
  private calls = 0;
  /** The number of the last call that found the end. */
  private completeAt = 0;

  constructor(cluster: string) {
    super();
    this.cluster = cluster;
  }

  protected override async read(context: RequestContext): Promise<void> {
    // A call that has already started may miss a write.
    for (const earlier = this.calls; this.completeAt <= earlier; ) await this.nextPage(context);
  }

  private nextPage({ env }: RequestContext): Promise<void> {
    if (this.call && Date.now() - this.call.startedAt < OVERDUE) return this.call.done;
    const [number, from] = [++this.calls, this.sequence];
    const done: Promise<void> = withCluster(env, this.cluster, (store) => store.factsSince(from))
      .then((page) => {
        if (from === this.sequence && number > this.completeAt && this.take(page)) this.completeAt = number;
      })
      .finally(() => {
        if (this.call?.done === done) this.call = undefined;
      });
    this.call = { startedAt: Date.now(), done };
    return done;
  }

  /** Says whether the copy is now complete. */
  private take(page: FactChanges): boolean {
    if (this.sequence === 0) this.origin = page.latest;
    const hasMissedDeletions = Math.max(this.sequence, this.origin) < page.horizon;
    if (hasMissedDeletions) {
      [this.copy, this.size, this.sequence] = [new FactCopy(), 0, 0];
      this.held.clear();
    } else {
      for (const row of page.facts) this.put(row);
      this.sequence = page.sequence;
      makeRoomFor(this);
    }
    const isComplete = !hasMissedDeletions && !page.hasMore;
    this.facts = this.copy.covering(isComplete ? page.coverage : OUT_OF_REACH);
    return isComplete;
  }

  private put({ kind, namespace, name, object: text }: FactRow): void {
    const held = getOrCreate(this.held, `${kind} ${namespace}`, () => new Map<string, Held>());
    const old = held.get(name);
    const next = text === null ? undefined : { object: fromJsonText(text) as JsonObject, size: text.length };
    if (next) held.set(name, next);
    else held.delete(name);
    if (held.size === 0) this.held.delete(`${kind} ${namespace}`);
    this.copy.replace(kind, old?.object, next?.object);
    this.size += (next?.size ?? 0) - (old?.size ?? 0);
  }
}

const caches = new Map<string, FactCache>();

/** An isolate has room for the facts of one large cluster, or of many small ones. */
function makeRoomFor(newest: FactCache): void {
  let total = [...caches.values()].reduce((sum, { size }) => sum + size, 0);
  for (const [name, cache] of caches) {
    if (total > LIMITS.factCharacters && cache !== newest && caches.delete(name)) total -= cache.size;
  }
}

export const factCacheOf = (cluster: string): FactCache => getOrCreate(caches, cluster, () => new FactCache(cluster));
