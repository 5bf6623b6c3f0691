import type { Expression } from "../syntax.ts";
import { sameType, type Type } from "../types.ts";
import { between, exactly, type Size, traversal, UNBOUNDED, UNKNOWN_SIZE } from "./sizes.ts";

export interface Operand {
  readonly node: Expression;
  readonly type: Type;
  /** Nothing when the server cannot tell. */
  readonly size: Size | undefined;
  /** The greatest size of a list's items. */
  itemSize(): number;
}

/** What a call costs beyond its arguments, and the size of its result where that follows from theirs. */
export interface Charge {
  readonly cost: number;
  readonly size?: Size;
}

/** A method's receiver is its first operand. `parameters` are the names of the types of one overload. */
type Rule = (operands: readonly Operand[], parameters: readonly string[]) => Charge | undefined;

export const LIST_COST = 10;

const sizeOf = (operand: Operand | undefined): Size => operand?.size ?? UNKNOWN_SIZE;
const most = (operand: Operand | undefined): number => sizeOf(operand).most;
const isText = (name: string | undefined): boolean => name === "string" || name === "bytes";

function literal(operand: Operand | undefined): number | undefined {
  const value = operand?.node.type === "constant" ? operand.node.value : undefined;
  return typeof value === "bigint" || Number.isInteger(value) ? Number(value) : undefined;
}

const reads =
  (index: number, passes = 1): Rule =>
  (operands) => ({ cost: traversal(most(operands[index]), passes) });

const rewrites: Rule = ([text]) => ({ cost: traversal(most(text)), size: sizeOf(text) });

const search = ([text, pattern]: readonly Operand[]): number =>
  traversal(most(text) + 1) * Math.ceil(most(pattern) * 0.25);

const finds: Rule = (operands) => ({ cost: search(operands), size: between(0, most(operands[0])) });

const compares: Rule = ([left, right]) => ({ cost: traversal(Math.min(most(left), most(right))) });
const orders: Rule = (operands, parameters) => (isText(parameters[0]) ? compares(operands, parameters) : undefined);

/** `==` knows the types of Kubernetes' libraries. `!=` does not, and takes their size for unknown. */
const equates: Rule = (operands, parameters) => {
  const [left, right] = operands;
  const name = left && right && sameType(left.type, right.type) ? left.type.name : "";
  if (name === "kubernetes.URL") return { cost: traversal(right?.size?.most ?? 1) };
  if (name === "kubernetes.NamedFormat") return { cost: traversal(64) };
  return /^(net|kubernetes)\./.test(name) ? { cost: 1 } : compares(operands, parameters);
};

const adds: Rule = ([left, right], [type]) => {
  const size = between(sizeOf(left).least + sizeOf(right).least, most(left) + most(right));
  return isText(type) ? { cost: traversal(size.most), size } : type === "list" ? { cost: 1, size } : undefined;
};

const scans: Rule = ([list]) => {
  const item = list?.type.args[0];
  if (!list || !item) return { cost: traversal(most(list)) };
  return { cost: most(list) * (1 + (isText(item.name) ? traversal(list.itemSize()) : 0)) };
};

/** The longest result has every occurrence replaced, or none when the replacement is the shorter. */
const replaces: Rule = ([text, old, replacement]) => {
  const extreme = (length: number, from: number, to: number, keepsLength: boolean): number =>
    from === 0 ? (length + 1) * to + length : keepsLength ? length : Math.ceil(length / from) * to;
  const [whole, from, to] = [sizeOf(text), sizeOf(old), sizeOf(replacement)];
  const size = between(
    extreme(whole.least, from.most, to.least, from.most <= to.least),
    extreme(whole.most, from.least, to.most, to.most <= from.least),
  );
  return { cost: traversal(whole.most, 2), size };
};

const splits: Rule = ([text, , limit]) => {
  const parts = literal(limit) ?? most(text);
  return { cost: traversal(most(text), 2), size: between(0, parts < 0 ? UNBOUNDED : parts) };
};

