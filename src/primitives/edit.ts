import { childAt, type FieldPath, valueAt } from "./field-path.ts";
import { isObject, type Json, omit } from "./json.ts";

/** One change to an object. Missing parents are made, and an index just past a list's end adds an item. */
export type Edit =
  | { readonly op: "set"; readonly path: FieldPath; readonly value: Json }
  | { readonly op: "remove"; readonly path: FieldPath }
  /** Makes a string of a number or a boolean, as it is spelt in the file: `1.10` and `off` stay so. */
  | { readonly op: "quote"; readonly path: FieldPath }
  | { readonly op: "move" | "copy"; readonly from: FieldPath; readonly path: FieldPath };

/** What mends a finding: edits that are made in order, and all or none. */
export interface Mend {
  /** The object keeps its meaning. Otherwise it is a guess, or changes behaviour. */
  readonly safe: boolean;
  readonly edits: readonly Edit[];
}

export const guess = (...edits: Edit[]): Mend => ({ safe: false, edits });

/** The same edit, at other places. */
export function movedEdit(edit: Edit, move: (path: FieldPath) => FieldPath): Edit {
  return "from" in edit
    ? { ...edit, from: move(edit.from), path: move(edit.path) }
    : { ...edit, path: move(edit.path) };
}

export const pathsOf = (edit: Edit): FieldPath[] => ("from" in edit ? [edit.from, edit.path] : [edit.path]);

function withSet(parent: Json | undefined, [step, ...rest]: FieldPath, value: Json): Json | undefined {
  if (step === undefined) return value;
  const child = withSet(childAt(parent, step), rest, value);
  const holder = parent ?? (typeof step === "number" ? [] : {});
  if (child === undefined) return undefined;
  if (typeof step === "string") return isObject(holder) ? { ...holder, [step]: child } : undefined;
  return Array.isArray(holder) && step <= holder.length ? holder.toSpliced(step, 1, child) : undefined;
}

function without(root: Json | undefined, path: FieldPath): Json | undefined {
  const [parent, step] = [valueAt(root, path.slice(0, -1)), path.at(-1)];
  if (step === undefined || childAt(parent, step) === undefined) return undefined;
  const rest = isObject(parent) ? omit(parent, [String(step)]) : (parent as Json[]).toSpliced(Number(step), 1);
  return withSet(root, path.slice(0, -1), rest);
}

function withEdit(root: Json, edit: Edit): Json | undefined {
  if (edit.op === "set") return withSet(root, edit.path, edit.value);
  if (edit.op === "remove") return without(root, edit.path);
  const present = valueAt(root, edit.path);
  if (edit.op === "quote")
    return present === undefined || typeof present === "object" ? undefined : withSet(root, edit.path, String(present));
  const value = valueAt(root, edit.from);
  if (value === undefined || present !== undefined) return undefined;
  const copied = withSet(root, edit.path, value);
  return edit.op === "copy" ? copied : without(copied, edit.from);
}

/** A copy with the edits made. Nothing if one does not fit: what it takes is not there, or a move would overwrite. */
export function withEdits(root: Json, edits: readonly Edit[]): Json | undefined {
  return edits.reduce<Json | undefined>((value, edit) => (value === undefined ? value : withEdit(value, edit)), root);
}
