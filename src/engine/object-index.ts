import { groupKindOf, groupVersionKind, nameOf, namespaceOf } from "../kubernetes/identity.ts";
import type { JsonObject } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";

/** One way to look objects up. Indexes of the same name must give the same keys, and hold on to no request. */
export interface Index {
  readonly name: string;
  keysOf(object: JsonObject): Iterable<string>;
}

type Filter = (kind: string, object: JsonObject) => boolean;

const MOST_INDEXES = 32;
const BY_NAME: Index = { name: "name", keysOf: (object) => [nameOf(object)] };

const byIdentity = (defaultNamespace: string): Index => ({
  name: `identity ${defaultNamespace}`,
  keysOf: (object) => [`${namespaceOf(object) || defaultNamespace} ${nameOf(object)}`],
});

class Entries {
  readonly byKey = new Map<string, JsonObject[]>();
  private readonly keysOf: Index["keysOf"];

  constructor({ keysOf }: Index, objects: Iterable<JsonObject>) {
    this.keysOf = keysOf;
    for (const object of objects) this.add(object);
  }

  add(object: JsonObject): void {
    for (const key of new Set(this.keysOf(object))) {
      // Most keys have one object, and a list that starts empty takes room for many.
      if (!this.byKey.get(key)?.push(object)) this.byKey.set(key, [object]);
    }
  }

  remove(object: JsonObject): void {
    for (const key of new Set(this.keysOf(object))) {
      const objects = this.byKey.get(key) ?? [];
      objects.splice(objects.indexOf(object), 1);
      if (objects.length === 0) this.byKey.delete(key);
    }
  }
}

interface OfKind {
  readonly objects: Set<JsonObject>;
  readonly indexes: Map<string, Entries>;
}

/** Objects by kind, which is written as `apps/Deployment` or `core/Node`. Each index is built on first use. */
export class ObjectIndex {
  private readonly given: readonly JsonObject[];
  private byKind: Map<string, OfKind> | undefined = undefined;
  private readonly base: ObjectIndex | undefined;
  private readonly hides: Filter | undefined;

  /** The objects of `base` come before these, less those that `hides` picks. */
  constructor(objects: readonly JsonObject[], base?: ObjectIndex, hides?: Filter) {
    this.given = objects;
    this.base = base;
    this.hides = hides;
  }

  private get kinds(): Map<string, OfKind> {
    if (this.byKind) return this.byKind;
    this.byKind = new Map();
    for (const object of this.given) this.add(groupKindOf(groupVersionKind(object)), object);
    return this.byKind;
  }

  add(kind: string, object: JsonObject): void {
    const { objects, indexes } = getOrCreate(
      this.kinds,
      kind,
      (): OfKind => ({ objects: new Set(), indexes: new Map() }),
    );
    objects.add(object);
    for (const entries of indexes.values()) entries.add(object);
  }

  remove(kind: string, object: JsonObject): void {
    const own = this.kinds.get(kind);
    if (own?.objects.delete(object)) for (const entries of own.indexes.values()) entries.remove(object);
  }

  /** Whether any object of the kind is here, and not only in the base. */
  holds(kind: string): boolean {
    return this.kinds.has(kind);
  }

  /** With those of the base. */
  kindNames(): string[] {
    return [...new Set([...(this.base?.kindNames() ?? []), ...this.kinds.keys()])];
  }

  has(kind: string, object: JsonObject): boolean {
    return Boolean(this.kinds.get(kind)?.objects.has(object) || this.base?.has(kind, object));
  }

  ofKind(kind: string): readonly JsonObject[] {
    return [...this.inherited(kind, this.base?.ofKind(kind)), ...(this.kinds.get(kind)?.objects ?? [])];
  }

  lookUp(kind: string, index: Index, key: string): readonly JsonObject[] {
    const own = this.built(kind, index)?.byKey.get(key) ?? [];
    const inherited = this.inherited(kind, this.base?.lookUp(kind, index, key));
    return inherited.length === 0 ? own : own.length === 0 ? inherited : [...inherited, ...own];
  }

  named(kind: string, name: string): readonly JsonObject[] {
    return this.lookUp(kind, BY_NAME, name);
  }

  /** Of two copies, the later counts. Without a namespace, the kind is taken to have none. */
  find(kind: string, name: string, namespace?: string, defaultNamespace = ""): JsonObject | undefined {
    if (namespace === undefined) return this.named(kind, name).at(-1);
    return this.lookUp(kind, byIdentity(defaultNamespace), `${namespace} ${name}`).at(-1);
  }

  private inherited(kind: string, objects: readonly JsonObject[] = []): readonly JsonObject[] {
    const { hides } = this;
    return hides ? objects.filter((object) => !hides(kind, object)) : objects;
  }

  private built(kind: string, index: Index): Entries | undefined {
    const own = this.kinds.get(kind);
    // An index over a cluster's facts outlives the requests that name it.
    if (own && own.indexes.size > MOST_INDEXES) own.indexes.clear();
    return own && getOrCreate(own.indexes, index.name, () => new Entries(index, own.objects));
  }
}
