import type { JsonObject } from "../formats/json.ts";
import { getOrCreate } from "../formats/lazy.ts";
import { groupKindOf, groupVersionKind, nameOf, namespaceOf } from "../kubernetes/identity.ts";

interface KindIndex {
  readonly objects: JsonObject[];
  readonly byName: Map<string, JsonObject[]>;
}

/** Objects by kind and name. A kind is written as `apps/Deployment` or `core/Node`. */
export class ObjectIndex {
  private readonly kinds = new Map<string, KindIndex>();

  constructor(objects: Iterable<JsonObject>) {
    for (const object of objects) {
      const kind = groupKindOf(groupVersionKind(object));
      const index = getOrCreate(this.kinds, kind, () => ({ objects: [], byName: new Map() }));
      index.objects.push(object);
      getOrCreate(index.byName, nameOf(object), (): JsonObject[] => []).push(object);
    }
  }

  ofKind(kind: string): readonly JsonObject[] {
    return this.kinds.get(kind)?.objects ?? [];
  }

  named(kind: string, name: string): readonly JsonObject[] {
    return this.kinds.get(kind)?.byName.get(name) ?? [];
  }

  /** Of two copies, the later counts. Without a namespace, the kind is taken to have none. */
  find(kind: string, name: string, namespace?: string, defaultNamespace = ""): JsonObject | undefined {
    const isHere = (object: JsonObject): boolean => (namespaceOf(object) || defaultNamespace) === namespace;
    return this.named(kind, name).findLast((object) => namespace === undefined || isHere(object));
  }
}
