import type { HonoRequest } from "hono";
import * as z from "zod";
import { Flaw, parseWith } from "../policy/errors.ts";
import { InputError } from "../primitives/errors.ts";
import { didYouMean } from "../primitives/suggestion.ts";
import { quote } from "../primitives/wording.ts";

export const pageSize = (standard: number, most: number): z.ZodType<number> =>
  z.coerce.number().int().min(1).max(most).default(standard);

export const position: z.ZodType<number> = z.coerce
  .number()
  .int()
  .min(1)
  .default(Number.MAX_SAFE_INTEGER)
  .describe("The next of an earlier page.");

/** A misspelt or repeated parameter is refused: passing over it would judge by other rules than the caller chose. */
export function readQuery<Shape extends z.ZodRawShape>(
  request: HonoRequest,
  shape: z.ZodObject<Shape>,
): z.infer<typeof shape> {
  const known = Object.keys(shape.shape);
  const values = new Map<string, string>();
  for (const [name, value] of new URL(request.url).searchParams) {
    if (!known.includes(name))
      throw new InputError(`There is no query parameter ${quote(name)}.${didYouMean(name, known)}`);
    if (values.has(name)) throw new InputError(`The query parameter ${quote(name)} is given twice.`);
    values.set(name, value);
  }
  try {
    return parseWith(shape, Object.fromEntries(values));
  } catch (error) {
    throw error instanceof Flaw ? new InputError(`The query parameter ${error.message}`) : error;
  }
}
