import { count, truncate } from "../primitives/wording.ts";
import { describePlace, describeSummary, entriesOf, skipGroups } from "./entries.ts";
import { folded } from "./folding.ts";
import { escapeMarkdown } from "./markup.ts";
import { describeObject } from "./plain.ts";
import type { Reporter } from "./reporter.ts";

/** With these, a report fits the 1 MiB of a step summary whatever it quotes. */
const MOST_CHARACTERS_IN_TABLE = 100_000;
const LONGEST_CELL = 600;

function section(title: string, head: readonly string[], rows: readonly (readonly string[])[]): string[] {
  const lineOf = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => escapeMarkdown(truncate(cell, LONGEST_CELL))).join(" | ")} |`;
  const lines: string[] = [];
  let room = MOST_CHARACTERS_IN_TABLE;
  for (const row of rows) {
    lines.push(lineOf(row));
    room -= lines.at(-1)?.length ?? 0;
    if (room < 0) break;
  }
  const rest =
    rows.length > lines.length
      ? [`And ${count(rows.length - lines.length, "more row")}, which the json format lists.`]
      : [];
  return rows.length > 0
    ? [`### ${title}`, [lineOf(head), `|${" --- |".repeat(head.length)}`, ...lines].join("\n"), ...rest]
    : [];
}

export const markdown: Reporter = {
  contentType: "text/markdown; charset=utf-8",
  render(whole) {
    const verdict = folded(whole);
    const findings = entriesOf(verdict).map((entry) => {
      const { action, rule, message, fix = "", file, line } = entry.finding;
      return [action, file === undefined ? "" : `${file}:${line}`, describePlace(entry), rule, message, fix];
    });
    const exempted = verdict.results.flatMap((result) =>
      result.exempted.map(({ rule, reason, expires = "" }) => [describeObject(result), rule, reason, expires]),
    );
    const blocks = [
      `## kubeverdict: ${verdict.verdict}`,
      escapeMarkdown(`${describeSummary(verdict)}.`),
      ...(verdict.notes ?? []).slice(0, 20).map((note) => `> ${escapeMarkdown(truncate(note, LONGEST_CELL))}`),
      ...section("Findings", ["Action", "File", "Object", "Rule", "Finding", "Fix"], findings),
      ...section("Exempted", ["Object", "Rule", "Reason", "Until"], exempted),
      ...section(
        "Not checked",
        ["Objects", "Rule", "Why"],
        skipGroups(verdict).map(({ which, rule, message }) => [which, rule, message]),
      ),
    ];
    return `${blocks.join("\n\n")}\n`;
  },
};
