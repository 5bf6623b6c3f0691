import { ensure } from "../../kubernetes/defaults/defaulter.ts";
import { fillAmounts } from "../../kubernetes/defaults/resources.ts";
import { nameOf } from "../../kubernetes/identity.ts";
import { type JsonObject, objectOrEmpty, objectsIn, stringOrEmpty } from "../../primitives/json.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import { Quantity } from "../../primitives/quantity.ts";
import type { Draft } from "../mutation/draft.ts";

const ANNOTATION = "kubernetes.io/limit-ranger";
const SIDES = [
  ["request", "defaultRequest"],
  ["limit", "default"],
] as const;

function defaultsOf({ spec }: JsonObject, field: string): JsonObject {
  const items = objectsIn(objectOrEmpty(spec).limits).filter(({ type }) => type === "Container");
  const amounts = items.flatMap((item) => Object.entries(objectOrEmpty(item[field])));
  // Anything else is the LimitRange's own fault, or a variable.
  return Object.fromEntries(amounts.filter(([, amount]) => Quantity.parse(stringOrEmpty(amount))));
}

function withDefaults(original: JsonObject, range: JsonObject): JsonObject {
  const pod = structuredClone(original);
  const spec = objectOrEmpty(pod.spec);
  const notes: string[] = [];
  const initContainers = new Set(objectsIn(spec.initContainers));
  for (const container of [...objectsIn(spec.containers), ...initContainers]) {
    const resources = ensure(container, "resources");
    const role = initContainers.has(container) ? "init container" : "container";
    for (const [side, field] of SIDES) {
      const [defaults, own] = [defaultsOf(range, field), objectOrEmpty(resources[`${side}s`])];
      const added = Object.keys(defaults).filter((name) => !Object.hasOwn(own, name));
      if (added.length > 0) notes.push(`${added.sort().join(", ")} ${side} for ${role} ${container.name}`);
      fillAmounts(resources, `${side}s`, defaults);
    }
  }
  if (notes.length > 0)
    ensure(ensure(pod, "metadata"), "annotations")[ANNOTATION] = `LimitRanger plugin set: ${notes.join("; ")}`;
  return pod;
}

/** Gives the containers of a new Pod the requests and limits that they leave out. */
export function fillLimitDefaults(draft: Draft, ranges: readonly JsonObject[]): void {
  for (const range of ranges)
    draft.change({ kind: "LimitRange", name: nameOf(range) }, withDefaults(draft.object, range));
}

/** The server takes the LimitRanges of a namespace in no set order. */
export function haveRivalDefaults(ranges: readonly JsonObject[]): boolean {
  const first = new Map<string, unknown>();
  return ranges.some((range) =>
    SIDES.some(([, field]) =>
      Object.entries(defaultsOf(range, field)).some(
        ([name, amount]) => getOrCreate(first, `${field} ${name}`, () => amount) !== amount,
      ),
    ),
  );
}
