import { lazy } from "../../primitives/lazy.ts";
import { ORDERED } from "../library/collections.ts";
import { buildLibrary, type Declaration, type Library } from "../library/declare.ts";

const NUMBERS = ["int", "uint", "double"];

const ORDERABLE_PAIRS = [
  ...ORDERED.map((type) => `${type}, ${type}`),
  ...NUMBERS.flatMap((left) => NUMBERS.filter((right) => right !== left).map((right) => `${left}, ${right}`)),
];

const SIGNATURES = [
  "==(T, T): bool",
  "!=(T, T): bool",
  ...["<", "<=", ">", ">="].flatMap((operator) => ORDERABLE_PAIRS.map((pair) => `${operator}(${pair}): bool`)),
  "in(T, list<T>): bool",
  "in(T, map<T, V>): bool",
  "?:(T, T): T",
  "[](list<T>, int): T",
  "[](map<K, V>, K): V",
  "[](optional<list<T>>, int): optional<T>",
  "[](optional<map<K, V>>, K): optional<V>",
  "[?](list<T>, int): optional<T>",
  "[?](map<K, V>, K): optional<V>",
  "[?](optional<list<T>>, int): optional<T>",
  "[?](optional<map<K, V>>, K): optional<V>",
  "optMap(optional<T>): T",
  "transformMapEntry(map<K, V>): map<K, V>",
  `sortBy(T): bool for ${ORDERED.join()}`,
];

/** The types of the operators that the compiler evaluates itself, and of what three macros ask of their parts. */
export const builtInSignatures: () => Library = lazy(() =>
  buildLibrary(SIGNATURES.map((signature): Declaration => [signature])),
);
