import { type Finding, type Result, type Summary, summarize, type Verdict } from "../engine/verdict.ts";
import type { Source } from "../manifest/source.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { count } from "../primitives/wording.ts";
import {
  byUniqueName,
  describePlace,
  describeSummary,
  type Entry,
  findingsOf,
  type SkipGroup,
  skipGroups,
} from "./entries.ts";
import { type Excerpt, excerptAt } from "./excerpt.ts";
import { folded, withMendingNote } from "./folding.ts";
import { describeObject, describeProfile, printable } from "./plain.ts";
import type { Paint, Palette, Reporter } from "./reporter.ts";
import { table } from "./table.ts";

const NO_COLOUR: Palette = { bold: String, dim: String, red: String, yellow: String, green: String, cyan: String };
const COLOURS = { deny: "red", warn: "yellow", audit: "cyan", allow: "green" } as const;
const MOST_LINES_FOR_A_REASON = 4;

/** Reports end up in CI logs, so no line of a Secret is quoted. */
function excerptFor(
  { line, column = 1, endColumn = column + 1 }: Finding,
  result: Result,
  source: Source | undefined,
): Excerpt | undefined {
  if (!source || line === undefined || result.kind === "Secret") return undefined;
  return excerptAt(source, { line, column, endColumn });
}

function findingLines(entry: Entry, source: Source | undefined, palette: Palette): string[] {
  const { finding, result } = entry;
  const { action, rule, message, fix, file, line, column } = finding;
  const { bold, dim } = palette;
  const accent: Paint = (text) => bold(palette[COLOURS[action]](text));
  const gutter = " ".repeat(String(line ?? "").length);
  const excerpt = excerptFor(finding, result, source);
  const where = describePlace(entry);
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

/** A few lines for each reason, since missing CRDs or charts would otherwise fill the screen. */
function skipLines(verdict: Verdict, { bold, dim }: Palette): string[] {
  const byReason = new Map<string, SkipGroup[]>();
  for (const group of skipGroups(verdict)) getOrCreate(byReason, group.reason, () => []).push(group);
  const lineOf = ({ rule, message, which }: SkipGroup): string =>
    `${bold(`skipped[${printable(rule)}]`)}: ${printable(message)} ${dim(`(${printable(which)})`)}`;
  return [...byReason].flatMap(([reason, groups]) => {
    if (groups.length <= MOST_LINES_FOR_A_REASON) return groups.map(lineOf);
    const rest = groups
      .sort((left, right) => right.objects.length - left.objects.length)
      .splice(MOST_LINES_FOR_A_REASON - 1);
    const objects = count(new Set(rest.flatMap((group) => group.objects)).size, "object");
    return [
      ...groups.map(lineOf),
      dim(`  and ${rest.length} more like these (${printable(reason)}, ${objects}), which --format json lists`),
    ];
  });
}

function coverageLines({ environments = [], results }: Verdict): string[] {
  if (environments.length === 0) return [];
  const figures = ({ objects, skipped, warned, denied }: Summary): string[] =>
    [objects, objects - skipped, denied, warned].map(String);
  const rest = results.filter(({ environment }) => environment === undefined);
  const rows = [
    ["environment", "release", "profile", "rendered", "objects", "fully checked", "denied", "warned"],
    ...environments.map(({ name, kubernetes, profile, complete, summary }) => [
      name,
      kubernetes,
      describeProfile(profile),
      complete ? "whole" : "in part",
      ...figures(summary),
    ]),
    ...(rest.length > 0 ? [["(none)", "", "", "", ...figures(summarize(rest))]] : []),
  ];
  return [table(rows)];
}

function exemptionLines(results: readonly Result[], { bold, dim }: Palette): string[] {
  const lines = results.flatMap((result) =>
    result.exempted.map(
      ({ rule, reason, expires }) =>
        `${bold(`exempted[${printable(rule)}]`)}: ${printable(reason)} ${dim(`(${printable(describeObject(result))}${expires ? `, until ${printable(expires)}` : ""})`)}`,
    ),
  );
  return [...new Set(lines)];
}

function summaryLine(verdict: Verdict, palette: Palette): string {
  return `${palette.bold(palette[COLOURS[verdict.verdict]](verdict.verdict))}: ${printable(describeSummary(verdict))}`;
}

export const text: Reporter = {
  contentType: "text/plain; charset=utf-8",
  render(whole, { sources, palette = NO_COLOUR }) {
    const verdict = withMendingNote(folded(whole));
    const files = byUniqueName(sources);
    const findings = findingsOf(verdict).map((entry) =>
      findingLines(entry, files.get(entry.finding.file ?? ""), palette),
    );
    const notes = (verdict.notes ?? []).map((note) => `${palette.bold("note")}: ${printable(note)}`);
    const blocks = [
      ...findings,
      [...exemptionLines(verdict.results, palette), ...skipLines(verdict, palette), ...notes],
      coverageLines(verdict),
      [summaryLine(verdict, palette)],
    ];
    return `${blocks.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n")}\n`;
  },
};
