import { Definition } from "../kubernetes/custom/definition.ts";
import { type GroupVersionKind, groupKindOf, groupVersionKind } from "../kubernetes/identity.ts";
import { Catalog } from "../kubernetes/kinds.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { keepManifests, Manifest } from "../manifest/manifest.ts";
import { Source } from "../manifest/source.ts";
import { canonicalJson, type JsonObject } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import type { Scope, Unit } from "./prepare.ts";
import { isDefinition, type SchemaShelf } from "./schemas.ts";

export function objectsOf(units: readonly Unit[]): JsonObject[] {
  const objects: JsonObject[] = [];
  for (const { source } of units)
    for (const item of keepManifests(source)) if (item instanceof Manifest) objects.push(item.object);
  return objects;
}

/** A text of one object that is read only once, however many scopes are given it. */
export function sourceOf(name: string, object: JsonObject): Source {
  const source = new Source(name, toJsonText(object));
  keepManifests(source);
  return source;
}

/** Gives each scope the CRDs of its custom kinds: from any other scope, since those share a cluster, or from the shelf. */
export class Definitions {
  private readonly inRepository = new Map<string, JsonObject[]>();
  private readonly shelf: SchemaShelf;
  private readonly sources = new Map<string, Source | undefined>();
  private readonly variants = new Map<string, Source[]>();
  private readonly builtIn = new Catalog();

  constructor(scopes: readonly Scope[], shelf: SchemaShelf) {
    this.shelf = shelf;
    for (const object of objectsOf(scopes.flatMap(({ units }) => units.filter(({ isStray }) => !isStray))).filter(
      isDefinition,
    )) {
      getOrCreate(this.inRepository, groupKindOf(new Definition(object)), () => []).push(object);
    }
  }

  for(units: readonly Unit[]): Source[] {
    const objects = objectsOf(units);
    const own = new Set(objects.filter(isDefinition).map((object) => groupKindOf(new Definition(object))));
    const wanted = new Map<string, Map<string, GroupVersionKind>>();
    for (const kind of objects.map(groupVersionKind)) {
      if (this.builtIn.find(kind).origin !== "unknown" || own.has(groupKindOf(kind))) continue;
      getOrCreate(wanted, groupKindOf(kind), () => new Map()).set(kind.version, kind);
    }
    return [...wanted].flatMap(
      ([name, versions]) =>
        getOrCreate(this.sources, `${name} ${[...versions.keys()]}`, () => this.find(name, [...versions.values()])) ??
        [],
    );
  }

  /** The CRDs of a kind, where the repository has several that differ. */
  variantsOf(object: JsonObject): Source[] {
    const name = groupKindOf(groupVersionKind(object));
    return getOrCreate(this.variants, name, () => {
      const distinct = new Map(this.inRepository.get(name)?.map((crd) => [canonicalJson(crd.spec), crd]));
      return distinct.size > 1 ? [...distinct.values()].map((crd) => sourceOf(name, crd)) : [];
    });
  }

  private find(name: string, versions: readonly GroupVersionKind[]): Source | undefined {
    // A repository can hold several releases of a CRD. One that lacks a version in use is not the one that is meant.
    const servesAll = (crd: JsonObject): boolean =>
      versions.every(({ version }) => new Definition(crd).versions.has(version));
    const candidates = this.inRepository.get(name) ?? [];
    const definition = candidates.findLast(servesAll) ?? this.shelf.definitionFor(versions) ?? candidates.at(-1);
    return definition && sourceOf(name, definition);
  }
}
