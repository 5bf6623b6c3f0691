import {
  isObject,
  type Json,
  type JsonObject,
  objectOrEmpty,
  objectsIn,
  setOwn,
  stringOrEmpty,
} from "../../primitives/json.ts";
import { Quantity } from "../../primitives/quantity.ts";
import { type Defaulter, ensure, fill } from "./defaulter.ts";

const MILLI = -3;
const ZERO = Quantity.of(0n);

export const amountOf = (value: Json | undefined): Quantity => Quantity.parse(stringOrEmpty(value)) ?? ZERO;

/** Resource lists keep no more than thousandths. */
export function rounding(...fields: string[]): Defaulter {
  return (object) => {
    for (const field of fields) {
      const amounts = object[field];
      if (!isObject(amounts)) continue;
      for (const name in amounts) {
        const text = amounts[name];
        const isFine = typeof text === "string" && /[.nu-]/.test(text);
        const amount = isFine ? Quantity.parse(text) : undefined;
        if (amount) setOwn(amounts, name, amount.roundUp(MILLI).toString());
      }
    }
  };
}

/** Fills a resource list from another, without creating an empty one. */
export function fillAmounts(object: JsonObject, key: string, from: Json | undefined): void {
  if (isObject(from) && Object.keys(from).length > 0) fill(ensure(object, key), from);
}

/** What a Pod's containers ask for together: all that run at once, or an init container if that asks for more. */
export function combinedAmount(
  podSpec: JsonObject,
  list: "requests" | "limits",
  resource: string,
): Quantity | undefined {
  const given = (container: JsonObject): Json | undefined =>
    objectOrEmpty(objectOrEmpty(container.resources)[list])[resource];
  const [initContainers, containers] = [objectsIn(podSpec.initContainers), objectsIn(podSpec.containers)];
  if ([...initContainers, ...containers].every((container) => given(container) === undefined)) return undefined;
  let [sidecars, peak] = [ZERO, ZERO];
  for (const container of initContainers) {
    const running = sidecars.add(amountOf(given(container)));
    if (container.restartPolicy === "Always") sidecars = running;
    if (running.compare(peak) > 0) peak = running;
  }
  const steady = containers.reduce((total, container) => total.add(amountOf(given(container))), sidecars);
  return peak.compare(steady) > 0 ? peak : steady;
}
