import { objectOrEmpty } from "../../primitives/json.ts";
import type { Conversion, Rewrite } from "./rewrite.ts";

const keysOf = (place: Rewrite, path: string): string[] => Object.keys(objectOrEmpty(place.get(path)));
const step = (key: string): string => `[${JSON.stringify(key)}]`;

function requests(spec: Rewrite): void {
  for (const request of spec.each("devices.requests")) {
    const own = keysOf(request, ".").filter((key) => key !== "name" && key !== "firstAvailable");
    for (const key of own) request.move(step(key), `exactly${step(key)}`);
  }
}

export const resourceClaim: Conversion = (object) => requests(object.at("spec"));

export const resourceClaimTemplate: Conversion = (object) => requests(object.at("spec.spec"));

export const resourceSlice: Conversion = (object) => {
  for (const device of object.each("spec.devices")) {
    for (const key of keysOf(device, "basic")) device.move(`basic${step(key)}`, step(key));
    device.remove("basic");
  }
};
