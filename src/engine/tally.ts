import type { Action, Diagnostic, Report } from "../primitives/diagnostic.ts";
import { LIMITS } from "../primitives/limits.ts";
import { type Case, decide, type Grounds } from "./decide.ts";
import type { Skip } from "./verdict.ts";

export interface Decided {
  readonly diagnostic: Diagnostic;
  readonly action: Action;
  readonly note?: string | undefined;
  readonly isOld?: boolean | undefined;
}

/** Collects the decisions on one object. Each action has its own limit, so that warnings cannot crowd out a denial. */
export class Tally {
  readonly findings: Decided[] = [];
  readonly exempted: (Decided & { readonly grounds: Grounds })[] = [];
  readonly skipped: Skip[] = [];
  private readonly counts: Record<Action, number> = { deny: 0, warn: 0, audit: 0 };

  reporterFor(circumstances: Case): Report {
    return (diagnostic) => {
      const { finding, exemption, skip } = decide(diagnostic, circumstances);
      if (skip) this.skip({ rule: diagnostic.rule, ...skip });
      if (finding) this.keep({ diagnostic, action: finding.action, note: finding.note, isOld: finding.isOld });
      if (exemption && this.exempted.length < LIMITS.findingsPerObject)
        this.exempted.push({ diagnostic, ...exemption });
    };
  }

  private keep(decided: Decided): void {
    const count = ++this.counts[decided.action];
    if (count <= LIMITS.findingsPerObject) this.findings.push(decided);
    else if (count === LIMITS.findingsPerObject + 1) {
      const message = `Only the first ${LIMITS.findingsPerObject} findings of each action are listed.`;
      this.skip({ rule: decided.diagnostic.rule, reason: "too-many-findings", message });
    }
  }

  private skip(entry: Skip): void {
    const isKnown = this.skipped.some(({ rule, reason }) => rule === entry.rule && reason === entry.reason);
    if (!isKnown) this.skipped.push(entry);
  }
}
