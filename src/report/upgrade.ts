import { type Finding, outcomeOf, type Result, type Skip, type Verdict, withResults } from "../engine/verdict.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { count, enumerate } from "../primitives/wording.ts";

const objectOf = ({ environment, root, kind, namespace, name, file }: Result): string =>
  [environment, root, kind ?? file, namespace, name].join("\n");

/** A message may name the release, so it is no part of this. */
const keyOf = (result: Result, item: Finding | Skip): string =>
  [objectOf(result), item.rule, ...("action" in item ? [item.action, item.file, item.path] : [item.reason])].join("\n");

/** Tells of each finding or skip whether a verdict has it too. Each of the verdict's answers for one. */
function matcher({ results }: Verdict): (result: Result, item: Finding | Skip) => boolean {
  const left = new Map<string, unknown[]>();
  for (const result of results)
    for (const item of [...result.findings, ...result.skipped])
      getOrCreate(left, keyOf(result, item), () => []).push(item);
  return (result, item) => left.get(keyOf(result, item))?.pop() !== undefined;
}

/** The findings and skips that only the later verdict has, each with its release as `since`. */
export function newResults(before: Verdict, after: Verdict): Result[] {
  const wasThere = matcher(before);
  return after.results.flatMap((result) => {
    const findings = result.findings
      .filter((each) => !wasThere(result, each))
      .map((each) => ({ ...each, since: after.kubernetes }));
    const skipped = result.skipped.filter((each) => !wasThere(result, each));
    return findings.length + skipped.length > 0
      ? { ...result, verdict: outcomeOf(findings), findings, exempted: [], skipped }
      : [];
  });
}

/** Dates back those findings of one release that the release before it has too. */
export function datedBack(results: readonly Result[], release: string, earlier: Verdict): Result[] {
  const isThere = matcher(earlier);
  return results.map((result) => ({
    ...result,
    findings: result.findings.map((each) =>
      each.since === release && isThere(result, each) ? { ...each, since: earlier.kubernetes } : each,
    ),
  }));
}

export const releasesOf = (verdict: Verdict): string[] =>
  [...new Set([verdict, ...(verdict.environments ?? [])].map(({ kubernetes }) => kubernetes))].sort();

const dated = (result: Result): Result => ({
  ...result,
  findings: result.findings.map((each) => ({ ...each, message: `From ${each.since}: ${each.message}` })),
});

/** A verdict that holds only what differs. The notes of the whole run stay, since they say what was not checked. */
export function upgradeVerdict(results: readonly Result[], before: Verdict, after: Verdict): Verdict {
  const findings = results.flatMap((result) => result.findings);
  const steps = [...new Set(findings.map(({ since }) => since))].sort().map((release) => {
    const amount = (action: string): number =>
      findings.filter((each) => each.since === release && each.action === action).length;
    return `${release} brings ${count(amount("deny"), "denial")} and ${count(amount("warn"), "warning")}.`;
  });
  const from = enumerate(releasesOf(before), "or");
  const scope = `${count(after.summary.objects, "object")} compared between Kubernetes ${from} and ${after.kubernetes}. Only what differs is listed.`;
  const rules = after.rules?.filter(({ id }) => findings.some(({ rule }) => rule === id));
  return withResults({ ...after, rules }, results.map(dated), [
    scope,
    ...steps,
    ...new Set([...(before.notes ?? []), ...(after.notes ?? [])]),
  ]);
}
