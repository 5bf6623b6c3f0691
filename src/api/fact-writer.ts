import { LIMITS } from "../primitives/limits.ts";
import type { FactRow, FactUpdate } from "../store/fact-table.ts";
import type { Bindings } from "./environment.ts";
import { factCacheOf } from "./fact-cache.ts";
import { unlessConflict, withCluster } from "./storage.ts";

/** Reviews wait while a part is stored and loaded. In characters, of which a row costs as much as a thousand. */
const PART_WEIGHT = 250_000;
const ROW_WEIGHT = 1000;

const sizeOf = ({ object }: FactRow): number => object?.length ?? 0;

function slicesOf(facts: readonly FactRow[]): FactRow[][] {
  const slices: FactRow[][] = [];
  let weight = Infinity;
  for (const fact of facts) {
    if (weight >= PART_WEIGHT) {
      slices.push([]);
      weight = 0;
    }
    slices.at(-1)?.push(fact);
    weight += ROW_WEIGHT + sizeOf(fact);
  }
  return slices;
}

/** Only the last part makes a kind fresh, or removes what a replacement lacks. */
function partsOf({ facts, coverage, replaces }: FactUpdate): FactUpdate[] {
  const id = crypto.randomUUID();
  return slicesOf(facts).map((slice, index, { length }) => {
    const hasMore = index < length - 1;
    return replaces
      ? { facts: slice, coverage, replaces: index === 0, upload: { id, hasMore } }
      : { facts: slice, coverage: hasMore ? [] : coverage, replaces };
  });
}

/** Gives false for a change that does not go on from what is stored. Throws a `Problem` when there is no room. */
export async function writeFacts(env: Bindings, cluster: string, update: FactUpdate): Promise<boolean> {
  const write = async (part: FactUpdate): Promise<boolean> => {
    const outcome = await withCluster(env, cluster, (store) => store.updateFacts(part));
    factCacheOf(cluster).expire();
    return unlessConflict(outcome, 413);
  };
  // An agent makes its own parts.
  const parts = update.upload || update.coverage.some(({ fields }) => fields) ? [] : partsOf(update);
  if (parts.length <= 1) return write(update);
  // Only a single transaction can be refused whole.
  const stored = await withCluster(env, cluster, (store) => store.factSize());
  if (update.facts.reduce((size, fact) => size + sizeOf(fact), stored) > LIMITS.factCharacters) return write(update);
  // Nothing can overtake a single transaction, as another replacement has just overtaken these parts.
  for (const part of parts) if (!(await write(part))) return write(update);
  return true;
}
