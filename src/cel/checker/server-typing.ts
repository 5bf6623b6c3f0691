import { getOrCreate } from "../../primitives/lazy.ts";
import { spend } from "../budget.ts";
import { CostError } from "../errors.ts";
import type { Overload } from "../library/declare.ts";
import {
  argument,
  DYN,
  formatType,
  isDynamic,
  isParameter,
  mapArguments,
  NULL,
  named,
  PRIMITIVES,
  sameType,
  type Type,
} from "../types.ts";
import type { Resolution, Typing } from "./typing.ts";

const DEEPEST_TYPE = 600;
const NEVER_NULL = [...PRIMITIVES, "list", "map", "type"];

/** A type that is still to be learnt, such as that of the items of `[]`. */
const isOpen = ({ name }: Type): boolean => name.startsWith("?");

function step(depth: number): number {
  spend(0.5);
  if (depth > DEEPEST_TYPE) throw new CostError("the types of the expression nest too deeply");
  return depth + 1;
}

function covers(wide: Type, narrow: Type): boolean {
  if (isDynamic(wide) || isOpen(wide)) return true;
  if (wide.name !== narrow.name || wide.shape?.name !== narrow.shape?.name) return false;
  return wide.name === "type" || wide.args.every((arg, index) => covers(arg, argument(narrow, index)));
}

const wider = (left: Type, right: Type): Type => (covers(left, right) ? left : right);

function instantiate(type: Type, typeFor: (parameter: string) => Type): Type {
  return isParameter(type) ? typeFor(type.name) : mapArguments(type, (arg) => instantiate(arg, typeFor));
}

/** An overload for the types that its `T` is limited to is one overload for each. */
function formsOf(overload: Overload): Overload[] {
  const narrowed = (limit: Type): Overload => {
    const fill = (type: Type): Type => instantiate(type, (name) => (name === "T" ? limit : named(name)));
    return { ...overload, parameters: overload.parameters.map(fill), result: fill(overload.result) };
  };
  return overload.limits?.map(narrowed) ?? [overload];
}

const inOrder = new WeakMap<readonly Overload[], Overload[]>();

/** The first overload that fits decides what an open type is. The server has `int(int)` first, addresses last, and the rest by name. */
function inServerOrder(overloads: readonly Overload[]): Overload[] {
  const rank = ({ parameters: [first = DYN, ...rest], result }: Overload): string =>
    rest.length === 0 && sameType(first, result) ? "" : [first, ...rest].map(formatType).join().replaceAll("net.", "~");
  return getOrCreate(inOrder, overloads, () =>
    overloads
      .toSorted((left, right) => Number(rank(left) > rank(right)) - Number(rank(left) < rank(right)))
      .flatMap(formsOf),
  );
}

/** The API server's typing, which infers by unification. One serves one expression. */
export class ServerTyping implements Typing {
  readonly objectsAreMaps = false;
  private readonly learnt = new Map<Type, Type | undefined>();
  /** What to put back if the attempt under way fails. */
  private readonly undo: [open: Type, before: Type | undefined][] = [];
  private unknowns = 0;

  unknown(): Type {
    return named(`?${this.unknowns++}`);
  }

  current(type: Type): Type {
    return this.resolve(type, undefined, 0);
  }

  final(type: Type): Type {
    return this.resolve(type, DYN, 0);
  }

  opened(type: Type): Type {
    const known = this.current(type);
    if (!isOpen(known)) return known;
    this.learnt.set(known, DYN);
    return DYN;
  }

  fits(actual: Type, wanted: Type): boolean {
    return this.attempt([actual], [wanted]);
  }

  common(left: Type, right: Type): Type | undefined {
    return this.fits(left, right) ? wider(left, right) : undefined;
  }

  neighbours(left: Type, right: Type): Type | undefined {
    return sameType(left, right) ? left : undefined;
  }

  call(candidates: readonly Overload[], args: readonly Type[]): Resolution | undefined {
    let result: Type | undefined;
    const overloads = inServerOrder(candidates).filter((overload) => {
      const unknowns = new Map<string, Type>();
      const fresh = (type: Type): Type =>
        instantiate(type, (name) => getOrCreate(unknowns, name, () => this.unknown()));
      if (!this.attempt(args, overload.parameters.map(fresh))) return false;
      const own = this.current(fresh(overload.result));
      if (!result) result = own;
      else if (!isDynamic(result) && !sameType(result, own)) result = DYN;
      return true;
    });
    return result && { result, overloads };
  }

  private resolve(type: Type, otherwise: Type | undefined, depth: number): Type {
    const below = step(depth);
    if (!isOpen(type)) return mapArguments(type, (arg) => this.resolve(arg, otherwise, below));
    const known = this.learnt.get(type);
    return known ? this.resolve(known, otherwise, below) : (otherwise ?? type);
  }

  /** Makes each pair agree, or learns nothing. */
  private attempt(actual: readonly Type[], wanted: readonly Type[]): boolean {
    const agrees = actual.every((type, index) => this.unify(type, wanted[index] ?? DYN, 0));
    if (!agrees) for (const [open, before] of this.undo.reverse()) this.learnt.set(open, before);
    this.undo.length = 0;
    return agrees;
  }

  private unify(left: Type, right: Type, depth: number): boolean {
    const below = step(depth);
    if (isOpen(right)) {
      if (this.learn(right, left, below)) return true;
      if (this.learnt.get(right)) return false;
    }
    if (isOpen(left)) return this.learn(left, right, below);
    if (isDynamic(left) || isDynamic(right)) return true;
    if (left.name === NULL.name) return !NEVER_NULL.includes(right.name);
    if (right.name === NULL.name) return !NEVER_NULL.includes(left.name);
    if (left.name !== right.name || left.shape?.name !== right.shape?.name) return false;
    return left.name === "type" || left.args.every((arg, index) => this.unify(arg, argument(right, index), below));
  }

  /** An open type becomes the first type that it meets, and later ones can only widen it. */
  private learn(open: Type, type: Type, depth: number): boolean {
    const before = this.learnt.get(open);
    if (open === type || (before && sameType(type, before))) return true;
    if (before && !this.unify(type, before, depth)) return false;
    const after = before ? wider(type, before) : type;
    if (this.isWithin(open, after, depth)) return before !== undefined;
    this.undo.push([open, this.learnt.get(open)]);
    this.learnt.set(open, after);
    return true;
  }

  private isWithin(open: Type, type: Type, depth: number): boolean {
    const below = step(depth);
    const known = this.learnt.get(type);
    return type === open || (known ? [known] : type.args).some((part) => this.isWithin(open, part, below));
  }
}
