import { type Edit, movedEdit, pathsOf } from "../../primitives/edit.ts";
import { type FieldPath, type PathStep, valueAt } from "../../primitives/field-path.ts";
import { type Json, textOf } from "../../primitives/json.ts";
import type { Draft } from "./draft.ts";
import type { Node } from "./layout.ts";
import { pathAt, reach } from "./reach.ts";

/** Whether a finding on this path would point at the offset. One on a missing field points at its nearest parent. */
function pointsAt(root: Node, path: FieldPath, offset: number): boolean {
  const { member } = reach(root, path, true);
  if (!member) return offset === root.start;
  const { key, value } = member;
  return (
    offset === key?.start ||
    offset === value.start ||
    (value.form === "scalar" && value.start < offset && offset < value.end)
  );
}

/** The path of the object that a member belongs to, which in a List is an item. */
function objectPathOf([field, index, ...rest]: FieldPath): FieldPath {
  return field === "items" && typeof index === "number" ? [field, index, ...objectPathOf(rest)] : [];
}

const isAlike = (left: PathStep | undefined, right: PathStep | undefined): boolean =>
  left !== undefined && (left === right || (typeof left === "number" && typeof right === "number"));

function sharedStart(left: FieldPath, right: FieldPath): number {
  const index = left.findIndex((step, at) => step !== right[at]);
  return index < 0 ? left.length : index;
}

function sharedEnd(left: FieldPath, right: FieldPath): number {
  let length = 0;
  while (isAlike(left.at(-1 - length), right.at(-1 - length))) length++;
  return length;
}

/** `written` is where a patch or a values file has what the object has at `field`. Only their like ends correspond. */
function carried(edits: readonly Edit[], field: FieldPath, written: FieldPath): Edit[] | undefined {
  const shared = sharedEnd(field, written);
  if (!field.slice(field.length - shared).some((step) => typeof step === "string")) return undefined;
  if (edits.flatMap(pathsOf).some((path) => sharedStart(field, path) < field.length - shared)) return undefined;
  return edits.map((edit) =>
    movedEdit(edit, (path) => {
      const common = sharedStart(field, path);
      return [...written.slice(0, written.length - field.length + common), ...path.slice(common)];
    }),
  );
}

/** The string around an offset that a finding on `path` points into, and that is not the field itself: a patch, or values. */
export function stringAround(root: Node, offset: number, path: FieldPath): Node | undefined {
  const written = pathAt(root, offset);
  const node = reach(root, written, false).member?.value;
  const isWithin = node?.form === "scalar" && node.start + 1 < offset;
  return isWithin && !pointsAt(root, [...objectPathOf(written), ...path], offset) ? node : undefined;
}

/** Under another name, `"3"` may become `3`. Anything else that is text there may have to be, as a variable of Flux does. */
function suits(edit: Edit, written: Json | undefined): boolean {
  if (edit.op !== "set") return edit.op === "quote";
  if (typeof written === "object") return false;
  return typeof written !== "string" || typeof edit.value === "string" || written === textOf(edit.value);
}

/** The edits of a finding on `path`, with the paths that they have in the document that it points into. */
export function alignedEdits(
  draft: Draft,
  offset: number,
  path: FieldPath,
  edits: readonly Edit[],
): Edit[] | undefined {
  const root = draft.root();
  const written = pathAt(root, offset);
  const prefix = objectPathOf(written);
  if (pointsAt(root, [...prefix, ...path], offset))
    return edits.map((edit) => movedEdit(edit, (own) => [...prefix, ...own]));

  // An item starts where its first entry does.
  const candidates = [written, written.slice(0, -1)].filter((each) => each.length > 0 && pointsAt(root, each, offset));
  for (let length = path.length; length > 0; length--) {
    const found = candidates.map((each) => carried(edits, path.slice(0, length), each)).find(Boolean);
    if (found) return found;
  }
  // One value, under whatever name it has there.
  const isValue = (edit: Edit): boolean =>
    edit.path.join() === path.join() && suits(edit, valueAt(draft.value(), written));
  return candidates[0] && edits.every(isValue) ? edits.map((edit) => movedEdit(edit, () => written)) : undefined;
}
