import { RecentCache } from "../primitives/lazy.ts";
import { Allowance } from "./allowance.ts";
import { type Document, readDocuments } from "./document.ts";
import type { Remark } from "./remark.ts";
import { Source } from "./source.ts";
import { isJson } from "./split.ts";

export interface Embedded {
  /** Absent when the text is empty or does not parse. */
  readonly document?: Document;
  readonly problem?: Remark;
}

const STRING_OR_TRAILING_COMMA = /"(?:[^"\\]|\\.)*"|,(?=\s*[\]}])/g;

function jsonProblem(text: string, asYaml: Remark | undefined): Remark {
  const comma = [...text.matchAll(STRING_OR_TRAILING_COMMA)].find(([match]) => match === ",");
  const start = comma?.index ?? asYaml?.span.start ?? text.indexOf("{");
  return {
    message: `Text that starts with { is read as JSON, and ${comma ? "JSON allows no comma here" : "this is not valid JSON"}.`,
    fix: comma ? "Remove the comma." : "Check the brackets, commas and double quotes.",
    span: { start, end: start + 1 },
  };
}

function read(text: string): Embedded {
  const [first] = readDocuments(new Source("", text, new Allowance()));
  const problem = first && "problem" in first ? first.problem : undefined;
  if (text.trimStart().startsWith("{") && !isJson(text)) return { problem: jsonProblem(text, problem) };
  return first && "value" in first ? { document: first } : { problem };
}

/** Several rules read one text in a row. */
const recent = new RecentCache<Embedded>(4);

/** Reads a configuration file that a string holds, as Kubernetes' components read theirs: the first document only. */
export function readEmbedded(text: string): Embedded {
  return recent.get(text, read);
}
