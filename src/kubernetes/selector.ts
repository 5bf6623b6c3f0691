import {
  getOwn,
  type Json,
  type JsonObject,
  listOrEmpty,
  objectOrEmpty,
  objectsIn,
  stringOrEmpty,
} from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";

function meets({ key, operator, values }: JsonObject, labels: JsonObject): boolean {
  const value = getOwn(labels, stringOrEmpty(key));
  const isListed = value !== undefined && listOrEmpty(values).includes(value);
  if (operator === "In" || operator === "NotIn") return isListed === (operator === "In");
  return operator === (value === undefined ? "DoesNotExist" : "Exists");
}

/** Whether labels match a LabelSelector. An empty one matches everything. */
export function selects(selector: Json | undefined, labels: JsonObject): boolean {
  const { matchLabels, matchExpressions } = objectOrEmpty(selector);
  return (
    Object.entries(objectOrEmpty(matchLabels)).every(([key, value]) => getOwn(labels, key) === value) &&
    objectsIn(matchExpressions).every((requirement) => meets(requirement, labels))
  );
}

export function requirementsOf(selector: Json | undefined): JsonObject[] {
  const { matchLabels, matchExpressions } = objectOrEmpty(selector);
  return [
    ...Object.entries(objectOrEmpty(matchLabels)).map(([key, value]) => ({ key, operator: "In", values: [value] })),
    ...objectsIn(matchExpressions),
  ];
}

/** Splits a selector into the part about one label and the rest. */
export function partition(selector: Json | undefined, key: string): [about: JsonObject, rest: JsonObject | undefined] {
  const requirements = requirementsOf(selector);
  const rest = requirements.filter((requirement) => requirement.key !== key);
  const about = requirements.filter((requirement) => requirement.key === key);
  return [{ matchExpressions: about }, rest.length > 0 ? { matchExpressions: rest } : undefined];
}

const asNumber = (value: Json | undefined): bigint | undefined =>
  /^\d{1,63}$/.test(stringOrEmpty(value)) ? BigInt(stringOrEmpty(value)) : undefined;

/** Whether any value of one label, or its absence, meets all the requirements. Node selectors add Gt and Lt. */
function isSatisfiable(requirements: readonly JsonObject[]): boolean {
  const valuesOf = (wanted: string): Json[][] =>
    requirements.filter(({ operator }) => operator === wanted).map(({ values }) => listOrEmpty(values));
  const boundsOf = (operator: string): bigint[] => valuesOf(operator).flatMap(([bound]) => asNumber(bound) ?? []);
  const [allowed, lower, upper] = [valuesOf("In"), boundsOf("Gt"), boundsOf("Lt")];
  if (valuesOf("DoesNotExist").length > 0) {
    return allowed.length + lower.length + upper.length + valuesOf("Exists").length === 0;
  }
  const isInBounds = (number: bigint | undefined): boolean =>
    lower.every((bound) => number !== undefined && number > bound) &&
    upper.every((bound) => number !== undefined && number < bound);
  const [first, ...others] = allowed.map((values) => new Set(values));
  // A number can be spelt in many ways, so NotIn cannot exclude a range.
  if (!first) return [0n, ...lower.map((bound) => bound + 1n)].some(isInBounds);
  const excluded = new Set(valuesOf("NotIn").flat());
  return [...first].some(
    (value) => others.every((values) => values.has(value)) && !excluded.has(value) && isInBounds(asNumber(value)),
  );
}

/** The labels of which a selector asks things that exclude each other. */
export function conflictingKeys(selector: Json | undefined): string[] {
  const byKey = new Map<string, JsonObject[]>();
  for (const each of requirementsOf(selector)) getOrCreate(byKey, stringOrEmpty(each.key), () => []).push(each);
  return [...byKey].filter(([, group]) => group.length > 1 && !isSatisfiable(group)).map(([key]) => key);
}
