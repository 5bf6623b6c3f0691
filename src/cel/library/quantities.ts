import { Quantity } from "../../primitives/quantity.ts";
import { fail } from "../errors.ts";
import { double, type Int, int, Opaque, type OpaqueType } from "../values.ts";
import { parseOrFail, parses } from "./conversions.ts";
import type { Declaration } from "./declare.ts";

export type Amount = Opaque<Quantity>;

const QUANTITY: OpaqueType<Quantity> = {
  name: "kubernetes.Quantity",
  equalsOnlyItsOwn: true,
  identity: ({ digits, scale }) => String(digits * 10n ** BigInt(scale + 9)),
};

export const amount = (value: Quantity): Amount => new Opaque(QUANTITY, value);
const operand = (value: Amount | Int): Quantity => (value instanceof Opaque ? value.value : Quantity.of(BigInt(value)));

const add = ({ value }: Amount, other: Amount | Int): Amount => amount(value.add(operand(other)));
const subtract = ({ value }: Amount, other: Amount | Int): Amount => amount(value.add(operand(other).negate()));

/** The three methods by which the server orders quantities and versions. */
export function orderings<T>(type: string, compare: (left: T, right: T) => number): Declaration[] {
  return [
    [`<${type}>.compareTo(${type}): int`, (a: Opaque<T>, b: Opaque<T>) => compare(a.value, b.value)],
    [`<${type}>.isGreaterThan(${type}): bool`, (a: Opaque<T>, b: Opaque<T>) => compare(a.value, b.value) > 0],
    [`<${type}>.isLessThan(${type}): bool`, (a: Opaque<T>, b: Opaque<T>) => compare(a.value, b.value) < 0],
  ];
}

const Q = QUANTITY.name;

export const quantities: readonly Declaration[] = [
  [`quantity(string): ${Q}`, (text: string) => amount(parseOrFail(text, "a quantity", Quantity.parse))],
  ["isQuantity(string): bool", (text: string) => parses(text, Quantity.parse)],
  [`sign(${Q}): int`, ({ value }: Amount) => value.sign],
  [`<${Q}>.isInteger(): bool`, ({ value }: Amount) => value.asInt64() !== undefined],
  [`<${Q}>.asInteger(): int`, ({ value }: Amount) => int(value.asInt64() ?? fail("cannot convert value to integer"))],
  [`<${Q}>.asApproximateFloat(): double`, ({ value }: Amount) => double(value.asNumber())],
  [`<${Q}>.add(${Q}): ${Q}`, add],
  [`<${Q}>.add(int): ${Q}`, add],
  [`<${Q}>.sub(${Q}): ${Q}`, subtract],
  [`<${Q}>.sub(int): ${Q}`, subtract],
  ...orderings<Quantity>(Q, (left, right) => left.compare(right)),
];
