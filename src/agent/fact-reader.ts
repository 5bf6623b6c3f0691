import type { Resource } from "../cluster/api.ts";
import { findResource } from "../cluster/discovery.ts";
import { asFact } from "../cluster/facts.ts";
import { keptIn } from "../engine/cluster-facts.ts";
import { type Lookup, lookupKey, type Reading } from "../engine/fact-trail.ts";
import type { Index } from "../engine/object-index.ts";
import { namespaceOf } from "../kubernetes/identity.ts";
import type { JsonObject } from "../primitives/json.ts";
import { union } from "../primitives/projection.ts";
import type { Mirror } from "./mirror.ts";
import { objectKey, type Reflector } from "./reflector.ts";

const TIMEOUT = 2000;
const MOST_SEARCHED = 200;

const BY_NAMESPACE: Index = { name: "namespace", keysOf: (object) => [namespaceOf(object)] };

/** Reads from the API server what a rule has looked up, since a watch is always a little behind. */
export class FactReader {
  private readonly mirror: Mirror;
  /** For each look-up, the last read that was asked for. */
  private readonly reads = new Map<string, { readonly result: Promise<Reading | undefined>; hasStarted: boolean }>();

  constructor(mirror: Mirror) {
    this.mirror = mirror;
  }

  /** Whether it is for one object, which the mirror has. */
  isHit(lookup: Lookup): boolean {
    const { namespace, name } = lookup;
    const objects = this.mirror.reflectorFor(lookup)?.objects;
    return name !== undefined && [namespace, ""].some((where) => objects?.has(objectKey(where, name)));
  }

  /** Whether it is a search among so many objects that reading them for each review would burden the API server. */
  isTooWide(lookup: Lookup): boolean {
    const { kind, namespace, name } = lookup;
    const reflector = this.mirror.reflectorFor(lookup);
    if (name !== undefined || !reflector || reflector.objects.size <= MOST_SEARCHED) return false;
    if (namespace === "" || !reflector.resource?.namespaced) return true;
    return this.mirror.facts().index().lookUp(kind, BY_NAMESPACE, namespace).length > MOST_SEARCHED;
  }

  /**
   * Gives nothing if it cannot be read. A read that has started may miss a write, so those who ask meanwhile share the
   * next one.
   */
  read(lookup: Lookup): Promise<Reading | undefined> {
    const key = lookupKey(lookup);
    const last = this.reads.get(key);
    if (last && !last.hasStarted) return last.result;
    const result = Promise.resolve(last?.result).then(async () => {
      next.hasStarted = true;
      const reading = await this.fetch(lookup).catch(() => undefined);
      if (this.reads.get(key) === next) this.reads.delete(key);
      return reading;
    });
    const next = { result, hasStarted: false };
    this.reads.set(key, next);
    return result;
  }

  private async fetch(lookup: Lookup): Promise<Reading | undefined> {
    const { kind, name } = lookup;
    const reflector = this.mirror.reflectorFor(lookup);
    if (!reflector) return undefined;
    const resource = await this.resourceOf(reflector);
    if (!resource) return { ...lookup, objects: [] };
    const namespace = resource.namespaced ? lookup.namespace : "";

    const { fields, wanted } = reflector;
    const keep = (object: JsonObject): JsonObject =>
      asFact(object, union(keptIn(fields, namespaceOf(object)), keptIn(wanted, namespaceOf(object))));
    // Unlike a get, this takes no right beyond those that watching does.
    const query =
      name === undefined ? undefined : { fieldSelector: `metadata.name=${name.replace(/[\\,=]/g, "\\$&")}` };
    const { objects } = await this.mirror.api.list(
      resource,
      namespace,
      { query, signal: AbortSignal.timeout(TIMEOUT) },
      keep,
    );
    return { kind, namespace: lookup.namespace, name, objects };
  }

  /** The reflector may have yet to find a kind whose CRD has just come. */
  private async resourceOf({ resource, need, freshUntil }: Reflector): Promise<Resource | undefined> {
    if (resource) return resource;
    const [group = "", kind = ""] = need.kind.split("/");
    const known = this.mirror.facts().catalog().find({ group, version: "", kind });
    const mayBeServed = freshUntil === 0 || (known.origin === "unknown" && known.definition);
    return mayBeServed ? findResource(this.mirror.api, need.kind) : undefined;
  }
}
