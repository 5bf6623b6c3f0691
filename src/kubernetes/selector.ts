import {
  getOwn,
  type Json,
  type JsonObject,
  listOrEmpty,
  objectOrEmpty,
  objectsIn,
  stringOrEmpty,
} from "../formats/json.ts";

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

/** Splits a selector into the part about one label and the rest. */
export function partition(selector: Json | undefined, key: string): [about: JsonObject, rest: JsonObject | undefined] {
  const { matchLabels, matchExpressions } = objectOrEmpty(selector);
  const requirements = [
    ...Object.entries(objectOrEmpty(matchLabels)).map(([key, value]) => ({ key, operator: "In", values: [value] })),
    ...objectsIn(matchExpressions),
  ];
  const rest = requirements.filter((requirement) => requirement.key !== key);
  const about = requirements.filter((requirement) => requirement.key === key);
  return [{ matchExpressions: about }, rest.length > 0 ? { matchExpressions: rest } : undefined];
}
