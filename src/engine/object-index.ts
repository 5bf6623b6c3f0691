import { groupKindOf, groupVersionKind, nameOf, namespaceOf } from "../kubernetes/identity.ts";
import type { JsonObject } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";

/** One way to look objects up. Indexes of the same name must give the same keys. */
export interface Index {
  readonly name: string;
  keysOf(object: JsonObject): Iterable<string>;
}

const MOST_INDEXES = 256;
const BY_NAME: Index = { name: "name", keysOf: (object) => [nameOf(object)] };

/** Objects by kind, which is written as `apps/Deployment` or `core/Node`. Each index is built on first use. */
export class ObjectIndex {
  private readonly objects: readonly JsonObject[];
  private byKind: Map<string, JsonObject[]> | undefined = undefined;
  private readonly indexes = new Map<string, Map<string, JsonObject[]>>();
  private readonly base: ObjectIndex | undefined;

  /** The objects of `base` come before these. */
  constructor(objects: readonly JsonObject[], base?: ObjectIndex) {
    this.objects = objects;
    this.base = base;
  }

  private get kinds(): ReadonlyMap<string, readonly JsonObject[]> {
    if (this.byKind) return this.byKind;
    this.byKind = new Map();
    for (const object of this.objects)
      getOrCreate(this.byKind, groupKindOf(groupVersionKind(object)), () => []).push(object);
    return this.byKind;
  }

  /** Whether any object of the kind is here, and not only in the base. */
  holds(kind: string): boolean {
    return this.kinds.has(kind);
  }

  ofKind(kind: string): readonly JsonObject[] {
    return [...(this.base?.ofKind(kind) ?? []), ...(this.kinds.get(kind) ?? [])];
  }

  lookUp(kind: string, index: Index, key: string): readonly JsonObject[] {
    const own = this.kinds.has(kind) ? (this.built(kind, index).get(key) ?? []) : [];
    const inherited = this.base?.lookUp(kind, index, key) ?? [];
    return inherited.length === 0 ? own : own.length === 0 ? inherited : [...inherited, ...own];
  }

  named(kind: string, name: string): readonly JsonObject[] {
    return this.lookUp(kind, BY_NAME, name);
  }

  /** Of two copies, the later counts. Without a namespace, the kind is taken to have none. */
  find(kind: string, name: string, namespace?: string, defaultNamespace = ""): JsonObject | undefined {
    if (namespace === undefined) return this.named(kind, name).at(-1);
    const keysOf = (object: JsonObject): string[] => [`${namespaceOf(object) || defaultNamespace} ${nameOf(object)}`];
    return this.lookUp(kind, { name: `identity ${defaultNamespace}`, keysOf }, `${namespace} ${name}`).at(-1);
  }

  private built(kind: string, { name, keysOf }: Index): Map<string, JsonObject[]> {
    // An index over a cluster's facts outlives the requests that name it.
    if (this.indexes.size > MOST_INDEXES) this.indexes.clear();
    return getOrCreate(this.indexes, `${kind} ${name}`, () => {
      const entries = new Map<string, JsonObject[]>();
      for (const object of this.kinds.get(kind) ?? []) {
        for (const key of new Set(keysOf(object))) getOrCreate(entries, key, () => []).push(object);
      }
      return entries;
    });
  }
}
