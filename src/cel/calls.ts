import type { Closure } from "./closure.ts";
import { fail } from "./errors.ts";
import type { Overload } from "./library/declare.ts";
import { kindOf, type Value } from "./values.ts";

type Implementation = (...args: Value[]) => Value;

interface Candidate {
  /** The kind that each argument must have; nothing where any will do. */
  readonly kinds: readonly (string | undefined)[];
  readonly run: Implementation;
}

function fits({ kinds }: Candidate, values: readonly Value[]): boolean {
  for (let index = 0; index < kinds.length; index++) {
    const kind = kinds[index];
    if (kind !== undefined && kind !== kindOf(values[index] ?? null)) return false;
  }
  return true;
}

/** Picks the overload by the kinds of the values, because most expressions have no static types. */
export function compileCall(name: string, overloads: readonly Overload[], args: readonly Closure[]): Closure {
  const candidates = overloads.map(
    ({ parameters, run }): Candidate => ({
      kinds: parameters.map((type) => (type.name === "dyn" || type.name.length === 1 ? undefined : type.name)),
      run: run as Implementation,
    }),
  );
  return (frame) => {
    const values: Value[] = new Array(args.length);
    for (let index = 0; index < args.length; index++) values[index] = (args[index] as Closure)(frame);
    for (const candidate of candidates) {
      if (fits(candidate, values)) return candidate.run(...values);
    }
    return fail(`no such overload: "${name}" does not apply to ${values.map(kindOf).join(" and ")}`);
  };
}
