import { interned } from "../primitives/lazy.ts";
import type { Closure } from "./closure.ts";
import { fail } from "./errors.ts";
import type { Overload } from "./library/declare.ts";
import { isParameter, type Type } from "./types.ts";
import { kindOf, type Value } from "./values.ts";

type Implementation = (...args: Value[]) => Value;

interface Candidate {
  /** The kind that each argument must have; nothing where any will do. */
  readonly kinds: readonly (string | undefined)[];
  readonly run: Implementation;
}

const fits = (kind: string | undefined, value: Value): boolean => kind === undefined || kind === kindOf(value);

const kindFor = (type: Type): string | undefined =>
  type.name === "dyn" || isParameter(type) ? undefined : interned(type.name);

/** Picks the overload by the kinds of the values, because most expressions have no static types. */
export function compileCall(name: string, overloads: readonly Overload[], args: readonly Closure[]): Closure {
  const candidates = overloads.map(
    ({ parameters, run }): Candidate => ({
      kinds: parameters.map(kindFor),
      run: run as Implementation,
    }),
  );
  const refuse = (...values: Value[]): never =>
    fail(`no such overload: "${name}" does not apply to ${values.map(kindOf).join(" and ")}`);
  const [first, second] = args;
  // Nearly all calls have one or two arguments, and so need no array.
  if (first && args.length === 1) {
    return (frame) => {
      const value = first(frame);
      for (let index = 0; index < candidates.length; index++) {
        const { kinds, run } = candidates[index] as Candidate;
        if (fits(kinds[0], value)) return run(value);
      }
      return refuse(value);
    };
  }
  if (first && second && args.length === 2) {
    return (frame) => {
      const left = first(frame);
      const right = second(frame);
      for (let index = 0; index < candidates.length; index++) {
        const { kinds, run } = candidates[index] as Candidate;
        if (fits(kinds[0], left) && fits(kinds[1], right)) return run(left, right);
      }
      return refuse(left, right);
    };
  }
  return (frame) => {
    const values = args.map((argument) => argument(frame));
    const chosen = candidates.find(({ kinds }) => values.every((value, index) => fits(kinds[index], value)));
    return chosen ? chosen.run(...values) : refuse(...values);
  };
}
