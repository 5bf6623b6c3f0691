import { CANDIDATE_ANNOTATION, Definition, isDefinition } from "../kubernetes/custom/definition.ts";
import { type GroupVersionKind, groupKindOf, groupVersionKind, metadataOf } from "../kubernetes/identity.ts";
import { Catalog } from "../kubernetes/kinds.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { keepManifests, Manifest } from "../manifest/manifest.ts";
import { Source } from "../manifest/source.ts";
import { canonicalJson, type JsonObject, objectOrEmpty } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import type { Scope } from "./prepare.ts";
import type { SchemaShelf } from "./schemas.ts";
import type { Unit } from "./unit.ts";

export function objectsOf(units: readonly Unit[]): JsonObject[] {
  const objects: JsonObject[] = [];
  for (const { source } of units)
    for (const item of keepManifests(source)) if (item instanceof Manifest) objects.push(item.object);
  return objects;
}

/** A text of one object that is read only once, however many scopes are given it. */
function sourceOf(name: string, object: JsonObject): Source {
  const source = new Source(name, toJsonText(object));
  keepManifests(source);
  return source;
}

function asCandidate(crd: JsonObject): JsonObject {
  const annotations = { ...objectOrEmpty(metadataOf(crd).annotations), [CANDIDATE_ANNOTATION]: "true" };
  return { ...crd, metadata: { ...metadataOf(crd), annotations } };
}

/** Gives each scope the CRDs of its custom kinds: from any other scope, since those share a cluster, or from the shelf. */
export class Definitions {
  private readonly inRepository = new Map<string, JsonObject[]>();
  private readonly shelf: SchemaShelf;
  private readonly sources = new Map<string, Source[]>();
  private readonly isNewer: boolean;
  private readonly builtIn = new Catalog();

  /** With `isNewer`, the release is newer than the engine's schemas, so the shelf's count for built-in kinds too. */
  constructor(scopes: readonly Scope[], shelf: SchemaShelf, isNewer: boolean) {
    this.isNewer = isNewer;
    this.shelf = shelf;
    for (const object of objectsOf(scopes.flatMap(({ units }) => units.filter(({ isFragment }) => !isFragment))).filter(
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
      if (this.isNewer || this.builtIn.find(kind).origin === "unknown")
        getOrCreate(wanted, groupKindOf(kind), () => new Map()).set(kind.version, kind);
    }
    return [...wanted].flatMap(([name, versions]) =>
      getOrCreate(this.sources, `${name} ${own.has(name) || [...versions.keys()]}`, () =>
        this.find(name, own.has(name) ? undefined : [...versions.values()]).map((crd) => sourceOf(name, crd)),
      ),
    );
  }

  /** The likeliest comes last. With no `versions`, the scope has a CRD of its own. */
  private find(name: string, versions: readonly GroupVersionKind[] | undefined): JsonObject[] {
    const all = this.inRepository.get(name) ?? [];
    // A repository can hold several releases of a CRD. One that lacks a version in use is not the one that is meant.
    const servesAll = (crd: JsonObject): boolean =>
      versions?.every(({ version }) => new Definition(crd).versions.has(version)) ?? false;
    const likeliest = versions && (all.findLast(servesAll) ?? this.shelf.definitionFor(versions) ?? all.at(-1));
    const chosen = likeliest ? [likeliest] : [];
    const bySpec = new Map(all.length > 1 ? all.map((crd) => [canonicalJson(crd.spec), crd]) : []);
    return bySpec.size > 1
      ? [...[...bySpec.values()].filter((crd) => crd !== likeliest), ...chosen].map(asCandidate)
      : chosen;
  }
}
