import { type Edit, pathsOf, withEdits } from "../../primitives/edit.ts";
import { type FieldPath, valueAt } from "../../primitives/field-path.ts";
import { type Json, jsonEquals } from "../../primitives/json.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import { toJsonText } from "../json-text.ts";
import { UnreadableError } from "../unreadable.ts";
import type { Draft } from "./draft.ts";
import { reach, resolved } from "./reach.ts";

/** Edits that are made together or not at all. Their paths start at the document. */
export type Change = readonly Edit[];

export interface Edited {
  readonly draft: Draft;
  readonly made: readonly Change[];
}

/** What a change may disturb. Taking an item from a list moves the others. */
const footprintOf = (change: Change): FieldPath[] =>
  change.flatMap((edit) =>
    pathsOf(edit).map((path) =>
      typeof path.at(-1) === "number" && edit.op !== "set" && edit.op !== "quote" ? path.slice(0, -1) : path,
    ),
  );

/** Of changes that touch one field, the first. */
function independent(changes: readonly Change[]): Change[] {
  const [taken, above] = [new Set<string>(), new Set<string>()];
  const prefixesOf = (path: FieldPath): string[] => path.map((_, index) => JSON.stringify(path.slice(0, index + 1)));
  return changes.filter((change) => {
    const paths = footprintOf(change).map(prefixesOf);
    if (paths.some((all) => above.has(all.at(-1) ?? "") || all.some((prefix) => taken.has(prefix)))) return false;
    for (const all of paths) {
      taken.add(all.at(-1) ?? "");
      for (const prefix of all) above.add(prefix);
    }
    return true;
  });
}

function spelt(edit: Edit, draft: Draft): Edit {
  const isBare =
    edit.op === "quote" && ["boolean", "number", "bigint"].includes(typeof valueAt(draft.value(), edit.path));
  return isBare ? { op: "set", path: edit.path, value: draft.spelling(edit.path) ?? "" } : edit;
}

/** An anchor is edited when all its aliases need the same. Otherwise the edit is made where the alias stands. */
function withAll(draft: Draft, changes: readonly Change[]): Draft | undefined {
  const lists = changes.map((change) => change.map((edit) => spelt(edit, draft)));
  const intended: Json | undefined = withEdits(draft.value(), lists.flat());
  for (const throughAliases of intended === undefined ? [] : [true, false]) {
    try {
      const edited = draft.edited(lists, throughAliases);
      if (jsonEquals(edited.value(), intended)) return edited;
    } catch (error) {
      if (!(error instanceof UnreadableError)) throw error;
    }
  }
  return undefined;
}

function withMost(draft: Draft, groups: readonly (readonly Change[])[]): Edited {
  const edited = groups.length > 0 ? withAll(draft, groups.flat()) : draft;
  if (edited) return { draft: edited, made: groups.flat() };
  if (groups.length === 1) return { draft, made: [] };
  const first = withMost(draft, groups.slice(0, groups.length >> 1));
  const second = withMost(first.draft, groups.slice(groups.length >> 1));
  return { draft: second.draft, made: [...first.made, ...second.made] };
}

/** Makes the changes after which the text reads back as exactly the intended value, and leaves out the others. */
export function editDocument(draft: Draft, changes: readonly Change[]): Edited {
  const twins = new Map<string, Change[]>();
  for (const change of changes) getOrCreate(twins, toJsonText(change), () => []).push(change);
  // Changes that meet at an anchor only work together.
  const groups = new Map<string, Change[]>();
  for (const change of independent([...twins.values()].map(([first = []]) => first))) {
    const { member, rest } = reach(draft.root(), change.flatMap(pathsOf)[0] ?? [], true);
    getOrCreate(groups, `${member && resolved(member.value).start} ${rest}`, () => []).push(change);
  }
  const edited = withMost(draft, [...groups.values()]);
  return { ...edited, made: edited.made.flatMap((change) => twins.get(toJsonText(change)) ?? []) };
}
