import { truncate } from "../primitives/wording.ts";
import { describePlace, describeSummary, entriesOf, portableName, skipGroups } from "./entries.ts";
import { folded } from "./folding.ts";
import { printable } from "./plain.ts";
import type { Reporter } from "./reporter.ts";

const LEVELS = { deny: "error", warn: "warning", audit: "notice" };
const LONGEST_LINE = 1300;

const escaped = (text: string, special: RegExp): string => text.replace(special, encodeURIComponent);

/** A workflow command. Each of the lines is text, whatever it holds. */
export function workflowCommand(
  name: string,
  properties: Readonly<Record<string, string | number | undefined>>,
  ...lines: string[]
): string {
  const pairs = Object.entries(properties).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${escaped(printable(String(value)), /[%:,]/g)}`,
  );
  return `::${name}${pairs.length > 0 ? ` ${pairs.join()}` : ""}::${lines.map((line) => escaped(truncate(printable(line), LONGEST_LINE), /%/g)).join("%0A")}`;
}

/** GitHub shows the first ten annotations of each level, and all of them in the log. */
export const github: Reporter = {
  contentType: "text/plain; charset=utf-8",
  render(whole) {
    const verdict = folded(whole);
    const findings = entriesOf(verdict).map((entry) => {
      const { rule, action, message, fix, file, line, column, endColumn } = entry.finding;
      const place = {
        file: file && portableName(file),
        line,
        col: column,
        endColumn: endColumn && endColumn - 1,
        title: rule,
      };
      return workflowCommand(
        LEVELS[action],
        place,
        ...[message, fix, describePlace(entry)].filter((text): text is string => Boolean(text)),
      );
    });
    const notes = (verdict.notes ?? []).map((note) => workflowCommand("notice", { title: "kubeverdict" }, note));
    const skips = skipGroups(verdict).map(({ rule, message, which }) =>
      printable(`skipped[${rule}]: ${message} (${which})`),
    );
    return [...findings, ...notes, ...skips, printable(`${verdict.verdict}: ${describeSummary(verdict)}`), ""].join(
      "\n",
    );
  },
};
