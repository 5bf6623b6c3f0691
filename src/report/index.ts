import { InputError } from "../formats/limits.ts";
import { enumerate, quote } from "../formats/wording.ts";
import type { ReportFormat } from "./format.ts";
import { github } from "./github.ts";
import { gitlab } from "./gitlab.ts";
import { json } from "./json.ts";
import { junit } from "./junit.ts";
import { markdown } from "./markdown.ts";
import { sarif } from "./sarif.ts";
import { text } from "./text.ts";

const FORMATS = new Map(Object.entries({ json, text, sarif, junit, github, gitlab, markdown }));

export const FORMAT_NAMES: readonly string[] = [...FORMATS.keys()];

export function reportFormat(name: string): ReportFormat {
  const format = FORMATS.get(name);
  if (format) return format;
  throw new InputError(`There is no format ${quote(name)}. Use ${enumerate(FORMAT_NAMES, "or")}.`);
}
