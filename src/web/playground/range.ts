import { ensureSyntaxTree } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import type { Finding } from "../../engine/verdict.ts";

const BEGUN_BY_CHILD = new Set(["Key", "Pair", "FlowMapping", "FlowSequence"]);

export type Place = Pick<Finding, "line" | "column" | "endColumn">;

/**
 * The whole value at a place. The service points at the key or the first character of a mapping or a list, and at the
 * first line of a scalar. A place can be a keystroke behind the text.
 */
export function rangeOf(
  { line = 1, column = 1, endColumn = column + 1 }: Place,
  state: EditorState,
): { from: number; to: number } {
  const row = state.doc.line(Math.min(line, state.doc.lines));
  const [from, to] = [Math.min(row.from + column - 1, row.to), Math.min(row.from + endColumn - 1, row.to)];
  const first = ensureSyntaxTree(state, row.to)?.resolveInner(from, 1);
  if (first?.from !== from) return { from, to };
  let node = first;
  while (node.parent?.from === from && BEGUN_BY_CHILD.has(node.parent.name)) node = node.parent;
  // Less than a line of a scalar is a word in an expression.
  if (node === first) return { from, to: to === row.to && node.name.endsWith("Literal") ? Math.max(to, node.to) : to };
  return { from, to: Math.max(to, Math.min(node.to, row.to)) };
}
