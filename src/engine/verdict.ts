import type { Action } from "../primitives/diagnostic.ts";
import type { Mend } from "../primitives/edit.ts";

export type Outcome = "allow" | "warn" | "deny";

export interface Finding {
  /** `module/rule` */
  readonly rule: string;
  readonly action: Action;
  /** Empty for a finding about the whole object. */
  readonly path: string;
  readonly message: string;
  readonly fix?: string;
  /** The edits that `kubeverdict fix` makes for it. */
  readonly mend?: Mend;
  /** The rule failed to run. */
  readonly error?: true;
  /** It was there before the change that is judged. */
  readonly old?: true;
  /** Only from `kubeverdict upgrade`: the release that brings it. */
  readonly since?: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
  readonly endColumn?: number;
}

export interface ExemptedFinding extends Finding {
  readonly reason: string;
  /** Only what a repository or a PolicyException exempts can be without an end. */
  readonly expires?: string | undefined;
  /** Where a repository's exception is written. */
  readonly exception?: string | undefined;
  /** The entry of the baseline that it used. */
  readonly baseline?: string | undefined;
}

/** Something that could not be checked. */
export interface Skip {
  readonly rule: string;
  /** A stable code, such as `no-schema`. */
  readonly reason: string;
  readonly message: string;
}

/** The answer for one object. A document that cannot be read has no identity. */
export interface Result {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly namespace?: string;
  readonly name?: string;
  readonly file?: string;
  readonly line?: number;
  /** The kustomization or chart from which the command line rendered it. */
  readonly root?: string | undefined;
  /** The cluster that the command line found it to go to. */
  readonly environment?: string | undefined;
  readonly verdict: Outcome;
  readonly findings: readonly Finding[];
  readonly exempted: readonly ExemptedFinding[];
  readonly skipped: readonly Skip[];
}

export interface ModuleReference {
  readonly name: string;
  readonly version: string;
  readonly digest: string;
}

/** Something that the command line took from elsewhere. */
export interface Download {
  readonly type: "git" | "artifact" | "chart" | "file";
  readonly url: string;
  /** That of a chart. */
  readonly name?: string | undefined;
  readonly version?: string | undefined;
  /** That of a commit, an artifact's manifest, a chart's archive or a file. */
  readonly digest: string;
  /** Where it really came from. */
  readonly mirror?: string | undefined;
}

/** Each figure counts objects. */
export interface Summary {
  readonly objects: number;
  readonly denied: number;
  readonly warned: number;
  readonly skipped: number;
}

/** One cluster of a repository, with the settings that it was judged by. */
export interface EnvironmentVerdict extends Pick<Verdict, "kubernetes" | "profile" | "summary"> {
  readonly name: string;
  /** All that is deployed to it was rendered. */
  readonly complete: boolean;
}

export interface Verdict {
  readonly verdict: Outcome;
  readonly allowed: boolean;
  readonly kubernetes: string;
  /** Only a stored profile has a revision. */
  readonly profile: { readonly name: string; readonly revision?: number | undefined };
  readonly modules: readonly ModuleReference[];
  /** Why each rule exists that has a finding. */
  readonly rules?: readonly { readonly id: string; readonly reason: string }[] | undefined;
  /** Limits on how far the whole verdict can be trusted. */
  readonly notes?: readonly string[];
  /** The places of those notes that are about a typo in a policy. */
  readonly typos?: readonly Required<Pick<Finding, "message" | "file" | "line" | "column" | "endColumn">>[];
  readonly summary: Summary;
  readonly fetched?: readonly Download[];
  readonly environments?: readonly EnvironmentVerdict[];
  readonly results: readonly Result[];
}

export function outcomeOf(findings: readonly Finding[]): Outcome {
  if (findings.some(({ action }) => action === "deny")) return "deny";
  return findings.some(({ action }) => action === "warn") ? "warn" : "allow";
}

export function summarize(results: readonly Result[]): Summary {
  return {
    objects: results.length,
    denied: results.filter(({ verdict }) => verdict === "deny").length,
    warned: results.filter(({ verdict }) => verdict === "warn").length,
    skipped: results.filter(({ skipped }) => skipped.length > 0).length,
  };
}

/** The verdict of the same policies on these results. */
export function withResults(
  { kubernetes, profile, modules, rules }: Pick<Verdict, "kubernetes" | "profile" | "modules" | "rules">,
  results: readonly Result[],
  notes: readonly string[],
): Verdict {
  const summary = summarize(results);
  const verdict = summary.denied > 0 ? "deny" : summary.warned > 0 ? "warn" : "allow";
  return {
    verdict,
    allowed: summary.denied === 0,
    kubernetes,
    profile,
    modules,
    rules: rules?.length ? rules : undefined,
    notes: notes.length > 0 ? notes : undefined,
    summary,
    results,
  };
}
