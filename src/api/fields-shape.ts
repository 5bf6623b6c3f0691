import * as z from "zod";
import type { KeptFields } from "../engine/cluster-facts.ts";
import { InputError } from "../primitives/errors.ts";
import { isObject, type Json, nestsDeeperThan } from "../primitives/json.ts";
import { LIMITS } from "../primitives/limits.ts";
import { isProjection } from "../primitives/projection.ts";

const isKeptFields = (value: unknown): boolean =>
  isObject(value) && !nestsDeeperThan(value as Json, LIMITS.nesting) && Object.values(value).every(isProjection);

export const keptFieldsShape: z.ZodType<KeptFields> = z.custom<KeptFields>(
  isKeptFields,
  "expected the fields of facts",
);

export function keptFieldsIn(text: string): KeptFields {
  try {
    return keptFieldsShape.parse(JSON.parse(text));
  } catch {
    throw new InputError("The query parameter fields is not as the agent writes it. Leave it out for whole objects.");
  }
}
