import { spend, spendOnText } from "../budget.ts";
import { UnorderedList } from "../comparison.ts";
import { fail } from "../errors.ts";
import {
  type Bytes,
  bytes,
  type Double,
  double,
  type Int,
  int,
  kindOf,
  type List,
  type Uint,
  uint,
  unboxDouble,
  type Value,
} from "../values.ts";
import type { Declaration } from "./declare.ts";
import { duration, type Time } from "./time.ts";

interface Operation {
  readonly exact: (left: bigint, right: bigint) => bigint;
  readonly approximate?: (left: number, right: number) => number;
}

const OPERATIONS = {
  "+": { exact: (a, b) => a + b, approximate: (a, b) => a + b },
  "-": { exact: (a, b) => a - b, approximate: (a, b) => a - b },
  "*": { exact: (a, b) => a * b, approximate: (a, b) => a * b },
  "/": { exact: (a, b) => (b === 0n ? fail("division by zero") : a / b), approximate: (a, b) => a / b },
  "%": {
    // Go computes the quotient too, and that can overflow.
    exact: (a, b) => (b === 0n ? fail("modulus by zero") : a - BigInt(int(a / b)) * b),
  },
} satisfies Record<string, Operation>;

function overloadsOf(operator: string, { exact, approximate }: Operation): Declaration[] {
  const declarations: Declaration[] = [
    [`${operator}(int, int): int`, (a: Int, b: Int) => int(exact(BigInt(a), BigInt(b)))],
    [`${operator}(uint, uint): uint`, (a: Uint, b: Uint) => uint(exact(a.value, b.value))],
  ];
  if (!approximate) return declarations;
  const run = (a: Double, b: Double): Value => double(approximate(unboxDouble(a), unboxDouble(b)));
  return [...declarations, [`${operator}(double, double): double`, run]];
}

/** Adds two numbers of one type, or two durations. */
export function add(left: Value, right: Value): Value {
  const kind = kindOf(left) === kindOf(right) ? kindOf(left) : undefined;
  if (kind === "int") return int(BigInt(left as Int) + BigInt(right as Int));
  if (kind === "uint") return uint((left as Uint).value + (right as Uint).value);
  if (kind === "double") return double(unboxDouble(left as Double) + unboxDouble(right as Double));
  if (kind === "google.protobuf.Duration") return duration((left as Time).value + (right as Time).value);
  return fail(`no such overload: cannot add ${kindOf(left)} and ${kindOf(right)}`);
}

function joinText(left: string, right: string): string {
  spendOnText(left.length + right.length);
  return left + right;
}

function joinBytes({ value: left }: Bytes, { value: right }: Bytes): Bytes {
  spendOnText(left.length + right.length);
  const joined = new Uint8Array(left.length + right.length);
  joined.set(left);
  joined.set(right, left.length);
  return bytes(joined);
}

/** Added to a set or a map list, an item replaces the one with its key. */
function joinLists(left: List, right: List): List {
  spend((left.length + right.length) / 4);
  if (!(left instanceof UnorderedList)) return [...left, ...right];
  const byKey = new Map([...left, ...right].map((item) => [left.keyOf(item), item]));
  return Object.assign(UnorderedList.from(byKey.values()), { keyOf: left.keyOf });
}

export const arithmetic: readonly Declaration[] = [
  ["+(string, string): string", joinText],
  ["+(list<T>, list<T>): list<T>", joinLists],
  ["+(bytes, bytes): bytes", joinBytes],
  ...Object.entries<Operation>(OPERATIONS).flatMap(([operator, operation]) => overloadsOf(operator, operation)),
  ["-(int): int", (value: Int) => int(-BigInt(value))],
  ["-(double): double", (value: Double) => double(-unboxDouble(value))],
];
