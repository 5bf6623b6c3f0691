import type { Finding, Result } from "../../engine/verdict.ts";
import { toJsonText } from "../../manifest/json-text.ts";
import { ACTIONS } from "../../primitives/diagnostic.ts";
import { type Edit, withEdits } from "../../primitives/edit.ts";
import { childAt, valueAt } from "../../primitives/field-path.ts";
import { isObject, type Json, jsonEquals } from "../../primitives/json.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import type { Judged } from "../judge.ts";

/** Why some edits cannot stay. It is one of them, or several together. */
export interface Objection {
  readonly suspects: readonly Finding[];
  readonly reason: string;
}

export function grouped<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) getOrCreate(groups, keyOf(item), () => []).push(item);
  return groups;
}

export const nameOf = ({ kind, namespace, name, file }: Result): string => `${kind ?? file} ${namespace} ${name}`;

/** An edit may move the items of a list. */
const sortOf = ({ rule, action, path }: Finding): string => `${rule} ${action} ${path.replace(/\[\d+\]/g, "[]")}`;

/** Objects are known by their names, and those whose names have changed by their order. */
function paired(before: readonly Judged[], after: readonly Judged[]): [Judged, Judged][] {
  const named = grouped(after, ({ result }) => nameOf(result));
  const same = before.map(({ result }) => named.get(nameOf(result))?.shift());
  const renamed = [...named.values()].flat();
  return before.map((each, index) => [each, same[index] ?? (renamed.shift() as Judged)]);
}

function readsBack(before: Json, after: Json, made: readonly Finding[]): boolean {
  const lists = new Map(made.map(({ mend }) => [toJsonText(mend?.edits), mend?.edits ?? []]));
  // Only the file knows how a value was spelt.
  const spelt = (edit: Edit): Edit => {
    const value = valueAt(after, edit.path);
    return edit.op === "quote" && typeof value === "string" ? { op: "set", path: edit.path, value } : edit;
  };
  return jsonEquals(withEdits(before, [...lists.values()].flat().map(spelt)), after);
}

/** What lay under a retired version or a misspelt field was not checked, so such an edit only brings it to light. */
const uncovers = ({ mend }: Finding): boolean =>
  mend?.edits.some(({ op, path }) => op === "move" || path[0] === "apiVersion") ?? false;

/** Whether an object that had no edit differs only by what a safe edit of a value that it shares can bring. */
function meansTheSame(before: Json | undefined, after: Json | undefined, set: readonly Json[]): boolean {
  if (jsonEquals(before, after) || set.some((value) => jsonEquals(value, after))) return true;
  if (before === undefined || after === undefined) return false;
  if (Array.isArray(before) && Array.isArray(after))
    return before.length === after.length && before.every((item, index) => meansTheSame(item, after[index], set));
  if (isObject(before) && isObject(after))
    return Object.keys({ ...before, ...after }).every((key) =>
      meansTheSame(childAt(before, key), childAt(after, key), set),
    );
  // A checksum, or the hash in a generated name, follows the text.
  if (typeof before === "string" && typeof after === "string") return before.length === after.length;
  return typeof before !== "object" && typeof after === "string";
}

function objectionTo(
  before: Judged,
  after: Judged,
  made: readonly Finding[],
  canMend: (finding: Finding) => boolean,
): string | undefined {
  const [then, now] = [grouped(before.result.findings, sortOf), grouped(after.result.findings, sortOf)];
  const isTolerated = (finding: Finding): boolean =>
    made.some(
      (each) => uncovers(each) && (canMend(finding) || ACTIONS.indexOf(finding.action) > ACTIONS.indexOf(each.action)),
    );
  for (const [sort, findings] of now) {
    const added = findings.slice(then.get(sort)?.length ?? 0).find((finding) => !isTolerated(finding));
    if (added) return `it would bring ${added.rule}: ${added.message}`;
  }
  if (made.length === 0) return undefined;
  if (!readsBack(before.object ?? null, after.object ?? null, made))
    return "the object would not come out as intended.";
  const remains = (sort: string): boolean => (now.get(sort)?.length ?? 0) >= (then.get(sort)?.length ?? 0);
  return made.map(sortOf).some(remains) ? "the finding would remain." : undefined;
}

/** Compares all that was judged before some findings were mended with what is judged after. */
export function objections(
  before: readonly Judged[],
  after: readonly Judged[],
  mended: ReadonlySet<Finding>,
  canMend: (finding: Finding) => boolean,
): Objection[] {
  const madeIn = (all: readonly Judged[]): Finding[] =>
    all.flatMap(({ result }) => result.findings.filter((finding) => mended.has(finding)));
  const mends = [...mended].flatMap(({ mend }) => mend ?? []);
  const areSafe = mends.every(({ safe }) => safe);
  const set = mends.flatMap(({ edits }) => edits.flatMap((edit) => (edit.op === "set" ? [edit.value] : [])));
  // To a template, "false" is true.
  const sideEffect = (was: Judged, is: Judged): string | undefined =>
    areSafe && !meansTheSame(was.object, is.object, set)
      ? `it would also change the ${was.result.kind} ${was.result.name}.`
      : undefined;
  const [then, now] = [grouped(before, ({ scope }) => scope), grouped(after, ({ scope }) => scope)];
  return [...new Set([...then.keys(), ...now.keys()])].flatMap((scope) => {
    const [earlier = [], later = []] = [then.get(scope), now.get(scope)];
    // A file can serve several objects, and several scopes.
    const around = (): Finding[] => (madeIn(earlier).length > 0 ? madeIn(earlier) : [...mended]);
    const objectsOf = (all: readonly Judged[]): number => all.filter(({ object }) => object).length;
    if (earlier.length !== later.length || objectsOf(earlier) !== objectsOf(later))
      return { suspects: around(), reason: "what uses the file would no longer build as it did." };
    const found = paired(earlier, later).flatMap(([was, is]) => {
      const suspects = madeIn([was]);
      const reason = objectionTo(was, is, suspects, canMend) ?? (suspects.length > 0 ? undefined : sideEffect(was, is));
      return reason === undefined ? [] : { suspects, reason };
    });
    const own = found.filter(({ suspects }) => suspects.length > 0);
    return own.length > 0 || !found[0] ? own : { suspects: around(), reason: found[0].reason };
  });
}
