import { type ClusterApi, ClusterError, type Resource, WATCH_SECONDS } from "../cluster/api.ts";
import { findResource } from "../cluster/discovery.ts";
import { asFact } from "../cluster/facts.ts";
import { type FactCopy, type KeptFields, keptIn } from "../engine/cluster-facts.ts";
import type { FactNeed } from "../engine/fact-needs.ts";
import { metadataOf, nameOf, namespaceOf } from "../kubernetes/identity.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { LimitError } from "../primitives/errors.ts";
import { type JsonObject, jsonEquals, stringOrEmpty } from "../primitives/json.ts";
import { LIMITS } from "../primitives/limits.ts";
import { repeat } from "./loop.ts";

/** Facts go stale when two watches in a row have brought no sign of life. */
const FRESH_FOR = (2 * WATCH_SECONDS + 30) * 1000;
const PAUSE = 100;
/** How long a kind is taken to stay unserved when no CRD has changed. An aggregated API can come without one. */
const ABSENCE_HOLDS = 60_000;
/** How long a kind is left alone after it has proved too large. */
const EXCESS_HOLDS = 600_000;

export interface Change {
  readonly type: string;
  readonly object: JsonObject;
}

export interface Surroundings {
  readonly api: ClusterApi;
  /** Is kept in step with the reflector's objects. */
  readonly copy: FactCopy;
  /** False only when that is known. */
  mayExist(namespace: string): boolean;
  /** Grows whenever a CRD changes. */
  definitionCount(): number;
  /** With no change, all the objects were replaced. */
  onChange(reflector: Reflector, change?: Change): void;
}

export const objectKey = (namespace: string, name: string): string => `${namespace}/${name}`;
const keyOf = (object: JsonObject): string => objectKey(namespaceOf(object), nameOf(object));
const sizeOf = (object: JsonObject | undefined): number => (object ? toJsonText(object).length : 0);

function requireRoom(size: number): void {
  if (size <= LIMITS.mirroredCharacters) return;
  throw new LimitError(
    `The fields that the rules read of this kind take more than ${LIMITS.mirroredCharacters / 2 ** 20} MiB, so those ` +
      "rules are skipped. Read fewer fields, or narrow the kind to a namespace.",
  );
}

/** Keeps some fields of the objects of one kind, by listing and then watching them. */
export class Reflector {
  readonly need: FactNeed;
  readonly objects: Map<string, JsonObject> = new Map();
  /** What the objects have. It becomes what is wanted when the next listing is in. */
  fields: KeptFields;
  wanted: KeptFields;
  /** Absent while the cluster does not serve the kind. */
  resource: Resource | undefined;
  /** Zero while there is no listing. */
  freshUntil = 0;
  /** Whether a listing has been tried to its end. */
  hasTried = false;
  private readonly around: Surroundings;
  private stopper = new AbortController();
  private resourceVersion: string | undefined;
  /** In characters of JSON. */
  private size = 0;
  private absence: { readonly definitions: number; readonly until: number } | undefined;
  private excess: { readonly error: LimitError; readonly until: number } | undefined;

  constructor(need: FactNeed, fields: KeptFields, around: Surroundings) {
    this.need = need;
    this.fields = fields;
    this.wanted = fields;
    this.around = around;
    this.start();
  }

  /** Lists anew if these are other fields. Until then the rules that the old ones serve go on. */
  keep(fields: KeptFields): void {
    if (JSON.stringify(fields) === JSON.stringify(this.wanted)) return;
    this.stopper.abort();
    [this.wanted, this.stopper] = [fields, new AbortController()];
    [this.resourceVersion, this.excess] = [undefined, undefined];
    this.start();
  }

  stop(): void {
    this.stopper.abort();
    this.clear();
  }

  private start(): void {
    const { signal } = this.stopper;
    void repeat(`Watching ${this.need.kind}`, PAUSE, signal, () => this.step(signal));
  }

