import { RecentCache } from "../primitives/lazy.ts";
import { Allowance } from "./allowance.ts";
import { type Document, readDocuments } from "./document.ts";
import { Source } from "./source.ts";
import { isJson } from "./split.ts";
import { type Unreadable, unreadable } from "./unreadable.ts";

export interface Embedded {
  /** Absent when the text is empty or does not parse. */
  readonly document?: Document;
  readonly problem?: Unreadable["problem"];
}

const STRING_OR_TRAILING_COMMA = /"(?:[^"\\]|\\.)*"|,(?=\s*[\]}])/g;

function notJson(source: Source, asYaml: Embedded["problem"]): Unreadable {
  const comma = [...source.text.matchAll(STRING_OR_TRAILING_COMMA)].find(([match]) => match === ",");
  const start = comma?.index ?? asYaml?.span.start ?? source.text.indexOf("{");
  return unreadable(
    source,
    { start, end: start + 1 },
    `Text that starts with { is read as JSON, and ${comma ? "JSON allows no comma here" : "this is not valid JSON"}.`,
    comma ? "Remove the comma." : "Check the brackets, commas and double quotes.",
  );
}

function read(text: string): Embedded {
  const source = new Source("", text, new Allowance());
  const [first] = readDocuments(source);
  const problem = first && "problem" in first ? first.problem : undefined;
  if (text.trimStart().startsWith("{") && !isJson(text)) return notJson(source, problem);
  return first && "value" in first ? { document: first } : { problem };
}

/** Several rules read one text in a row. */
const recent = new RecentCache<Embedded>(4);

/** Reads a configuration file that a string holds, as Kubernetes' components read theirs: the first document only. */
export function readEmbedded(text: string): Embedded {
  return recent.get(text, read);
}
