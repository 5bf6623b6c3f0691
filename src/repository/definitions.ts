import { CANDIDATE_ANNOTATION, Definition, isDefinition } from "../kubernetes/custom/definition.ts";
import { type GroupVersionKind, groupKindOf, groupVersionKind, metadataOf } from "../kubernetes/identity.ts";
import { Catalog } from "../kubernetes/kinds.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { keepManifests } from "../manifest/manifest.ts";
import { Source } from "../manifest/source.ts";
import { canonicalJson, type JsonObject, objectOrEmpty } from "../primitives/json.ts";
import { getOrCreate, lazy } from "../primitives/lazy.ts";
import type { Catalogs } from "./catalogs.ts";
import { inParallel } from "./programs.ts";
import type { SchemaShelf } from "./schemas.ts";
import type { Prepared, Scope } from "./scope.ts";
import { objectsOf, type Unit } from "./unit.ts";

const LOOKUPS_AT_ONCE = 8;

/** A text of one object that is read only once, however many scopes are given it. */
export function sourceOf(name: string, object: JsonObject): Source {
  const source = new Source(name, toJsonText(object));
  keepManifests(source);
  return source;
}

function asCandidate(crd: JsonObject): JsonObject {
  const annotations = { ...objectOrEmpty(metadataOf(crd).annotations), [CANDIDATE_ANNOTATION]: "true" };
  return { ...crd, metadata: { ...metadataOf(crd), annotations } };
}

/** CRDs that differ are all candidates, and the likeliest comes last. */
function ranked(all: readonly JsonObject[], likeliest?: JsonObject): JsonObject[] {
  const chosen = likeliest ? [likeliest] : [];
  const bySpec = new Map(all.length > 1 ? all.map((crd) => [canonicalJson(crd.spec), crd]) : []);
  return bySpec.size > 1
    ? [...[...bySpec.values()].filter((crd) => crd !== likeliest), ...chosen].map(asCandidate)
    : chosen;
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

/** Where schemas are to be had besides the repository. */
export interface SchemaSources {
  /** Those of a snapshot. */
  readonly served: SchemaShelf;
  /** The snapshot's list of all the cluster's kinds, as a fact. */
  discovery(): Source | undefined;
  readonly shelf: SchemaShelf;
  readonly catalogs: Catalogs;
}

/** Gives each scope the CRDs of its custom kinds, from the surest source that has them. */
export class Definitions {
  private readonly rendered: Map<string, JsonObject[]>;
  private readonly written: () => Map<string, JsonObject[]>;
  private readonly sources = new Map<JsonObject, Source>();
  private readonly found = new Map<string, Promise<Source[]>>();
  private readonly builtIn = new Catalog();

  constructor({ scopes, definitions }: Prepared) {
    this.rendered = renderedIn(scopes);
    this.written = lazy(() => byKind(definitions()));
  }

  /** With `isNewer`, the release is newer than the engine's schemas, so the given ones count for built-in kinds too. */
  async for(units: readonly Unit[], scope: Scope, schemas: SchemaSources, isNewer: boolean): Promise<Source[]> {
    const objects = objectsOf(units);
    const [own, installed] = [byKind(objects), renderedIn(scope.environment ? [scope] : [])];
    const wanted = new Map<string, Map<string, GroupVersionKind>>();
    for (const kind of objects.map(groupVersionKind)) {
      if (isNewer || this.isCustom(kind))
        getOrCreate(wanted, groupKindOf(kind), () => new Map()).set(kind.version, kind);
    }
    if (wanted.size === 0) return [];
    const discovery = schemas.discovery();
    // With all the kinds of an environment's cluster known, a CRD that goes to another says nothing.
    const isClosed = Boolean(discovery && scope.environment);
    const found = await inParallel([...wanted], LOOKUPS_AT_ONCE, async ([name, versions]) => {
      // What an environment installs has no rival.
      const crd = installed.get(name)?.at(-1);
      if (crd) return own.has(name) ? [] : [getOrCreate(this.sources, crd, () => sourceOf(name, crd))];
      return getOrCreate(
        this.found,
        `${scope.declared} ${isClosed} ${name} ${own.has(name) || [...versions.keys()]}`,
        async () => {
          const all = isClosed ? [] : (this.rendered.get(name) ?? this.written().get(name) ?? []);
          const crds = own.has(name) ? ranked(all) : await this.find(all, [...versions.values()], schemas);
          return crds.map((each) => sourceOf(name, each));
        },
      );
    });
    return [...found.flat(), ...(discovery ? [discovery] : [])];
  }

  private isCustom(kind: GroupVersionKind): boolean {
    return this.builtIn.find(kind).origin === "unknown";
  }

  private async find(
    all: readonly JsonObject[],
    versions: readonly GroupVersionKind[],
    { served, shelf, catalogs }: SchemaSources,
  ): Promise<JsonObject[]> {
    // A repository can hold several releases of a CRD. One that lacks a version in use is not the one that is meant.
    const servesAll = (crd: JsonObject): boolean =>
      versions.every(({ version }) => new Definition(crd).versions.has(version));
    const inCluster = served.definitionFor(versions);
    if (inCluster && servesAll(inCluster)) return [inCluster];
    const known = all.findLast(servesAll) ?? inCluster ?? shelf.definitionFor(versions) ?? all.at(-1);
    return ranked(all, known ?? (await catalogs.definitionFor(versions.filter((each) => this.isCustom(each)))));
  }
}
