import { ClusterFacts } from "../engine/cluster-facts.ts";
import { fromJsonText } from "../manifest/json-text.ts";
import type { JsonObject } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { LIMITS } from "../primitives/limits.ts";
import type { FactChanges } from "../store/fact-table.ts";
import type { RequestContext } from "./environment.ts";
import { Replica } from "./replica.ts";
import { withCluster } from "./storage.ts";

interface Held {
  readonly object: JsonObject;
  readonly size: number;
}

/** This isolate's copy of one cluster's facts. */
export class FactCache extends Replica {
  facts: ClusterFacts = ClusterFacts.of([], []);
  /** In characters of JSON. */
  size = 0;
  private readonly cluster: string;
  private readonly held = new Map<string, Held>();
  private sequence = 0;

  constructor(cluster: string) {
    super();
    this.cluster = cluster;
  }

  protected override async read(context: RequestContext): Promise<void> {
    const from = this.sequence;
    const ask = (sequence: number): Promise<FactChanges> =>
      withCluster(context.env, this.cluster, (store) => store.factsSince(sequence));
    let page = await ask(from);
    const isAnew = from > 0 && from < page.horizon;
    if (isAnew) page = await ask(0);
    const changes = [...page.facts];
    while (page.hasMore) {
      page = await ask(page.sequence);
      changes.push(...page.facts);
    }
    // A read that started later has already brought all this.
    if (page.sequence < this.sequence) return;

    if (isAnew) this.held.clear();
    for (const { kind, namespace, name, object } of changes) {
      const key = `${kind} ${namespace} ${name}`;
      if (object === null) this.held.delete(key);
      else this.held.set(key, { object: fromJsonText(object) as JsonObject, size: object.length });
    }
    this.sequence = page.sequence;
    if (changes.length === 0 && !isAnew) {
      this.facts = this.facts.covering(page.coverage);
    } else {
      const all = [...this.held.values()];
      this.facts = ClusterFacts.of(
        all.map(({ object }) => object),
        page.coverage,
      );
      this.size = all.reduce((total, { size }) => total + size, 0);
      makeRoomFor(this);
    }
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
