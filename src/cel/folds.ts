import { spend } from "./budget.ts";
import { asBool, attempt, type Closure, type Frame } from "./closure.ts";
import { compare } from "./comparison.ts";
import { type EvaluationError, fail } from "./errors.ts";
import type { Fold } from "./syntax.ts";
import { entriesOf, isList, isMap, kindOf, type List, mapOf, type Value } from "./values.ts";

export interface Loop {
  readonly range: Closure;
  readonly slots: readonly number[];
  readonly filter: Closure | undefined;
  readonly body: Closure;
  /** What one turn costs. */
  readonly cost: number;
}

/** Called with the variables bound. Returns true to end the loop. */
type Turn = (key: Value) => boolean | undefined;

function iterate({ range, slots, filter, cost }: Loop, frame: Frame, turn: Turn): void {
  const collection = range(frame);
  if (!isList(collection) && !isMap(collection)) fail(`cannot loop over ${kindOf(collection)}`);
  const entries = isList(collection) ? undefined : entriesOf(collection);
  const first = slots[0] ?? 0;
  const second = slots[1];
  const length = entries ? entries.length : (collection as List).length;
  for (let index = 0; index < length; index++) {
    spend(cost);
    const key = entries ? (entries[index]?.[0] ?? null) : index;
    const value = (entries ? entries[index]?.[1] : (collection as List)[index]) ?? null;
    frame.locals[first] = entries || second !== undefined ? key : value;
    if (second !== undefined) frame.locals[second] = value;
    if (filter && !asBool(filter(frame))) continue;
    if (turn(frame.locals[first] ?? null)) return;
  }
}

/** `all` ends at the first false and `exists` at the first true, even after a failure. */
function quantifier(loop: Loop, decisive: boolean): Closure {
  return (frame) => {
    let outcome: boolean | EvaluationError = !decisive;
    iterate(loop, frame, () => {
      const result = attempt(loop.body, frame);
      if (result === decisive || outcome === !decisive) outcome = result;
      return result === decisive;
    });
    if (typeof outcome !== "boolean") throw outcome;
    return outcome;
  };
}

/** Each turn's first variable, with what the body gave. */
function collect(loop: Loop, frame: Frame): [Value, Value][] {
  const pairs: [Value, Value][] = [];
  iterate(loop, frame, (key) => void pairs.push([key, loop.body(frame)]));
  return pairs;
}

function mergeEntries(maps: readonly Value[]): Value {
  const entries = maps.flatMap((map) => (isMap(map) ? entriesOf(map) : fail(`expected a map, not ${kindOf(map)}`)));
  const merged = mapOf(entries);
  return entriesOf(merged).length === entries.length ? merged : fail("insert failed: a key already exists");
}

export function compileFold(fold: Fold, loop: Loop): Closure {
  const results = (frame: Frame): Value[] => {
    const values: Value[] = [];
    iterate(loop, frame, () => void values.push(loop.body(frame)));
    return values;
  };
  switch (fold) {
    case "all":
      return quantifier(loop, false);
    case "exists":
      return quantifier(loop, true);
    case "existsOne":
      return (frame) => results(frame).filter(asBool).length === 1;
    case "list":
      return results;
    case "map":
      return (frame) => mapOf(collect(loop, frame));
    case "mapEntries":
      return (frame) => mergeEntries(results(frame));
    case "sortBy":
      return (frame) =>
        collect(loop, frame)
          .sort(([, left], [, right]) => compare(left, right))
          .map(([item]) => item);
  }
}
