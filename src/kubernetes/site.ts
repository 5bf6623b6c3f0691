import { childAt, EVERY, type FieldPath, type PathPattern, type PathStep } from "../formats/field-path.ts";
import { canonicalJson, isObject, type Json } from "../formats/json.ts";
import { getOrCreate } from "../formats/lazy.ts";
import { type Field, type Schema, schemaBelow } from "./schema.ts";

/** What tells a list item from its siblings. */
export function itemKey(item: Json | undefined, keys: readonly string[]): string {
  return canonicalJson(keys.length === 0 ? item : keys.map((key) => childAt(item, key) ?? null));
}

const keyIndexes = new WeakMap<readonly Json[], Map<string, Json>>();

/** The item of a list that has the same keys as another. */
export function matchingItem(list: readonly Json[], item: Json | undefined, keys: readonly string[]): Json | undefined {
  const index = getOrCreate(keyIndexes, list, () => new Map(list.toReversed().map((old) => [itemKey(old, keys), old])));
  return index.get(itemKey(item, keys));
}

/** A place in an object: what is there, if anything, and how the place was reached. */
export class Site {
  readonly value: Json | undefined;
  readonly schema: Schema | undefined;
  readonly parent: Site | undefined;
  readonly step: PathStep;

  constructor(value: Json | undefined, schema: Schema | undefined, parent?: Site, step: PathStep = "") {
    this.value = value;
    this.schema = schema;
    this.parent = parent;
    this.step = step;
  }

  get path(): FieldPath {
    return this.parent ? [...this.parent.path, this.step] : [];
  }

  /** How the parent's type declares this place. */
  get field(): Field | undefined {
    const owner = this.parent?.schema;
    return owner?.form === "struct" ? owner.fields().get(String(this.step)) : undefined;
  }

  /** Names the place without list positions, so that it is the same after items have moved. */
  get identity(): string {
    if (!this.parent) return "";
    if (typeof this.step === "string") return `${this.parent.identity}/${JSON.stringify(this.step)}`;
    const keys = this.parent.listKeys ?? (childAt(this.value, "name") === undefined ? undefined : ["name"]);
    return `${this.parent.identity}/${keys ? itemKey(this.value, keys) : "*"}`;
  }

  child(step: PathStep): Site {
    return new Site(childAt(this.value, step), schemaBelow(this.schema, step), this, step);
  }

  descend(path: FieldPath): Site {
    return path.reduce<Site>((site, step) => site.child(step), this);
  }

  /** Visits each place that a pattern names and whose parent exists. The place itself may be vacant. */
  expand(pattern: PathPattern, visit: (site: Site) => void, from = 0): void {
    const step = pattern[from];
    const { value } = this;
    if (step === undefined) {
      visit(this);
    } else if (step !== EVERY) {
      if (value !== undefined && value !== null) this.child(step).expand(pattern, visit, from + 1);
    } else if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++) this.child(index).expand(pattern, visit, from + 1);
    } else if (isObject(value)) {
      for (const key of Object.keys(value)) this.child(key).expand(pattern, visit, from + 1);
    }
  }

  /** What is at the same place in another version of the object. Items of a keyed list are matched by key. */
  valueIn(otherRoot: Json | undefined): Json | undefined {
    if (!this.parent) return otherRoot;
    const otherParent = this.parent.valueIn(otherRoot);
    const keys = this.parent.listKeys;
    return keys && Array.isArray(otherParent)
      ? matchingItem(otherParent, this.value, keys)
      : childAt(otherParent, this.step);
  }

  private get listKeys(): readonly string[] | undefined {
    return this.schema?.form === "list" ? this.schema.keys : undefined;
  }
}
