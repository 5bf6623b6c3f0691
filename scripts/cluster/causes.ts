import { stringOrEmpty } from "../../src/primitives/json.ts";
import type { Answer } from "./oracle.ts";

/** The most steps by which a path may go on from another, and still be about the same field. */
const REACH = 3;

const stepsOf = (path: string): string[] => path.toLowerCase().match(/[^.[\]"]+/g) ?? [];
const lastName = (steps: readonly string[]): string | undefined => steps.findLast((step) => !/^\d+$/.test(step));

/** The server often names a field's parent, or reaches the field by the path of its internal type. */
function distance(ours: readonly string[], theirs: readonly string[]): number {
  const [short, long] = ours.length < theirs.length ? [ours, theirs] : [theirs, ours];
  const further = short.every((step, index) => long[index] === step) ? long.length - short.length : Infinity;
  return Math.min(further, lastName(ours) === lastName(theirs) ? REACH : Infinity);
}

/** The paths for which a refusal has no cause of their own. Each cause goes to the nearest path. */
export function withoutCause({ causes }: Answer, paths: Iterable<string>): string[] {
  const fields = new Set(causes.map(({ field }) => stepsOf(stringOrEmpty(field))));
  const left = new Set(paths);
  for (let most = 0; most <= REACH; most++) {
    for (const path of left) {
      const cause = [...fields].find((field) => distance(stepsOf(path), field) <= most);
      if (cause && fields.delete(cause)) left.delete(path);
    }
  }
  return [...left];
}
