import type { Finding, Result, Verdict } from "../engine/verdict.ts";
import type { Source } from "../manifest/source.ts";
import { count } from "../primitives/wording.ts";
import { byUniqueName, describePlace, describeSummary, skipGroups } from "./entries.ts";
import { type Excerpt, excerptAt } from "./excerpt.ts";
import { describeObject, printable } from "./plain.ts";
import type { Paint, Palette, Reporter } from "./reporter.ts";

const NO_COLOUR: Palette = { bold: String, dim: String, red: String, yellow: String, green: String, cyan: String };
const COLOURS = { deny: "red", warn: "yellow", audit: "cyan", allow: "green" } as const;
const MOST_SKIP_GROUPS = 20;

/** Reports end up in CI logs, so no line of a Secret is quoted. */
function excerptFor(
  { line, column = 1, endColumn = column + 1 }: Finding,
  result: Result,
  source: Source | undefined,
): Excerpt | undefined {
  if (!source || line === undefined || result.kind === "Secret") return undefined;
  return excerptAt(source, { line, column, endColumn });
}

function findingLines(finding: Finding, result: Result, source: Source | undefined, palette: Palette): string[] {
  const { action, rule, message, fix, file, line, column } = finding;
  const { bold, dim } = palette;
  const accent: Paint = (text) => bold(palette[COLOURS[action]](text));
  const gutter = " ".repeat(String(line ?? "").length);
  const excerpt = excerptFor(finding, result, source);
  const where = describePlace({ result, finding });
  return [
    `${accent(`${action}[${printable(rule)}]`)}${bold(`: ${printable(message)}`)}`,
    file !== undefined && `${gutter}${dim("-->")} ${printable(file)}:${line}:${column}`,
    excerpt && dim(`${gutter} |`),
    excerpt && `${dim(`${line} |`)} ${excerpt.text}`,
    excerpt && `${dim(`${gutter} |`)} ${excerpt.indent}${accent(excerpt.carets)}`,
    where && `${gutter} ${dim("=")} ${bold("in:")} ${printable(where)}`,
    fix && `${gutter} ${dim("=")} ${bold("fix:")} ${printable(fix)}`,
  ].filter((text): text is string => Boolean(text));
}

/** One line for each cause, since a missing CRD would otherwise fill the screen. */
function skipLines(verdict: Verdict, { bold, dim }: Palette): string[] {
  const groups = skipGroups(verdict);
  const lines = groups
    .slice(0, MOST_SKIP_GROUPS)
    .map(
      ({ rule, message, which }) =>
        `${bold(`skipped[${printable(rule)}]`)}: ${printable(message)} ${dim(`(${printable(which)})`)}`,
    );
  const rest = groups.length - lines.length;
  return rest > 0 ? [...lines, `And ${count(rest, "more cause")}, which the json format lists.`] : lines;
}

function exemptionLines(results: readonly Result[], { bold, dim }: Palette): string[] {
  const lines = results.flatMap((result) =>
    result.exempted.map(
      ({ rule, reason, expires }) =>
        `${bold(`exempted[${printable(rule)}]`)}: ${printable(reason)} ${dim(`(${printable(describeObject(result))}, until ${printable(expires)})`)}`,
    ),
  );
  return [...new Set(lines)];
}

function summaryLine(verdict: Verdict, palette: Palette): string {
  return `${palette.bold(palette[COLOURS[verdict.verdict]](verdict.verdict))}: ${printable(describeSummary(verdict))}`;
}

export const text: Reporter = {
  contentType: "text/plain; charset=utf-8",
  render(verdict, { sources, palette = NO_COLOUR }) {
    const files = byUniqueName(sources);
    const findings = verdict.results.flatMap((result) =>
      result.findings.map((finding) => findingLines(finding, result, files.get(finding.file ?? ""), palette)),
    );
    const notes = (verdict.notes ?? []).map((note) => `${palette.bold("note")}: ${printable(note)}`);
    const blocks = [
      ...findings,
      [...exemptionLines(verdict.results, palette), ...skipLines(verdict, palette), ...notes],
      [summaryLine(verdict, palette)],
    ];
    return `${blocks.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n")}\n`;
  },
};