  private async step(signal: AbortSignal): Promise<void> {
    if (this.excess && this.excess.until > Date.now()) throw this.excess.error;
    try {
      if (this.resourceVersion === undefined) await this.list(signal);
      this.hasTried = true;
      await this.watch(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.hasTried = true;
      if (error instanceof LimitError) {
        this.excess = { error, until: Date.now() + EXCESS_HOLDS };
        this.clear();
      }
      // After any refusal the place in the stream is lost. 410 says that it is too old, which is no fault.
      if (error instanceof ClusterError && error.status !== undefined) this.resourceVersion = undefined;
      if (!(error instanceof ClusterError && error.status === 410)) throw error;
    }
  }

  private async find(): Promise<Resource | undefined> {
    const { api, mayExist, definitionCount } = this.around;
    const { kind, namespace } = this.need;
    const definitions = definitionCount();
    const isKnownAbsent = this.absence?.definitions === definitions && this.absence.until > Date.now();
    if (isKnownAbsent || (namespace !== "" && !mayExist(namespace))) return undefined;
    const resource = await findResource(api, kind);
    // Discovery learns of a new CRD a moment after the watch does, so an absence is first looked into again soon.
    const holds = this.absence?.definitions === definitions ? ABSENCE_HOLDS : 500;
    this.absence = resource ? undefined : { definitions, until: Date.now() + holds };
    return resource;
  }

  private async list(signal: AbortSignal): Promise<void> {
    const { wanted } = this;
    let size = 0;
    const keep = (object: JsonObject): JsonObject => {
      const [fact, old] = [asFact(object, keptIn(wanted, namespaceOf(object))), this.objects.get(keyOf(object))];
      size += sizeOf(fact);
      requireRoom(size);
      // So that a second listing does not hold everything twice.
      return old && jsonEquals(old, fact) ? old : fact;
    };
    const resource = await this.find();
    const listing = resource && (await this.around.api.list(resource, this.scopeOf(resource), { signal }, keep));
    signal.throwIfAborted();

    const isNews = listing !== undefined || this.objects.size > 0 || this.freshUntil === 0 || this.fields !== wanted;
    const listed = new Map(listing?.objects.map((object) => [keyOf(object), object]));
    for (const key of this.objects.keys()) if (!listed.has(key)) this.put(key, undefined);
    for (const [key, object] of listed) this.put(key, object);
    [this.resource, this.resourceVersion] = [resource, listing?.resourceVersion];
    [this.fields, this.size, this.freshUntil] = [wanted, size, Date.now() + FRESH_FOR];
    if (isNews) this.around.onChange(this);
  }

  private async watch(signal: AbortSignal): Promise<void> {
    const { resource, resourceVersion, around } = this;
    if (!resource || resourceVersion === undefined) return;
    for await (const { type, object } of around.api.watch(resource, this.scopeOf(resource), resourceVersion, signal)) {
      signal.throwIfAborted();
      this.resourceVersion = stringOrEmpty(metadataOf(object).resourceVersion);
      this.freshUntil = Date.now() + FRESH_FOR;
      if (type === "BOOKMARK") continue;
      const fact = asFact(object, keptIn(this.fields, namespaceOf(object)));
      const [old, next] = [this.objects.get(keyOf(fact)), type === "DELETED" ? undefined : fact];
      // Most events are about fields that no rule reads.
      if (jsonEquals(old, next)) continue;
      this.size += sizeOf(next) - sizeOf(old);
      requireRoom(this.size);
      this.put(keyOf(fact), next);
      around.onChange(this, { type, object: fact });
    }
    signal.throwIfAborted();
    this.freshUntil = Date.now() + FRESH_FOR;
  }

  private scopeOf({ namespaced }: Resource): string {
    return namespaced ? this.need.namespace : "";
  }

  private put(key: string, object: JsonObject | undefined): void {
    const old = this.objects.get(key);
    if (object !== old) this.around.copy.replace(this.need.kind, old, object);
    if (object) this.objects.set(key, object);
    else this.objects.delete(key);
  }

  private clear(): void {
    for (const key of this.objects.keys()) this.put(key, undefined);
    [this.resourceVersion, this.size, this.freshUntil] = [undefined, 0, 0];
  }
}
