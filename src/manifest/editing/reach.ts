import type { FieldPath, PathStep } from "../../primitives/field-path.ts";
import type { Member, Node } from "./layout.ts";

/** The last member on a path that is written, and the steps that remain. */
export interface Reach {
  /** The list or mapping that holds it. */
  readonly parent: Node;
  /** Absent when not even the first step is written. */
  readonly member: Member | undefined;
  readonly rest: FieldPath;
}

export const resolved = (node: Node): Node => node.target ?? node;

function find(node: Node, step: PathStep, throughAliases: boolean): Omit<Reach, "rest"> | undefined {
  if (typeof step === "number") {
    const member = node.form === "list" ? node.members[step] : undefined;
    return member && { parent: node, member };
  }
  // Of two equal keys kubectl keeps the last, also when `<<` brings it.
  for (const member of node.members.toReversed()) {
    if (member.step === step) return { parent: node, member };
    if (member.step !== undefined || !throughAliases) continue;
    const merged = resolved(member.value);
    for (const source of merged.form === "list" ? merged.members.map(({ value }) => value) : [merged]) {
      const found = find(resolved(source), step, true);
      if (found) return found;
    }
  }
  return undefined;
}

/** `throughAliases` goes on at the anchor of an alias or of `<<`. */
export function reach(root: Node, path: FieldPath, throughAliases: boolean): Reach {
  let last: Reach = { parent: root, member: undefined, rest: path };
  for (const step of path) {
    const node = last.member?.value ?? root;
    const found = find(throughAliases ? resolved(node) : node, step, throughAliases);
    if (!found) break;
    last = { ...found, rest: last.rest.slice(1) };
  }
  return last;
}

/** The path of the innermost member that is written around an offset. */
export function pathAt(node: Node, offset: number): FieldPath {
  const member = node.members.find(({ start, end }) => start <= offset && offset < end);
  return member?.step === undefined ? [] : [member.step, ...pathAt(member.value, offset)];
}