const joins: Rule = ([list, separator]) => {
  const items = list?.type.args[0] ? most(list) * list.itemSize() : 0;
  const size = between(0, items + (separator ? most(separator) * Math.max(0, most(list) - 1) : 0));
  return { cost: traversal(size.most), size };
};

const contains =
  (base: number): Rule =>
  ([, other], [, type]) => ({ cost: base + (type === "string" ? traversal(most(other)) : 0) });

const pairs =
  (passes: number): Rule =>
  ([left, right]) => ({ cost: most(left) * most(right) * passes + 1 });

const builds = (size: number, each = 1): Charge => ({
  cost: Math.ceil(size * each) + 1 + LIST_COST,
  size: exactly(size),
});

/** The server gives the number of comparisons as the size of the result, too. */
export const sorting = (length: number, key: string | undefined): Charge => builds(length ** 2, isText(key) ? 2.1 : 2);

const natural = (operand: Operand | undefined, otherwise: number): number => Math.max(0, literal(operand) ?? otherwise);

const RULES: readonly (readonly [names: string, Rule])[] = [
  ["==", equates],
  ["!=", compares],
  ["< <= > >=", orders],
  ["+", adds],
  ["in", ([, list], [, type]) => (type === "list" ? { cost: most(list) } : undefined)],

  ["format cidr isIP isCIDR quantity isQuantity semver isSemver", reads(0)],
  ["startsWith endsWith", reads(1)],
  ["ip", (operands, parameters) => (parameters[0] === "string" ? reads(0)(operands, parameters) : undefined)],
  ["ip.isCanonical", reads(0, 2)],
  ["url lowerAscii upperAscii substring trim", rewrites],
  ["contains", ([text, part]) => ({ cost: traversal(most(text)) * traversal(most(part)) })],
  [".matches", (operands) => ({ cost: search(operands) })],
  ["find findAll", finds],
  ["replace", replaces],
  ["split", splits],
  ["join", joins],
  ["validate", ([, text]) => ({ cost: traversal(most(text)) * 32 })],
  ["containsIP", contains(4)],
  ["containsCIDR", contains(7)],
  [
    "strings.quote",
    ([text]) => ({ cost: traversal(most(text)), size: between(sizeOf(text).least + 2, most(text) * 2 + 2) }),
  ],
  [
    "bytes",
    ([text], [type]) =>
      type === "string"
        ? { cost: traversal(most(text)), size: between(sizeOf(text).least, most(text) * 4) }
        : undefined,
  ],
  [
    "string",
    ([data], [type]) =>
      type === "bytes"
        ? { cost: traversal(most(data)), size: between(sizeOf(data).least >> 2, most(data)) }
        : undefined,
  ],

  ["isSorted sum min max indexOf lastIndexOf", scans],
  ["sets.contains sets.intersects", pairs(1)],
  ["sets.equivalent", pairs(2)],
  ["reverse", ([list]) => builds(most(list))],
  ["flatten", ([list, depth]) => builds(most(list), depth ? natural(depth, UNBOUNDED) : 1)],
  ["lists.range", ([length]) => builds(natural(length, UNBOUNDED))],
  ["distinct", ([list]) => sorting(most(list), undefined)],
  ["sort", ([list]) => sorting(most(list), list?.type.args[0]?.name)],
  [
    "slice",
    ([list, start, end]) => {
      const length = natural(end, most(list)) - natural(start, 0);
      return builds(length < 0 ? UNBOUNDED : length);
    },
  ],
];

const BY_NAME = new Map(RULES.flatMap(([names, rule]) => names.split(" ").map((name) => [name, rule] as const)));

/** What the server charges for one overload of a function. A name after a dot in `RULES` is only the method. */
export function chargeFor(name: string, isMethod: boolean, ...call: Parameters<Rule>): Charge {
  const rule = BY_NAME.get(name) ?? (isMethod ? BY_NAME.get(`.${name}`) : undefined);
  return rule?.(...call) ?? { cost: 1 };
}
