import type { Result, Verdict } from "../engine/verdict.ts";
import { count } from "../primitives/wording.ts";
import { describeFinding, describeObject, describeProfile, printable } from "./plain.ts";

/** How the verdicts of two profiles on the same objects differ. A newly allowed object comes with its old findings. */
export interface Comparison {
  readonly current: Verdict["profile"];
  readonly candidate: Verdict["profile"];
  readonly objects: number;
  readonly newlyDenied: readonly Result[];
  readonly newlyAllowed: readonly Result[];
  readonly notes: readonly string[];
}

export function compareVerdicts(current: Verdict, candidate: Verdict): Comparison {
  const deniedOnlyBy = (one: Verdict, other: Verdict): Result[] =>
    one.results.filter(({ verdict }, index) => verdict === "deny" && other.results[index]?.verdict !== "deny");
  const { skipped } = candidate.summary;
  return {
    current: current.profile,
    candidate: candidate.profile,
    objects: candidate.results.length,
    newlyDenied: deniedOnlyBy(candidate, current),
    newlyAllowed: deniedOnlyBy(current, candidate),
    notes: [
      ...(candidate.notes ?? []),
      // A result with neither a name nor a file stands for all that could not be read of a kind.
      ...candidate.results.flatMap(({ name, file, skipped }) =>
        name || file ? [] : skipped.map(({ message }) => message),
      ),
      ...(skipped > 0 ? [`The candidate could not fully check ${count(skipped, "object")}.`] : []),
    ],
  };
}

export function comparisonText({ current, candidate, objects, newlyDenied, newlyAllowed, notes }: Comparison): string {
  const linesOf = (label: string, results: readonly Result[]): string[] =>
    results.flatMap((result) => [
      printable(`${label}: ${describeObject(result)}${result.file ? ` (${result.file}:${result.line})` : ""}`),
      ...result.findings.filter(({ action }) => action === "deny").map((finding) => `  ${describeFinding(finding)}`),
    ]);
  const summary = `Of ${count(objects, "object")}, the candidate ${describeProfile(candidate)} newly denies ${newlyDenied.length} and newly allows ${newlyAllowed.length}, against ${describeProfile(current)}.`;
  return [
    ...linesOf("newly denied", newlyDenied),
    ...linesOf("newly allowed", newlyAllowed),
    ...notes.map((note) => `note: ${printable(note)}`),
    summary,
    "",
  ].join("\n");
}
