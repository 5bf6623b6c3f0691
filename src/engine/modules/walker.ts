import type { PathPattern } from "../../formats/field-path.ts";
import { isObject } from "../../formats/json.ts";
import { getOrCreate } from "../../formats/lazy.ts";
import { type Struct, structWithin } from "../../kubernetes/schema.ts";
import type { Site } from "../../kubernetes/site.ts";
import { ANY_OBJECT, matchesType, type Target, targetNamesOf } from "../../policy/module/target.ts";

interface Binding<Item> {
  readonly item: Item;
  readonly path: PathPattern;
}

/** What to do at a type. */
interface Plan<Item> {
  readonly bindings: readonly Binding<Item>[];
  /** Whether a field can hold anything that is targeted. Filled as fields are met. */
  readonly leadsOn: Map<string, boolean>;
}

export type Visit<Item> = (item: Item, site: Site) => void;

/** Finds all the places that a set of targets names, in one walk that leaves out the parts where there are none. */
export class Walker<Item> {
  private readonly byName = new Map<string, (readonly [Target, Item])[]>();
  private readonly plans = new WeakMap<Struct, Plan<Item>>();

  constructor(targets: Iterable<readonly [Target, Item]>) {
    for (const entry of targets) getOrCreate(this.byName, entry[0].name, () => []).push(entry);
  }

  get isEmpty(): boolean {
    return this.byName.size === 0;
  }

  walk(root: Site, visit: Visit<Item>): void {
    for (const [{ group, path }, item] of this.byName.get(ANY_OBJECT) ?? []) {
      if (group === undefined) this.visitBelow(root, { item, path }, visit);
    }
    this.enter(root, visit);
  }

  private enter(site: Site, visit: Visit<Item>): void {
    const { value, schema } = site;
    if (schema?.form === "list") {
      if (Array.isArray(value)) for (let index = 0; index < value.length; index++) this.enter(site.child(index), visit);
    } else if (schema?.form === "map" && isObject(value)) {
      for (const key of Object.keys(value)) this.enter(site.child(key), visit);
    } else if (schema?.form === "struct" && isObject(value)) {
      const plan = this.planOf(schema);
      for (const binding of plan.bindings) this.visitBelow(site, binding, visit);
      for (const key in value) {
        if (plan.leadsOn.get(key) ?? this.explore(schema, key, plan)) this.enter(site.child(key), visit);
      }
    }
  }

  private visitBelow(site: Site, { item, path }: Binding<Item>, visit: Visit<Item>): void {
    if (path.length === 0) visit(item, site);
    else site.expand(path, (below) => below.value !== undefined && below.value !== null && visit(item, below));
  }

  private planOf(struct: Struct): Plan<Item> {
    return getOrCreate(this.plans, struct, () => ({
      bindings: targetNamesOf(struct)
        .flatMap((name) => this.byName.get(name) ?? [])
        .filter(([target]) => (target.name !== ANY_OBJECT || target.group !== undefined) && matchesType(target, struct))
        .map(([{ path }, item]) => ({ item, path })),
      leadsOn: new Map(),
    }));
  }

  private explore(struct: Struct, key: string, plan: Plan<Item>): boolean {
    const field = struct.fields().get(key);
    // Unknown keys are not remembered: a request can bring any number of them.
    if (!field) return false;
    const leadsOn = this.reachesTarget(structWithin(field.schema), new Set());
    plan.leadsOn.set(key, leadsOn);
    return leadsOn;
  }

  /** Whether a value of this type can hold anything that is targeted. */
  reachesTarget(struct: Struct | undefined, seen: Set<Struct>): boolean {
    // The parts of a custom kind have no names, so nothing targets them.
    if (!struct || struct.id === "" || seen.has(struct)) return false;
    if (this.planOf(struct).bindings.length > 0) return true;
    seen.add(struct);
    return [...struct.fields().values()].some(({ schema }) => this.reachesTarget(structWithin(schema), seen));
  }
}
