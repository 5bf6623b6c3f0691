import { spend } from "../budget.ts";
import type { Overload } from "../library/declare.ts";
import { argument, DYN, isParameter, mapArguments, mapTo, NULL, named, PRIMITIVES, type Type } from "../types.ts";
import type { Resolution, Typing } from "./typing.ts";

/** What an empty literal holds, for a typing that lets `x.orValue([])` keep the type of `x`. */
const NOTHING: Type = named("dyn");

const asMap = (type: Type): Type => (type.shape ? mapTo(DYN) : type);

function join(left: Type, right: Type): Type | undefined {
  spend(0.1);
  if (left === right || right === NOTHING || (left.shape && right.args[0] === NOTHING)) return left;
  if (left === NOTHING || (right.shape && left.args[0] === NOTHING)) return right;
  if (left.name === "dyn" || right.name === "dyn") return DYN;
  if (left.name === NULL.name) return right;
  if (right.name === NULL.name) return left;
  if (asMap(left).name !== asMap(right).name) return undefined;
  if (left.shape || right.shape) return left.shape?.name === right.shape?.name ? left : DYN;
  if (left.name === "type") return left;
  const args = left.args.map((arg, index) => join(arg, argument(right, index)));
  return args.every((arg) => arg !== undefined) ? named(left.name, ...args) : undefined;
}

/** Whether an argument can be passed for a parameter. Records what the type parameters stand for. */
function accepts(parameter: Type, actual: Type, bound: Map<string, Type>): boolean {
  if (isParameter(parameter)) {
    const joined = join(bound.get(parameter.name) ?? actual, actual);
    if (joined) bound.set(parameter.name, joined);
    return joined !== undefined;
  }
  if (parameter.name === "dyn") return true;
  const given = asMap(actual);
  if (given.name !== "dyn" && given.name !== parameter.name) return false;
  return parameter.args.every((arg, index) => accepts(arg, argument(given, index), bound));
}

function looseTyping(unknown: Type): Typing {
  const substitute = (type: Type, bound: ReadonlyMap<string, Type>): Type =>
    isParameter(type) ? (bound.get(type.name) ?? unknown) : mapArguments(type, (arg) => substitute(arg, bound));

  function call(candidates: readonly Overload[], args: readonly Type[]): Resolution | undefined {
    let result: Type | undefined;
    const overloads = candidates.filter((overload) => {
      const bound = new Map<string, Type>();
      if (!overload.parameters.every((parameter, index) => accepts(parameter, args[index] ?? DYN, bound))) return false;
      const own = substitute(overload.result, bound);
      result = join(result ?? own, own) ?? DYN;
      return true;
    });
    return result && { result, overloads };
  }

  return {
    unknown: () => unknown,
    current: (type) => type,
    final: (type) => type,
    opened: (type) => type,
    fits: (actual, wanted) => accepts(wanted, actual, new Map()),
    common: join,
    neighbours(left, right) {
      const names = [left.name, right.name];
      return names.includes(NULL.name) && names.some((name) => PRIMITIVES.includes(name))
        ? undefined
        : join(left, right);
    },
    call,
    objectsAreMaps: true,
  };
}

/**
 * The typing of modules, which refuses only what cannot work: an object is a map, anything may be null, and `dyn`
 * spreads to all that it touches. Stored modules and policies rest on that, so it must never get stricter.
 */
export const LOOSE: Typing = looseTyping(DYN);

/** The same, but it follows types further. For finding typos, which refuse nothing. */
export const SEARCHING: Typing = looseTyping(NOTHING);
