import { type ClusterApi, ClusterError, type Resource, WATCH_SECONDS } from "../cluster/api.ts";
import { findResource } from "../cluster/discovery.ts";
import { asFact } from "../cluster/facts.ts";
import type { FactNeed } from "../engine/fact-needs.ts";
import { metadataOf, nameOf, namespaceOf } from "../kubernetes/identity.ts";
import { type JsonObject, stringOrEmpty } from "../primitives/json.ts";
import { repeat } from "./loop.ts";

/** Facts go stale when two watches in a row have brought no sign of life. */
const FRESH_FOR = (2 * WATCH_SECONDS + 30) * 1000;
const PAUSE = 100;
/** How long a kind is taken to stay unserved when no CRD has changed. An aggregated API can come without one. */
const ABSENCE_HOLDS = 60_000;

export interface Change {
  readonly type: string;
  readonly object: JsonObject;
}

export interface Surroundings {
  readonly api: ClusterApi;
  /** False only when that is known. */
  mayExist(namespace: string): boolean;
  /** Grows whenever a CRD changes. */
  definitionCount(): number;
  /** With no change, all the objects were replaced. */
  onChange(reflector: Reflector, change?: Change): void;
}

const keyOf = (object: JsonObject): string => `${namespaceOf(object)}/${nameOf(object)}`;

/** Keeps a copy of the objects of one kind, by listing and then watching them. */
export class Reflector {
  readonly need: FactNeed;
  objects = new Map<string, JsonObject>();
  /** Zero until the first listing. */
  freshUntil = 0;
  /** Whether a listing has been tried to its end. */
  hasTried = false;
  private readonly around: Surroundings;
  private readonly stopper = new AbortController();
  private position: { readonly resource: Resource; resourceVersion: string } | undefined;
  private absence: { readonly definitions: number; readonly until: number } | undefined;

  constructor(need: FactNeed, around: Surroundings) {
    this.need = need;
    this.around = around;
    void repeat(`Watching ${need.kind}`, PAUSE, this.stopper.signal, () => this.step());
  }

  stop(): void {
    this.stopper.abort();
  }

  private async step(): Promise<void> {
    try {
      if (!this.position) await this.list();
    } finally {
      this.hasTried = true;
    }
    try {
      await this.watch();
    } catch (error) {
      // After any refusal the place in the stream is lost. 410 says that it is too old, which is no fault.
      if (error instanceof ClusterError && error.status !== undefined) this.position = undefined;
      if (!(error instanceof ClusterError && error.status === 410)) throw error;
    }
  }

  private async list(): Promise<void> {
    const { api, mayExist, definitionCount } = this.around;
    const { kind, namespace } = this.need;
    const definitions = definitionCount();
    const isKnownAbsent = this.absence?.definitions === definitions && this.absence.until > Date.now();
    const isLookedFor = !isKnownAbsent && (namespace === "" || mayExist(namespace));
    const resource = isLookedFor ? await findResource(api, kind) : undefined;
    // Discovery learns of a new CRD a moment after the watch does, so an absence is first looked into again soon.
    if (isLookedFor)
      this.absence = resource
        ? undefined
        : { definitions, until: Date.now() + (this.absence?.definitions === definitions ? ABSENCE_HOLDS : 500) };
    const listing =
      resource && (await api.list(resource, resource.namespaced ? namespace : "", { signal: this.stopper.signal }));
    const isNews = listing !== undefined || this.objects.size > 0 || this.freshUntil === 0;
    this.position = resource && listing && { resource, resourceVersion: listing.resourceVersion };
    this.objects = new Map(listing?.objects.map((object) => [keyOf(object), asFact(object)]));
    this.freshUntil = Date.now() + FRESH_FOR;
    if (isNews) this.around.onChange(this);
  }

  private async watch(): Promise<void> {
    const { position } = this;
    if (!position) return;
    const { resource, resourceVersion } = position;
    for await (const { type, object } of this.around.api.watch(
      resource,
      resource.namespaced ? this.need.namespace : "",
      resourceVersion,
      this.stopper.signal,
    )) {
      position.resourceVersion = stringOrEmpty(metadataOf(object).resourceVersion);
      this.freshUntil = Date.now() + FRESH_FOR;
      if (type === "BOOKMARK") continue;
      const fact = asFact(object);
      if (type === "DELETED") this.objects.delete(keyOf(fact));
      else this.objects.set(keyOf(fact), fact);
      this.around.onChange(this, { type, object: fact });
    }
    this.freshUntil = Date.now() + FRESH_FOR;
  }
}
