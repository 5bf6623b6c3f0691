import type { Manifest } from "../manifest/manifest.ts";
import type { Source } from "../manifest/source.ts";
import { type FieldPath, valueAt } from "../primitives/field-path.ts";
import { lazy } from "../primitives/lazy.ts";
import { alignLines, inTemplate } from "./template-lines.ts";
import type { Origin, Place } from "./unit.ts";

const SOURCE_COMMENT = /^# Source: (.+)$/;

/** The fields of `.Values` that a line of a template names. */
export const valuesNamedIn = (line: string): FieldPath[] =>
  [...line.matchAll(/\.Values((?:\.\w+)+)/g)].map(([, fields = ""]) => fields.split(".").slice(1));

/** The place in a values file, where an action gives the whole value at a path or a mapping around it. */
function inValues(line: string, path: FieldPath, values: readonly Manifest[]): Place | undefined {
  const [named, another] = valuesNamedIn(line);
  if (!named || another) return undefined;
  const below = /toYaml/.test(line) ? path.map((_, index) => path.slice(index)) : [[]];
  for (const steps of below.map((rest) => [...named, ...rest])) {
    const file = values.findLast(({ object }) => valueAt(object, steps) !== undefined);
    if (file) return { file: file.source.name, ...file.locate(steps) };
  }
  return undefined;
}

/** What is known of the chart behind some output. */
export interface Chart {
  /** The template that a `# Source:` comment names, if it is at hand. */
  template(name: string): Source | undefined;
  /** The last outweighs the others. */
  valuesOf?(template: Source): readonly Manifest[];
  /** For the output of a template that is not at hand. By default it stays where it is. */
  readonly fallback?: Place;
}

/** Leads from Helm's output to the templates that its `# Source:` comments name, and on to the values. */
export function helmOrigin(output: Source, chart: Chart): Origin {
  const sections = lazy(() => {
    const lines = output.text.split(/\r?\n/);
    const heads = lines.flatMap((line, index) => {
      const name = lines[index - 1]?.trimEnd() === "---" ? SOURCE_COMMENT.exec(line)?.[1] : undefined;
      return name === undefined ? [] : { name, line: index + 1 };
    });
    // The documents of one template each have a comment, and are aligned together.
    const firsts = heads.filter(({ name }, index) => name !== heads[index - 1]?.name);
    return firsts.map(({ name, line }, index) => {
      const template = chart.template(name);
      const body = lines.slice(line, firsts[index + 1]?.line);
      return { line, template, aligned: lazy(() => (template ? alignLines(body, template) : [])) };
    });
  });
  return (at, path) => {
    const section = sections().findLast(({ line }) => line < at.line);
    const template = section?.template;
    if (!section || !template) return chart.fallback ?? { file: output.name, ...at };
    const line = section.aligned()[at.line - section.line - 1] ?? 1;
    const position = inTemplate(at, output.line(at.line), line, template);
    const isAction = path.length > 0 && template.line(line).startsWith("{{", position.column - 1);
    const given = isAction && inValues(template.line(line), path, chart.valuesOf?.(template) ?? []);
    return given || { file: template.name, ...position };
  };
}
