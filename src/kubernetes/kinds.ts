import { getOwn, type JsonObject } from "../primitives/json.ts";
import { getOrCreate, interned, lazy } from "../primitives/lazy.ts";
import { retirements } from "./api-history.ts";
import { knownType, SCHEMAS } from "./built-in-types.ts";
import { type CustomVersion, Definition, isDefinition, openStruct } from "./custom/definition.ts";
import type { OpenApi } from "./custom/open-api.ts";
import { type GroupVersionKind, groupKindOf, groupVersionKind, typeIdOf } from "./identity.ts";
import type { Struct } from "./schema.ts";

interface Common extends GroupVersionKind {
  /** As `groupKindOf` gives it. */
  readonly groupKind: string;
  /** The plural name in URLs and in webhook rules. For an unknown kind it is a guess. */
  readonly resource: string;
  readonly namespaced: boolean;
  /** Only the status subresource can write its status. */
  readonly guardsStatus: boolean;
  readonly struct: Struct;
}

/**
 * What is known of an object's kind.
 * - `retired`: a built-in version older than the schemas. Its successor's schema stands in.
 * - `unknown`: nothing but its metadata has a schema.
 */
export type Kind =
  | (Common & { readonly origin: "built-in" | "retired" })
  | (Common & { readonly origin: "custom"; readonly definition: Definition; readonly served: CustomVersion })
  | (Common & { readonly origin: "unknown"; readonly definition: Definition | undefined });

export const DEFINITION_KIND = "apiextensions.k8s.io/CustomResourceDefinition";

/** Those that have been met, by their bare names. */
const builtInKinds = new Map<string, Kind[]>();

function builtInKind(gvk: GroupVersionKind): Kind | undefined {
  const known = builtInKinds
    .get(gvk.kind)
    ?.find(({ group, version }) => group === gvk.group && version === gvk.version);
  if (known) return known;
  const id = typeIdOf(gvk);
  if (gvk.group === "core") return undefined;
  const successor = `${retirements.get(id)?.replacement}/${gvk.kind}`;
  const schemaId = Object.hasOwn(SCHEMAS.kinds, id) ? id : successor;
  const data = getOwn(SCHEMAS.kinds, schemaId);
  if (!data) return undefined;
  const [group, version, name] = [interned(gvk.group), interned(gvk.version), interned(gvk.kind)];
  const kind: Kind = {
    group,
    version,
    kind: name,
    groupKind: groupKindOf({ group, kind: name }),
    origin: schemaId === id ? "built-in" : "retired",
    resource: data.resource ?? "",
    namespaced: data.namespaced ?? false,
    guardsStatus: data.status ?? false,
    struct: knownType(schemaId),
  };
  getOrCreate(builtInKinds, name, () => []).push(kind);
  return kind;
}

function guessResource(kind: string): string {
  const singular = kind.toLowerCase();
  return /[^aeiou]y$/.test(singular)
    ? `${singular.slice(0, -1)}ies`
    : singular + (/(s|x|ch|sh)$/.test(singular) ? "es" : "s");
}

/** By group and plural, as `apps/deployments`. */
const builtInNames = lazy(
  () =>
    new Map(
      Object.entries(SCHEMAS.kinds).map(([id, { resource }]) => [id.replace(/\/.*/, `/${resource}`), id.split("/")[2]]),
    ),
);

const NO_DEFINITIONS: ReadonlyMap<string, Definition> = new Map();

/** The kinds of a cluster: the built-in ones, and those that the given CRDs define. */
export class Catalog {
  private readonly definitions = new Map<string, Definition>();
  private readonly kinds = new Map<string, Kind>();
  private readonly base: Catalog | undefined;

  /**
   * Of two CRDs for one kind, the later counts, and those of `base` come first. One from a catalogue yields to any other.
   * Other objects are passed over.
   */
  constructor(objects: Iterable<JsonObject> = [], base?: Catalog) {
    this.base = base;
    for (const object of objects) {
      if (!isDefinition(object)) continue;
      const definition = new Definition(object);
      const name = groupKindOf(definition);
      const isOutranked =
        definition.catalog !== undefined && (this.definitions.has(name) || base?.definitions.has(name));
      if (!isOutranked) this.definitions.set(name, definition);
    }
  }

  /** By their groups and kinds. Catalogs that add nothing to one base give the same map. */
  allDefinitions(): ReadonlyMap<string, Definition> {
    const inherited = this.base?.allDefinitions() ?? NO_DEFINITIONS;
    if (this.definitions.size === 0) return inherited;
    return inherited.size === 0 ? this.definitions : new Map([...inherited, ...this.definitions]);
  }

  kindOf(object: JsonObject): Kind {
    return this.find(groupVersionKind(object));
  }

  find(gvk: GroupVersionKind): Kind {
    return builtInKind(gvk) ?? getOrCreate(this.kinds, typeIdOf(gvk), () => this.customKind(gvk));
  }

  /** The kind that a URL names by its plural. */
  byResource(apiVersion: string, resource: string): Kind | undefined {
    const { group, version } = groupVersionKind({ apiVersion });
    const name = groupKindOf({ group, kind: resource });
    const kind =
      builtInNames().get(name) ??
      [...this.allDefinitions().values()].find((each) => each.group === group && each.plural === resource)?.kind;
    return kind === undefined ? undefined : this.find({ group, version, kind });
  }

  /** That of a CRD, which for a built-in kind only stands in for the server's own OpenAPI. */
  givenSchemaOf({ groupKind, version }: Kind): OpenApi | undefined {
    return this.definitions.get(groupKind)?.versions.get(version)?.schema;
  }

  private customKind(gvk: GroupVersionKind): Kind {
    const definition = this.definitions.get(groupKindOf(gvk)) ?? this.base?.definitions.get(groupKindOf(gvk));
    const served = definition?.versions.get(gvk.version);
    const common = {
      ...gvk,
      groupKind: groupKindOf(gvk),
      resource: definition?.plural || guessResource(gvk.kind),
      namespaced: definition?.namespaced ?? true,
      guardsStatus: served?.guardsStatus ?? false,
      struct: openStruct(typeIdOf(gvk), served?.schema),
    };
    return definition && served
      ? { ...common, origin: "custom", definition, served }
      : { ...common, origin: "unknown", definition: definition?.isPartial ? undefined : definition };
  }
}
