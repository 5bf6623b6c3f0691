import {
  childAt,
  EVERY,
  type FieldPath,
  type PathPattern,
  type PathStep,
  type PatternStep,
} from "../primitives/field-path.ts";
import { canonicalJson, isObject, type Json } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";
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

/** A schema that follows from the parent's, and is looked up only if a rule asks. */
const INHERITED = null;

const bitOf = (key: string): number => 1 << ((key.length * 7 + key.charCodeAt(key.length >> 1)) % 30);

/** A place in an object: what is there, if anything, and how the place was reached. */
export class Site {
  readonly value: Json | undefined;
  readonly parent: Site | undefined;
  readonly step: PathStep;
  private known: Schema | undefined | typeof INHERITED;
  private keyBits = -1;

  constructor(value: Json | undefined, schema: Site["known"], parent?: Site, step: PathStep = "") {
    this.value = value;
    this.known = schema;
    this.parent = parent;
    this.step = step;
  }

  /** A value that stands at a path, with nothing around it. */
  static at(path: FieldPath, value: Json | undefined, schema: Schema | undefined): Site {
    return new Site(
      value,
      schema,
      path.length > 0 ? Site.at(path.slice(0, -1), {}, undefined) : undefined,
      path.at(-1),
    );
  }

  get schema(): Schema | undefined {
    if (this.known === INHERITED) this.known = schemaBelow(this.parent?.schema, this.step);
    return this.known;
  }

  get path(): FieldPath {
    const steps: PathStep[] = [];
    for (let site: Site = this; site.parent; site = site.parent) steps.push(site.step);
    return steps.reverse();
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
    return new Site(childAt(this.value, step), INHERITED, this, step);
  }

  /** The same place, with its value and those around it replaced. */
  mapped(change: (value: Json | undefined, path: FieldPath) => Json | undefined): Site {
    return new Site(change(this.value, this.path), this.schema, this.parent?.mapped(change), this.step);
  }

  descend(path: FieldPath): Site {
    return path.reduce<Site>((site, step) => site.child(step), this);
  }

  /** Each place that a pattern names and whose parent exists. The place itself may be vacant. */
  places(pattern: PathPattern): Site[] {
    return this.collect(pattern, 0, true, undefined) ?? [];
  }

  /** Those that hold a value. Most patterns find none, and then nothing is allocated. */
  filled(pattern: PathPattern): Site[] | undefined {
    const first = pattern.length > 0 ? pattern[0] : undefined;
    if (typeof first === "string" && !this.mayHave(first)) return undefined;
    return this.collect(pattern, 0, false, undefined);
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

  /** Rules ask an object for many fields that it lacks, and V8 is slow to say so. One bit a key rules most out. */
  private mayHave(key: string): boolean {
    if (this.keyBits < 0) {
      this.keyBits = 0;
      if (isObject(this.value)) for (const own in this.value) this.keyBits |= bitOf(own);
    }
    return (this.keyBits & bitOf(key)) !== 0;
  }

  private collect(pattern: PathPattern, from: number, vacant: boolean, found: Site[] | undefined): Site[] | undefined {
    const { value } = this;
    const isVacant = value === undefined || value === null;
    if (from === pattern.length && (vacant || !isVacant)) {
      found?.push(this);
      return found ?? [this];
    }
    if (isVacant) return found;
    const step = pattern[from] as PatternStep;
    if (step !== EVERY) {
      const child = childAt(value, step);
      if (child === undefined && !vacant) return found;
      return new Site(child, INHERITED, this, step).collect(pattern, from + 1, vacant, found);
    }
    let all = found;
    if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++)
        all = this.child(index).collect(pattern, from + 1, vacant, all);
    } else if (typeof value === "object") {
      for (const key of Object.keys(value)) all = this.child(key).collect(pattern, from + 1, vacant, all);
    }
    return all;
  }

  private get listKeys(): readonly string[] | undefined {
    return this.schema?.form === "list" ? this.schema.keys : undefined;
  }
}
