import type { Position, Source } from "../../manifest/source.ts";
import { type FieldPath, valueAt } from "../../primitives/field-path.ts";
import { type Json, textOf } from "../../primitives/json.ts";
import { lazy } from "../../primitives/lazy.ts";
import { manifestsOf, type Origin } from "../unit.ts";
import type { Place, Written } from "../written.ts";
import { alignLines, inTemplate } from "./template-lines.ts";
import { fieldsOf } from "./values.ts";

const SOURCE_COMMENT = /^# Source: (.+)$/;

/** The fields of `.Values` that a line of a template names. */
export const valuesNamedIn = (line: string): FieldPath[] =>
  [...line.matchAll(/\.Values((?:\.\w+)+)/g)].map(([, fields = ""]) => fields.split(".").slice(1));

/** The value that an action names, where it gives the whole value at a path or a mapping around it. */
function namedBy(line: string, path: FieldPath, values: readonly Written[]): Written | undefined {
  const [named, another] = valuesNamedIn(line);
  if (!named || another) return undefined;
  const below = /toYaml/.test(line) ? path.map((_, index) => path.slice(index)) : [[]];
  for (const steps of below.map((rest) => [...named, ...rest])) {
    const field = values.map((layer) => layer.at(...steps)).findLast(({ value }) => value !== undefined);
    if (field) return field;
  }
  return undefined;
}

function sharedEnding(left: FieldPath, right: FieldPath): number {
  const [ours, theirs] = [left, right].map((path) => path.filter((step) => typeof step === "string").reverse());
  const length = ours?.findIndex((step, index) => step !== theirs?.[index]) ?? 0;
  return length < 0 ? (ours?.length ?? 0) : length;
}

/** Helpers and library charts hide which value they write, so it is told by what it is and by the keys above it. */
function resembling(path: FieldPath, value: Json | undefined, given: readonly Written[]): Written | undefined {
  const isScalar = value !== undefined && typeof value !== "object";
  const isAlike = ({ value: other, text }: Written): boolean =>
    isScalar ? text !== "" && text === textOf(value) : typeof other === "object";
  const alike = given.toReversed().flatMap((layer) => [...fieldsOf(layer)].filter(([, field]) => isAlike(field)));
  const [best, second] = alike
    .map(([own, field]) => ({ field, score: sharedEnding(path, own) }))
    .sort((left, right) => right.score - left.score);
  if (best && (best.score > 0 || (isScalar && !second && typeof value !== "boolean"))) return best.field;
  return undefined;
}

/** What is known of the chart behind some output. */
export interface Chart {
  /** The template that a `# Source:` comment names, if it is at hand. */
  template(name: string): Source | undefined;
  /** Those that a template sees as `.Values`. The last outweighs the others. */
  valuesOf?(template: Source): readonly Written[];
  /** Those that the user gave. */
  readonly given?: readonly Written[];
  /** For the output of a template that is not at hand. By default it stays where it is. */
  fallback?(): Place;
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
  const guessed = ({ line }: Position, path: FieldPath): Written | undefined => {
    const object = manifestsOf({ source: output }).findLast((each) => each.locate([]).line <= line)?.object;
    const value = valueAt(object, path);
    // What is missing belongs with its parent.
    const there = value === undefined ? path.slice(0, -1) : path;
    return there.length > 1 ? resembling(there, valueAt(object, there), chart.given ?? []) : undefined;
  };
  return (at, path) => {
    const section = sections().findLast(({ line }) => line < at.line);
    const template = section?.template;
    if (!section || !template) return guessed(at, path)?.place() ?? chart.fallback?.() ?? { source: output, ...at };
    const line = section.aligned()[at.line - section.line - 1] ?? 1;
    const position = inTemplate(at, output.line(at.line), line, template);
    const isAction = path.length > 0 && template.line(line).startsWith("{{", position.column - 1);
    const given =
      isAction && (namedBy(template.line(line), path, chart.valuesOf?.(template) ?? []) ?? guessed(at, path));
    return given ? given.place() : { source: template, ...position };
  };
}
