import { failureOf } from "../../cel/program.ts";
import type { Value } from "../../cel/values.ts";
import { nameOf, namespaceOf } from "../../kubernetes/identity.ts";
import { Unknowable } from "../../policy/expression.ts";
import type { Creation, OwnerProgram } from "../../policy/module/creation.ts";
import type { Origin } from "../../policy/module/facts.ts";
import { valueAt } from "../../primitives/field-path.ts";
import { type JsonObject, stringOrEmpty } from "../../primitives/json.ts";
import { getOrCreate, lazy } from "../../primitives/lazy.ts";
import type { Context } from "../context.ts";
import type { ObjectIndex } from "../object-index.ts";

const ANY = "*";

/** What is created of one kind. Keys and members are namespaces, or `*`. */
interface Created {
  readonly byName: Map<string, Map<string, JsonObject[]>>;
  /** Where some have names that cannot be told. */
  readonly unnamed: Set<string>;
}

const textsIn = (value: Value | undefined): string[] | undefined =>
  Array.isArray(value) ? value.filter((item) => typeof item === "string") : undefined;

/** A name that ends in `-*` stands for all that start so. */
const patternsFor = (name: string): string[] => [
  name,
  ...Array.from(name.matchAll(/-/g), ({ index }) => `${name.slice(0, index)}-${ANY}`),
];

const known = new WeakMap<ObjectIndex, Creators>();

/** What controllers will make for some objects, by the `creates` of the modules. */
export class Creators {
  private readonly objects: ObjectIndex;
  private readonly context: Context;
  private readonly byKind = new Map<string, Created>();
  /** The namespaces that hold a custom resource of which nothing says what it creates. */
  private readonly unpredictable: () => ReadonlySet<string>;

  private constructor(objects: ObjectIndex, context: Context) {
    this.objects = objects;
    this.context = context;
    this.unpredictable = lazy(() => {
      const declared = new Set(context.selection.creations().flatMap(({ owners }) => owners));
      const others = objects.kindNames().flatMap((kind) => (declared.has(kind) ? [] : objects.ofKind(kind)));
      const custom = others.filter((object) => ["custom", "unknown"].includes(context.catalog.kindOf(object).origin));
      return new Set(custom.map((object) => this.placeOf(object)));
    });
  }

  static among(objects: ObjectIndex, context: Context): Creators {
    return getOrCreate(known, objects, () => new Creators(objects, context));
  }

  of(origins: readonly Origin[], namespace: string | undefined, name: string): JsonObject[] {
    return origins.flatMap(({ kind }) => {
      const { byName } = this.created(kind);
      const places = byName.size === 0 ? [] : patternsFor(name).flatMap((pattern) => byName.get(pattern) ?? []);
      return places.flatMap((byPlace) =>
        namespace === undefined
          ? [...byPlace.values()].flat()
          : [namespace, ANY].flatMap((at) => byPlace.get(at) ?? []),
      );
    });
  }

  namesAny(kind: string): boolean {
    return this.created(kind).byName.size > 0;
  }

  mayCreateUnnamed(origins: readonly Origin[], namespace: string | undefined): boolean {
    return [this.unpredictable(), ...origins.map(({ kind }) => this.created(kind).unnamed)].some((places) =>
      namespace === undefined ? places.size > 0 : places.has(namespace) || places.has(ANY),
    );
  }

  private created(kind: string): Created {
    return getOrCreate(this.byKind, kind, () => {
      const created: Created = { byName: new Map(), unnamed: new Set() };
      for (const creation of this.context.selection.creations().filter(({ kinds }) => kinds.includes(kind)))
        for (const owner of creation.owners.flatMap((each) => this.objects.ofKind(each)))
          this.add(creation, owner, created);
      return created;
    });
  }

  private add({ when, names, keys, inAnyNamespace }: Creation, owner: JsonObject, created: Created): void {
    if (this.evaluate(when, owner) === false) return;
    const place = inAnyNamespace ? ANY : this.placeOf(owner);
    const [all, ownKeys] = [textsIn(this.evaluate(names, owner)), textsIn(this.evaluate(keys, owner))];
    const unknowns = this.context.company().unknowns.get(owner) ?? [];
    const isCertain = (texts: readonly string[]): boolean =>
      !unknowns.some(({ path, atKey }) => {
        const text = atKey ? path.at(-1) : valueAt(owner, path);
        return typeof text !== "string" || texts.some((each) => each.includes(text));
      });
    if (!all || !isCertain([...all, place])) created.unnamed.add(isCertain([place]) ? place : ANY);
    const hasKeys = ownKeys !== undefined && ownKeys.length > 0 && isCertain(ownKeys);
    const creator = { kind: stringOrEmpty(owner.kind), name: nameOf(owner), ...(hasKeys && { keys: ownKeys }) };
    for (const name of new Set(all)) {
      const byPlace = getOrCreate(created.byName, name, () => new Map<string, JsonObject[]>());
      getOrCreate(byPlace, place, () => []).push(creator);
    }
  }

  private placeOf(object: JsonObject): string {
    return namespaceOf(object) || this.context.namespace;
  }

  /** An owner that is malformed has findings of its own, and nothing is known of what it creates. */
  private evaluate(program: OwnerProgram | undefined, owner: JsonObject): Value | undefined {
    if (!program) return undefined;
    return this.context.metered((budget) => {
      try {
        return program().evaluate(owner, budget);
      } catch (error) {
        if (!(error instanceof Unknowable)) failureOf(error);
        return undefined;
      }
    });
  }
}
