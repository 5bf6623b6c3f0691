import * as z from "zod";
import { fromJsonText } from "../manifest/json-text.ts";
import { digestOf } from "../policy/digest.ts";
import { parseWith } from "../policy/errors.ts";
import { SERVER_MODULE } from "../policy/module/module.ts";
import { profileShapes, releaseShape, splitUse } from "../policy/profile.ts";
import { offerIn, type Portable } from "../policy/revision.ts";
import { type Selection, select } from "../policy/selection.ts";
import { getOwn, isObject, type Json } from "../primitives/json.ts";
import { lazy } from "../primitives/lazy.ts";

const portableShape = lazy(() =>
  z.object({
    format: z.literal(1),
    name: z.string(),
    revision: z.int().min(1).optional(),
    spec: profileShapes().spec,
    kubernetes: releaseShape(),
    pins: z.array(z.object({ name: z.string(), version: z.string(), digest: z.string() })),
    contents: z.record(z.string(), z.string()),
    configured: z.string().optional(),
  }),
);

function parseJson(text: string): Json {
  try {
    return fromJsonText(text);
  } catch {
    throw new Error("It is not JSON.");
  }
}

function verifyModules({ revision, spec, pins, contents }: Portable): void {
  for (const { name, digest } of pins) {
    const content = getOwn(contents, digest);
    if (content === undefined || digestOf(parseJson(content)) !== digest)
      throw new Error(`The module ${name} is missing or altered.`);
  }
  if (revision === undefined) {
    if (pins.length > 0) throw new Error("It pins modules, but has no revision.");
    return;
  }
  for (const [name] of spec.modules.map(({ use }) => splitUse(use)))
    if (name !== SERVER_MODULE && !pins.some((pin) => pin.name === name))
      throw new Error(`The module ${name} is not pinned.`);
}

/** Throws for anything less than a whole profile: a part of one would let through what the rest denies. */
export function wholeProfileIn(text: string): Selection {
  try {
    const value = parseJson(text);
    if (!isObject(value)) throw new Error("It is not an object.");
    if (typeof value.format === "number" && value.format > 1) throw new Error("Its format is newer than this agent.");
    const portable: Portable = parseWith(portableShape(), value);
    verifyModules(portable);
    const selection = select({ kubernetes: portable.kubernetes }, offerIn(portable));
    if (selection.profile.name !== portable.name) throw new Error(`It does not define ${portable.name}.`);
    return selection;
  } catch (error) {
    throw new Error(`The reply is not a whole profile. ${(error as Error).message}`);
  }
}
