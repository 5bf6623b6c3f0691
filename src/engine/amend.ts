import { type Finding, outcomeOf, type Result, type Skip } from "./verdict.ts";

export const WAS_SO_BEFORE = "Only a warning: it was so before this update.";

/** The result with each finding kept, changed, dropped, or turned into a skip. */
export function amended(result: Result, amend: (finding: Finding) => Finding | Omit<Skip, "rule"> | undefined): Result {
  if (result.findings.length === 0) return result;
  const [findings, skipped]: [Finding[], Skip[]] = [[], [...result.skipped]];
  for (const finding of result.findings) {
    const outcome = amend(finding);
    if (outcome && "rule" in outcome) findings.push(outcome);
    else if (outcome && !skipped.some(({ rule, message }) => rule === finding.rule && message === outcome.message)) {
      skipped.push({ rule: finding.rule, ...outcome });
    }
  }
  return { ...result, verdict: outcomeOf(findings), findings, skipped };
}

const identityOf = ({ kind, namespace, name, file }: Result, { rule, action, path, message }: Finding): string =>
  [kind, namespace, name, file, rule, action, path, message].join(" ");

/** What a server would refuse in the old object just as well is not the fault of this change. */
export function excusingOld(results: readonly Result[], before: readonly Result[]): Result[] {
  const old = new Set(before.flatMap((result) => result.findings.map((finding) => identityOf(result, finding))));
  return results.map((result) =>
    amended(result, (finding) => {
      // The engine has already compared the violations of modules, by their values too.
      const isServers = finding.action === "deny" && /^kubernetes\/|\/validation-\d+$/.test(finding.rule);
      return isServers && old.has(identityOf(result, finding))
        ? { ...finding, action: "warn", message: `${finding.message} (${WAS_SO_BEFORE})` }
        : finding;
    }),
  );
}
