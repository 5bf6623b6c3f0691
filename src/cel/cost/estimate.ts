import { codePointLength } from "../../primitives/text.ts";
import { spend } from "../budget.ts";
import type { TypedTree } from "../checker/checker.ts";
import type { Expression, Fold, Node } from "../syntax.ts";
import { argument, isOptional, type Type } from "../types.ts";
import { type Bytes, kindOf, type Value } from "../values.ts";
import { chargeFor, LIST_COST, type Operand, sorting } from "./functions.ts";
import {
  between,
  either,
  exactly,
  ITEMS,
  KEYS,
  Path,
  type Size,
  type SizeAt,
  UNBOUNDED,
  UNKNOWN_SIZE,
  VALUES,
} from "./sizes.ts";

export interface CostEstimate {
  readonly cost: number;
  /** The first part that makes the cost endless, because the server cannot tell how large its value is. */
  readonly unsized: Expression | undefined;
}

/** The sizes of what a computed list or map holds. */
interface Members {
  readonly isList: boolean;
  readonly key: Size;
  readonly value: Size;
}

/** What is known of a node's value. Its size is the first that is known of `size`, the path, the type and `bound`. */
interface Estimate {
  readonly cost: number;
  readonly size?: Size | undefined;
  readonly path?: Path | undefined;
  readonly members?: Members | undefined;
  /** The size of what a macro's variable stands for. */
  readonly bound?: Size | undefined;
}

const MAP_COST = 30;
const OBJECT_COST = 40;
/** No size from a schema, and no product of a few, comes near. */
const ENDLESS = UNBOUNDED / 100;

/** The server expands a macro to a loop with an accumulator: what that costs once, and on each turn. */
const LOOP_COSTS: Readonly<Record<Fold, readonly [once: number, turn: number]>> = {
  all: [1, 3],
  exists: [1, 4],
  existsOne: [2, 2],
  list: [LIST_COST + 1, LIST_COST + 2],
  map: [MAP_COST + 1, 3],
  mapEntries: [MAP_COST + 1, 2],
  sortBy: [2 * LIST_COST + 3, LIST_COST + 2],
};

const SCALARS = ["bool", "int", "uint", "double", "google.protobuf.Timestamp", "google.protobuf.Duration"];
const isScalar = (type: Type): boolean =>
  isOptional(type) ? isScalar(argument(type, 0)) : SCALARS.includes(type.name);

const total = (estimates: readonly Estimate[]): number => estimates.reduce((sum, { cost }) => sum + cost, 0);
const widest = (sizes: readonly Size[]): Size => sizes.reduce(either, sizes[0] ?? exactly(0));

function merged(left: Members | undefined, right: Members | undefined): Members | undefined {
  return left && right && { ...left, key: either(left.key, right.key), value: either(left.value, right.value) };
}

function ofConstant(value: Value): Estimate {
  // To the server the name of a type is a variable.
  if (kindOf(value) === "type") return { cost: 1, path: Path.NONE.to("type") };
  if (typeof value === "string") return { cost: 0, size: exactly(codePointLength(value)) };
  return { cost: 0, size: exactly(kindOf(value) === "bytes" ? (value as Bytes).value.length : 1) };
}

class Estimator {
  unsized: Expression | undefined;
  private readonly tree: TypedTree;
  private readonly sizeAt: SizeAt;
  private readonly locals: Estimate[] = [];

  constructor(tree: TypedTree, sizeAt: SizeAt) {
    this.tree = tree;
    this.sizeAt = sizeAt;
  }

  of(node: Expression): Estimate {
    spend(2);
    switch (node.type) {
      case "constant":
        return ofConstant(node.value);
      case "name":
        return { cost: 1, path: Path.NONE.to(node.name) };
      case "local":
        return { ...this.locals[node.slot], cost: 1 };
      case "has":
        return { cost: this.of(node.parent).cost };
      case "select": {
        const { cost, path = Path.NONE } = this.of(node.parent);
        if (node.optional) return { cost: cost + 1 };
        const { shape, name } = this.tree.typeOf(node.parent);
        return { cost: cost + (shape || name === "map" ? 1 : 0), path: path.to(node.field) };
      }
      case "index":
        return this.index(node);
      case "unary": {
        const isLiteral = node.operator === "-" && node.operand.type === "constant";
        return { cost: isLiteral ? 0 : this.of(node.operand).cost + 1 };
      }
      case "binary":
        if (node.operator === "&&" || node.operator === "||") {
          return { cost: this.of(node.left).cost + this.of(node.right).cost };
        }
        return this.call(node, node.operator, false, [node.left, node.right]);
      case "conditional": {
        const [test, yes, no] = [this.of(node.test), this.sized(node.yes), this.sized(node.no)];
        const size = either(yes.size ?? UNKNOWN_SIZE, no.size ?? UNKNOWN_SIZE);
        return { cost: test.cost + Math.max(yes.cost, no.cost), size, members: merged(yes.members, no.members) };
      }
      case "list": {
        const items = node.items.map(({ value }) => this.sized(value));
        const members = { isList: true, key: exactly(1), value: widest(items.map(({ size }) => size ?? UNKNOWN_SIZE)) };
        return { cost: LIST_COST + total(items), size: exactly(items.length), members };
      }
      case "map": {
        const entries = node.entries.map(({ key, value }) => [this.sized(key), this.sized(value)]);
        const side = (index: number): Size => widest(entries.map((entry) => entry[index]?.size ?? UNKNOWN_SIZE));
        const members = { isList: false, key: side(0), value: side(1) };
        return { cost: MAP_COST + total(entries.flat()), size: exactly(entries.length), members };
      }
      case "object":
        return { cost: OBJECT_COST + total(node.fields.map(({ value }) => this.of(value))) };
      case "call":
        return this.call(node, node.name, node.isMethod, node.args);
      case "fold":
        return this.fold(node);
      case "binding":
        return this.binding(node);
    }
  }

