import { InputError } from "../primitives/errors.ts";
import { enumerate, quote } from "../primitives/wording.ts";
import { github } from "./github.ts";
import { gitlab } from "./gitlab.ts";
import { json } from "./json.ts";
import { junit } from "./junit.ts";
import { markdown } from "./markdown.ts";
import type { Reporter } from "./reporter.ts";
import { sarif } from "./sarif.ts";
import { text } from "./text.ts";

const REPORTERS = new Map(Object.entries({ json, text, sarif, junit, github, gitlab, markdown }));

export const REPORTER_NAMES: readonly string[] = [...REPORTERS.keys()];

export function reporterNamed(name: string): Reporter {
  const reporter = REPORTERS.get(name);
  if (reporter) return reporter;
  throw new InputError(`There is no format ${quote(name)}. Use ${enumerate(REPORTER_NAMES, "or")}.`);
}
