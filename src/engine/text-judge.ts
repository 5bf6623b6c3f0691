import type { Unreadable } from "../manifest/unreadable.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { OldFaults } from "./old-faults.ts";
import { textResult } from "./result.ts";
import { Tally } from "./tally.ts";
import { type Unknown, Unknowns } from "./unknowns.ts";
import type { Result } from "./verdict.ts";
import type { Waiver } from "./waivers.ts";

/** Judges what gives no object: a document that does not parse, or a kustomization or a chart that does not build. */
export class TextJudge {
  private readonly base: readonly Unreadable[];
  private readonly oldByFile = new Map<string, OldFaults>();

  /** `base` has those from before the change. */
  constructor(base: readonly Unreadable[]) {
    this.base = base;
  }

  result({ source, problem }: Unreadable, given?: readonly Unknown[], waiver?: Waiver): Result {
    const old = getOrCreate(
      this.oldByFile,
      source.name,
      () =>
        new OldFaults({ source }, (report) => {
          const earlier = this.base.filter((each) => each.source.name === source.name);
          for (const each of earlier) report(each.problem);
          return { source: earlier[0]?.source };
        }),
    );
    const tally = new Tally();
    tally.reporterFor({ unknowns: given && new Unknowns(given, {}), old, waiver })(problem);
    return textResult(tally, source, problem.span);
  }
}