  private mostAt({ steps }: Path): number | undefined {
    spend(steps.length / 100);
    return steps.length > 0 ? this.sizeAt(steps) : undefined;
  }

  private sizeOf(estimate: Estimate, type: Type): Size | undefined {
    if (estimate.size) return estimate.size;
    const most = estimate.path && this.mostAt(estimate.path);
    if (most !== undefined) return between(0, most);
    return isScalar(type) ? exactly(1) : estimate.bound;
  }

  private sized(node: Expression): Estimate {
    const estimate = this.of(node);
    return { ...estimate, size: this.sizeOf(estimate, this.tree.typeOf(node)) };
  }

  private index(node: Node<"index">): Estimate {
    const [parent, key] = [this.sized(node.parent), this.of(node.key)];
    const cost = parent.cost + key.cost + 1;
    const isPlain = this.tree.overloadsOf(node).some(({ parameters }) => !parameters.some(isOptional));
    if (node.optional || !isPlain) return { cost };
    const path = (parent.path ?? Path.NONE).to(this.tree.typeOf(node.parent).name === "list" ? ITEMS : VALUES);
    return { cost, path, size: this.sizeOf({ cost, path, size: parent.members?.value }, this.tree.typeOf(node)) };
  }

  private call(node: Expression, name: string, isMethod: boolean, args: readonly Expression[]): Estimate {
    // The server comes to a method's receiver last, which matters to a `Path`.
    const estimates = args.slice(isMethod ? 1 : 0).map((arg) => this.sized(arg));
    if (isMethod) estimates.unshift(this.sized(args[0] as Expression));
    const [first, second] = estimates;
    if (name === "dyn") return { cost: total(estimates) + 1, size: first?.size, members: first?.members };

    const operands = args.map((arg, index): Operand => {
      const { size, path } = estimates[index] as Estimate;
      const itemSize = (): number =>
        (path?.steps.length ? this.sizeAt([...path.steps, ITEMS]) : undefined) ?? UNBOUNDED;
      return { node: arg, type: this.tree.typeOf(arg), size, itemSize };
    });
    const charges = this.tree.overloadsOf(node).map(({ parameters }) => {
      const types = parameters.map((parameter) => parameter.name);
      return chargeFor(name, isMethod, operands, types);
    });
    const cost = Math.max(0, ...charges.map((charge) => charge.cost));
    if (cost >= ENDLESS)
      this.unsized ??= operands.find(({ size }) => (size?.most ?? UNBOUNDED) >= ENDLESS)?.node ?? node;
    const sizes = charges.flatMap(({ size }) => size ?? []);
    return {
      cost: total(estimates) + cost,
      size: sizes.length > 0 ? widest(sizes) : undefined,
      members: name === "+" ? merged(first?.members, second?.members) : undefined,
    };
  }

  private fold(node: Node<"fold">): Estimate {
    const [range, type] = [this.of(node.range), this.tree.typeOf(node.range)];
    const { path = Path.NONE, members } = range;
    const isList = members?.isList ?? type.name === "list";
    const key = (): Estimate => ({ cost: 0, path: path.to(isList ? "@indices" : KEYS), bound: members?.key });
    const value = (): Estimate => ({ cost: 0, path: path.to(isList ? ITEMS : VALUES), bound: members?.value });
    const variables = node.slots.length === 2 ? [key(), value()] : [isList ? value() : key()];
    for (const [index, slot] of node.slots.entries()) this.locals[slot] = variables[index] as Estimate;

    const [filter, body] = [node.filter && this.of(node.filter), this.sized(node.body)];
    const turns = this.sizeOf(range, type) ?? UNKNOWN_SIZE;
    if (turns.most >= ENDLESS) this.unsized ??= node.range;
    const [once, turn] = LOOP_COSTS[node.fold];
    const cost = Math.min(range.cost + once + turns.most * (turn + (filter?.cost ?? 0) + body.cost), UNBOUNDED);
    if (node.fold === "sortBy") {
      const sort = sorting(turns.most, this.tree.typeOf(node.body).name);
      return { cost: cost + sort.cost, size: sort.size };
    }
    if (node.fold !== "list")
      return { cost, size: node.fold === "map" || node.fold === "mapEntries" ? turns : undefined };
    const items = either(exactly(0), body.size ?? UNKNOWN_SIZE);
    return { cost, size: turns, members: { isList: true, key: exactly(1), value: items } };
  }

  private binding(node: Node<"binding">): Estimate {
    const value = this.sized(node.value);
    const isBind = node.binding === "bind";
    this.locals[node.slot] = isBind
      ? { cost: 0, path: value.path, members: value.members, bound: value.size }
      : { cost: 0 };
    const body = this.sized(node.body);
    if (isBind) return { cost: LIST_COST + value.cost + body.cost, size: body.size, members: body.members };
    // The optional is computed twice: to ask whether it has a value, and to get it.
    const cost = LIST_COST + 2 * (value.cost + 1) + body.cost + (node.binding === "optMap" ? 1 : 0);
    return { cost };
  }
}

/** The most that an expression can cost, as the API server reckons it before it stores one. */
export function estimateCost(tree: TypedTree, sizeAt: SizeAt): CostEstimate {
  const estimator = new Estimator(tree, sizeAt);
  return { cost: Math.min(estimator.of(tree.root).cost, UNBOUNDED), unsized: estimator.unsized };
}
