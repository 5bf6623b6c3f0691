import { CANDIDATE_ANNOTATION, Definition, isDefinition } from "../kubernetes/custom/definition.ts";
import { type GroupVersionKind, groupKindOf, groupVersionKind, metadataOf } from "../kubernetes/identity.ts";
import { Catalog } from "../kubernetes/kinds.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { keepManifests } from "../manifest/manifest.ts";
import { Source } from "../manifest/source.ts";
import { canonicalJson, type JsonObject, objectOrEmpty } from "../primitives/json.ts";
import { getOrCreate, lazy } from "../primitives/lazy.ts";
import type { SchemaShelf } from "./schemas.ts";
import type { Prepared, Scope } from "./scope.ts";
import { objectsOf, type Unit } from "./unit.ts";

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

function byKind(objects: readonly JsonObject[]): Map<string, JsonObject[]> {
  const crds = new Map<string, JsonObject[]>();
  for (const crd of objects.filter(isDefinition)) {
    const definition = new Definition(crd);
    if (definition.versions.size > 0) getOrCreate(crds, groupKindOf(definition), () => []).push(crd);
  }
  return crds;
}

const renderedIn = (scopes: readonly Scope[]): Map<string, JsonObject[]> =>
  byKind(objectsOf(scopes.flatMap(({ entries }) => entries.flatMap(({ unit }) => (unit.partial ? [] : unit)))));

/** Gives each scope the CRDs of its custom kinds: its environment's, those of the repository, or those of the shelf. */
export class Definitions {
  private readonly rendered: Map<string, JsonObject[]>;
  private readonly written: () => Map<string, JsonObject[]>;
  private readonly sources = new Map<JsonObject, Source>();
  private readonly found = new Map<string, Source[]>();
  private readonly builtIn = new Catalog();

  constructor({ scopes, definitions }: Prepared) {
    this.rendered = renderedIn(scopes);
    this.written = lazy(() => byKind(definitions()));
  }

  /** With `isNewer`, the release is newer than the engine's schemas, so the shelf's count for built-in kinds too. */
  for(units: readonly Unit[], scope: Scope, shelf: SchemaShelf, isNewer: boolean): Source[] {
    const objects = objectsOf(units);
    const [own, installed] = [byKind(objects), renderedIn(scope.environment ? [scope] : [])];
    const wanted = new Map<string, Map<string, GroupVersionKind>>();
    for (const kind of objects.map(groupVersionKind)) {
      if (isNewer || this.builtIn.find(kind).origin === "unknown")
        getOrCreate(wanted, groupKindOf(kind), () => new Map()).set(kind.version, kind);
    }
    return [...wanted].flatMap(([name, versions]) => {
      // What an environment installs has no rival.
      const crd = installed.get(name)?.at(-1);
      if (crd) return own.has(name) ? [] : getOrCreate(this.sources, crd, () => sourceOf(name, crd));
      return getOrCreate(this.found, `${scope.declared} ${name} ${own.has(name) || [...versions.keys()]}`, () =>
        this.find(name, own.has(name) ? undefined : [...versions.values()], shelf).map((each) => sourceOf(name, each)),
      );
    });
  }

  /** The likeliest comes last. With no `versions`, the scope has a CRD of its own. */
  private find(name: string, versions: readonly GroupVersionKind[] | undefined, shelf: SchemaShelf): JsonObject[] {
    const all = this.rendered.get(name) ?? this.written().get(name) ?? [];
    // A repository can hold several releases of a CRD. One that lacks a version in use is not the one that is meant.
    const servesAll = (crd: JsonObject): boolean =>
      versions?.every(({ version }) => new Definition(crd).versions.has(version)) ?? false;
    const likeliest = versions && (all.findLast(servesAll) ?? shelf.definitionFor(versions) ?? all.at(-1));
    const chosen = likeliest ? [likeliest] : [];
    const bySpec = new Map(all.length > 1 ? all.map((crd) => [canonicalJson(crd.spec), crd]) : []);
    return bySpec.size > 1
      ? [...[...bySpec.values()].filter((crd) => crd !== likeliest), ...chosen].map(asCandidate)
      : chosen;
  }
}
