import type { Binding, Expression, Fold } from "./syntax.ts";

interface MacroCall {
  readonly range: Expression;
  readonly slots: readonly number[];
  readonly bodies: readonly Expression[];
  readonly offset: number;
}

export interface Macro {
  readonly name: string;
  readonly variables: 1 | 2;
  /** How many arguments it takes, counting the receiver. */
  readonly arities: readonly number[];
  /** A function that came in the same release, when the macro's own name is older. */
  readonly needs?: string;
  expand(call: MacroCall): Expression;
}

function fold(name: string, kind: Fold, variables: 1 | 2, mayFilter = false): Macro {
  return {
    name,
    variables,
    arities: mayFilter ? [variables + 2, variables + 3] : [variables + 2],
    ...(variables === 2 && { needs: "transformList" }),
    expand: ({ range, slots, bodies, offset }) => {
      const filter = bodies.length === 2 ? bodies[0] : undefined;
      return { type: "fold", name, fold: kind, range, slots, filter, body: bodies.at(-1) as Expression, offset };
    },
  };
}

function binding(name: string, kind: Binding): Macro {
  return {
    name,
    variables: 1,
    arities: [3],
    expand: ({ range: value, slots: [slot = 0], bodies: [body], offset }) => {
      return { type: "binding", binding: kind, value, slot, body: body as Expression, offset };
    },
  };
}

const FILTER: Macro = {
  name: "filter",
  variables: 1,
  arities: [3],
  expand: ({ range, slots, bodies: [filter], offset }) => {
    const body: Expression = { type: "local", slot: slots[0] ?? 0, offset };
    return { type: "fold", name: "filter", fold: "list", range, slots, filter, body, offset };
  },
};

export const MACROS: readonly Macro[] = [
  fold("all", "all", 1),
  fold("exists", "exists", 1),
  fold("exists_one", "existsOne", 1),
  fold("existsOne", "existsOne", 1),
  fold("map", "list", 1, true),
  FILTER,
  fold("sortBy", "sortBy", 1),
  fold("all", "all", 2),
  fold("exists", "exists", 2),
  fold("exists_one", "existsOne", 2),
  fold("existsOne", "existsOne", 2),
  fold("transformList", "list", 2, true),
  fold("transformMap", "map", 2, true),
  fold("transformMapEntry", "mapEntries", 2, true),
  binding("optMap", "optMap"),
  binding("optFlatMap", "optFlatMap"),
  binding("cel.bind", "bind"),
];
