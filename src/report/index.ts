import { InputError } from "../formats/limits.ts";
import { enumerate, quote } from "../formats/wording.ts";
import type { ReportFormat } from "./format.ts";
import { json } from "./json.ts";
import { text } from "./text.ts";

const FORMATS = new Map(Object.entries({ json, text }));

export const FORMAT_NAMES: readonly string[] = [...FORMATS.keys()];

export function reportFormat(name: string): ReportFormat {
  const format = FORMATS.get(name);
  if (format) return format;
  throw new InputError(`There is no format ${quote(name)}. Use ${enumerate(FORMAT_NAMES, "or")}.`);
}
