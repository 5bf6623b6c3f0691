import { join } from "node:path";
import { Source } from "../manifest/source.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { runProgram } from "./programs.ts";
import type { Tree } from "./tree.ts";

const SOURCE_COMMENT = /^---[ \t]*\r?\n# Source: (.+?)\r?\n/gm;

export interface HelmOptions {
  readonly values: readonly string[];
  readonly release: string | undefined;
  readonly namespace: string | undefined;
}

/** Cuts Helm's output into one text for each template. Anything else stays whole. */
export function byTemplate(source: Source, nameOf: (template: string) => string = String): Source[] {
  if (!source.text.includes("# Source: ")) return [source];
  const [before = "", ...pieces] = source.text.split(SOURCE_COMMENT);
  const texts = new Map<string, string[]>();
  for (let index = 0; index < pieces.length; index += 2)
    getOrCreate(texts, nameOf(pieces[index] ?? ""), () => []).push(pieces[index + 1] ?? "");
  return [new Source(source.name, before), ...[...texts].map(([name, parts]) => new Source(name, parts.join("---\n")))];
}

/** The templates of a chart as the user's helm renders them, or why it does not. */
export async function renderChart(
  folder: string,
  tree: Tree,
  { values, release, namespace }: HelmOptions,
): Promise<Source[] | string> {
  const flags = [
    "--include-crds",
    ...values.filter((name) => tree.typeOf(name)).map((name) => `--values=${tree.locate(name)}`),
    ...(release ? [`--kube-version=${release}.0`] : []),
    ...(namespace ? [`--namespace=${namespace}`] : []),
  ];
  const outcome = await runProgram("helm", ["template", "release", tree.locate(folder), ...flags]);
  if ("failure" in outcome)
    return outcome.isMissing ? "--helm needs helm on the PATH." : `${folder} does not render: ${outcome.failure}`;
  // A template's name starts with that of the chart, which need not be that of its folder.
  return byTemplate(new Source(folder, outcome.output), (template) =>
    join(folder, template.slice(template.indexOf("/") + 1)),
  );
}
