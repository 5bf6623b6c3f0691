import { type Basis, groundsIn } from "../../primitives/basis.ts";
import { type Diagnostic, relocated } from "../../primitives/diagnostic.ts";
import { type FieldPath, formatPath, valueAt } from "../../primitives/field-path.ts";
import { asSentence, quote } from "../../primitives/wording.ts";
import type { Author, Draft } from "./draft.ts";

function changeAt(path: FieldPath, earlier: FieldPath, draft: Draft): string {
  if (earlier.length < path.length) return `${formatPath(path.slice(0, earlier.length + 1))} was added`;
  return `${formatPath(path)} was ${valueAt(draft.object, path) === undefined ? "removed" : "set"}`;
}

/** A mutator may have copied a value that is still to come, which only the value itself shows. */
function withOwnValue(diagnostic: Diagnostic, draft: Draft): Diagnostic {
  const { path, atKey, basis } = diagnostic;
  const value = valueAt(draft.object, path);
  if (atKey || typeof value !== "string") return diagnostic;
  const own: Basis = { aside: [{ path, value, isShallow: false }] };
  return { ...diagnostic, basis: (budget) => (basis ? { all: [own, basis(budget)] } : own) };
}

/**
 * Moves a diagnostic on a mutated object to the field that was written, and names the mutator that it rests on.
 * `doubtAbout` says why a cluster's mutator may not be as it was taken to be.
 */
export function attributed(
  diagnostic: Diagnostic,
  draft: Draft,
  basisOf: (diagnostic: Diagnostic) => Basis | undefined,
  doubtAbout: (author: Author) => string | undefined,
): Diagnostic {
  if (diagnostic.unchecked || diagnostic.span) return diagnostic;
  const moved = relocated(withOwnValue(diagnostic, draft), (path) => draft.provenanceOf(path).path);
  const grounds = groundsIn(basisOf(diagnostic) ?? { all: [] }).filter(({ isShallow }) => !isShallow);
  for (const { path } of [diagnostic, ...grounds]) {
    const { author, path: earlier } = draft.provenanceOf(path);
    if (!author) continue;
    const message = `${asSentence(moved.message)} ${changeAt(path, earlier, draft)} by the ${author.kind} ${quote(author.name)}.`;
    // An edit of the file would not reach the field.
    return { ...moved, message, mend: undefined, doubt: moved.doubt ?? doubtAbout(author) };
  }
  return moved;
}
