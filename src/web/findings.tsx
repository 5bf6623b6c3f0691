import type { JSX } from "preact";
import type { Finding, Verdict } from "../engine/verdict.ts";
import { describePlace, describeSummary, entriesOf, skipGroups } from "../report/entries.ts";
import { Badge, RuleLink } from "./parts.tsx";

const MOST_SHOWN = 200;

export function Findings({ verdict, onChoose }: { verdict: Verdict; onChoose(finding: Finding): void }): JSX.Element {
  const entries = entriesOf(verdict);
  const remarks = [
    ...skipGroups(verdict).map(({ rule, message }) => `${rule} was skipped. ${message}`),
    ...(verdict.notes ?? []),
  ];
  return (
    <>
      <p class={`verdict ${verdict.verdict}`} role="status">
        <Badge action={verdict.verdict} /> {describeSummary(verdict)}
      </p>
      <ul class="findings">
        {entries.slice(0, MOST_SHOWN).map((entry, index) => (
          <li key={index} class={entry.finding.action}>
            <div class="row">
              <Badge action={entry.finding.action} />
              <RuleLink id={entry.finding.rule} />
              <button type="button" class="link" onClick={() => onChoose({ ...entry.finding })}>
                line {entry.finding.line}
              </button>
            </div>
            <p>{entry.finding.message}</p>
            {entry.finding.fix && (
              <p>
                <b>Fix:</b> {entry.finding.fix}
              </p>
            )}
            <p class="place">{describePlace(entry)}</p>
          </li>
        ))}
      </ul>
      {entries.length > MOST_SHOWN && <p class="quiet">And {entries.length - MOST_SHOWN} more.</p>}
      {remarks.map((text) => (
        <p key={text} class="quiet">
          {text}
        </p>
      ))}
    </>
  );
}
