import type { FieldPath, PathPattern } from "./field-path.ts";
import { getOwn, isObject, type Json, type JsonObject, objectOrEmpty, setOwn } from "./json.ts";

/** What to keep of a JSON value. `true` keeps all of it, and a scalar that is reached is always kept. */
export type Projection = true | Parts;

/** With none of these, a list or a mapping is kept empty. This is a storage format. */
export interface Parts {
  /** Of a mapping: these members. */
  readonly named?: Readonly<Record<string, Projection>> | undefined;
  /** Of a mapping: every key, with an empty string where the value is not kept. */
  readonly keys?: true | undefined;
  /** Of a mapping: every member. */
  readonly values?: Projection | undefined;
  /** Of a list: every item. */
  readonly items?: Projection | undefined;
}

function either(left: Projection | undefined, right: Projection | undefined): Projection | undefined {
  return left && right ? union(left, right) : (left ?? right);
}

const memberOf = ({ named = {}, values }: Parts, key: string): Projection | undefined =>
  either(getOwn(named, key), values);

/** Keeps what either keeps. Names are sorted, so the order of the two does not show. */
export function union(left: Projection, right: Projection): Projection {
  if (left === true || right === true) return true;
  const [ours = {}, theirs = {}] = [left.named, right.named];
  const names = Object.keys({ ...ours, ...theirs }).sort();
  const named = names.map((name) => [name, either(getOwn(ours, name), getOwn(theirs, name))]);
  return {
    named: names.length > 0 ? Object.fromEntries(named) : undefined,
    keys: left.keys ?? right.keys,
    values: either(left.values, right.values),
    items: either(left.items, right.items),
  };
}

/** Keeps `inner` of what is at a path. */
export function atPath(path: PathPattern, inner: Projection = true): Projection {
  return path.reduceRight<Projection>(
    (below, step) => (typeof step === "string" ? { named: { [step]: below } } : { values: below, items: below }),
    inner,
  );
}

/** Whether `held` keeps all that `wanted` does. */
export function covers(held: Projection | undefined, wanted: Projection | undefined): boolean {
  if (held === true || wanted === undefined) return true;
  if (held === undefined || wanted === true) return false;
  return (
    Boolean(!wanted.keys || held.keys || held.values) &&
    covers(held.values, wanted.values) &&
    covers(held.items, wanted.items) &&
    Object.entries(wanted.named ?? {}).every(([name, inner]) => covers(memberOf(held, name), inner))
  );
}

/** Whether the value at a path, or with `isKey` its name, bears on what is kept. */
export function keeps(projection: Projection | undefined, [step, ...rest]: FieldPath, isKey: boolean): boolean {
  if (projection === undefined || projection === true || step === undefined) return projection !== undefined;
  if (typeof step === "number") return keeps(projection.items, rest, isKey);
  const isNameKept = isKey && rest.length === 0 && projection.keys === true;
  return isNameKept || keeps(memberOf(projection, step), rest, isKey);
}

export function project(value: Json, projection: Projection): Json {
  if (projection === true) return value;
  const { keys, items } = projection;
  if (Array.isArray(value)) return items ? value.map((item) => project(item, items)) : [];
  if (!isObject(value)) return value;
  const kept: JsonObject = {};
  for (const [key, member] of Object.entries(value)) {
    const inner = memberOf(projection, key);
    if (inner || keys) setOwn(kept, key, inner ? project(member, inner) : "");
  }
  return kept;
}

export function isProjection(value: Json | undefined): boolean {
  if (!isObject(value)) return value === true;
  const { named = {}, keys = true, values = true, items = true, ...others } = value;
  const inner = [values, items, ...Object.values(objectOrEmpty(named))];
  return Object.keys(others).length === 0 && keys === true && isObject(named) && inner.every(isProjection);
}
