import { type Basis, groundsIn } from "../../primitives/basis.ts";
import { type Diagnostic, relocated } from "../../primitives/diagnostic.ts";
import { type FieldPath, formatPath, valueAt } from "../../primitives/field-path.ts";
import { asSentence, quote } from "../../primitives/wording.ts";
import type { Draft } from "./draft.ts";

function noteOn(path: FieldPath, draft: Draft): string | undefined {
  const { author, path: earlier } = draft.provenanceOf(path);
  if (author === undefined) return undefined;
  const by = `by the ${author.kind} ${quote(author.name)}.`;
  if (earlier.length < path.length) return `${formatPath(path.slice(0, earlier.length + 1))} was added ${by}`;
  return `${formatPath(path)} was ${valueAt(draft.object, path) === undefined ? "removed" : "set"} ${by}`;
}

/** Moves a diagnostic on a mutated object to the field that was written, and names the mutator that it rests on. */
export function attributed(
  diagnostic: Diagnostic,
  draft: Draft,
  basisOf: (diagnostic: Diagnostic) => Basis | undefined,
): Diagnostic {
  if (diagnostic.unchecked || diagnostic.span) return diagnostic;
  const moved = relocated(diagnostic, (path) => draft.provenanceOf(path).path);
  const grounds = groundsIn(basisOf(diagnostic) ?? { all: [] }).filter(({ isShallow }) => !isShallow);
  for (const { path } of [diagnostic, ...grounds]) {
    const note = noteOn(path, draft);
    // An edit of the file would not reach the field.
    if (note) return { ...moved, message: `${asSentence(moved.message)} ${note}`, mend: undefined };
  }
  return moved;
}
