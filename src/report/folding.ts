import type { Finding, Verdict } from "../engine/verdict.ts";
import { count } from "../primitives/wording.ts";

const withNotes = (verdict: Verdict, notes: readonly (string | false)[]): Verdict => ({
  ...verdict,
  notes: [...(verdict.notes ?? []), ...notes.filter((note) => note !== false)],
});

/** For formats that people read: what the change did not bring, and what the baseline holds, each become one note. */
export function folded(verdict: Verdict): Verdict {
  let [old, known] = [0, 0];
  const results = verdict.results.map((result) => {
    const findings = result.findings.filter((finding) => !finding.old);
    const exempted = result.exempted.filter(({ baseline }) => baseline === undefined);
    old += result.findings.length - findings.length;
    known += result.exempted.length - exempted.length;
    return findings.length === result.findings.length && exempted.length === result.exempted.length
      ? result
      : { ...result, findings, exempted };
  });
  return withNotes({ ...verdict, results }, [
    old > 0 &&
      `${count(old, "finding")} from before this change ${old === 1 ? "is" : "are"} left out. The json format lists all.`,
    known > 0 && `${count(known, "finding")} ${known === 1 ? "is" : "are"} in the baseline.`,
  ]);
}

export function withMendingNote(verdict: Verdict): Verdict {
  const [safe, unsafe] = [new Set<string>(), new Set<string>()];
  const placeOf = ({ rule, file, line, column }: Finding): string => `${rule} ${file} ${line} ${column}`;
  for (const { findings } of verdict.results)
    for (const finding of findings) if (finding.mend) (finding.mend.safe ? safe : unsafe).add(placeOf(finding));
  const more = unsafe.size > 0 ? `, and ${unsafe.size} more with --unsafe` : "";
  return withNotes(verdict, [
    safe.size > 0
      ? `kubeverdict fix can mend ${count(safe.size, "finding")}${more}.`
      : unsafe.size > 0 && `kubeverdict fix --unsafe can mend ${count(unsafe.size, "finding")}.`,
  ]);
}
