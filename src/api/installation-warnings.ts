import { type FactNeed, factNeeds } from "../engine/fact-needs.ts";
import { describeFactNeed, missingFacts, missingRequests } from "../engine/missing-needs.ts";
import { type RequestRule, requestNeeds } from "../engine/request-needs.ts";
import { Catalog } from "../kubernetes/kinds.ts";
import type { Selection } from "../policy/selection.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { enumerate } from "../primitives/wording.ts";
import { directory } from "./directory.ts";
import type { RequestContext } from "./environment.ts";
import { clusterNamed, plainSelection, storedProfile } from "./policies.ts";

interface Needs {
  readonly requests: readonly RequestRule[];
  readonly facts: readonly FactNeed[];
}

const known = new WeakMap<Selection, Needs>();

async function needsOf(context: RequestContext, cluster: string): Promise<Needs> {
  const { profile, kubernetes } = await clusterNamed(context, cluster);
  const selection = plainSelection(context, await storedProfile(context, profile), kubernetes ?? undefined);
  return getOrCreate(known, selection, () => ({
    requests: requestNeeds(selection, new Catalog()),
    facts: factNeeds(selection),
  }));
}

function warningsFor(cluster: string, before: Needs | undefined, after: Needs | undefined): string[] {
  if (!before || !after) return [];
  const requests = missingRequests(after.requests, before.requests);
  const facts = missingFacts(after.facts, before.facts).map(describeFactNeed);
  const gains = [
    ...(requests.length > 0 ? [`has rules for ${enumerate(requests, "and")}`] : []),
    ...(facts.length > 0 ? [`reads ${enumerate(facts, "and")}`] : []),
  ];
  if (gains.length === 0) return [];
  return [`The profile of ${cluster} now ${gains.join(", and ")}. Run install again there, so that these rules hold.`];
}

/** The clusters that take each new revision of a profile. */
export async function followersOf(context: RequestContext, profile: string): Promise<string[]> {
  return (await directory.latest(context)).clusters.flatMap((each) => (each.profile === profile ? each.name : []));
}

/**
 * A cluster's webhook and RBAC do not follow its profile, so whoever widens the profile is told. A comparison that
 * fails must not fail the write, which may be the repair.
 */
export async function withInstallationWarnings<Result>(
  context: RequestContext,
  clusters: readonly string[],
  write: () => Promise<Result>,
): Promise<[Result, warnings: string[]]> {
  const read = (): Promise<(Needs | undefined)[]> =>
    Promise.all(clusters.map((cluster) => needsOf(context, cluster).catch(() => undefined)));
  const [before, result, after] = [await read(), await write(), await read()];
  return [result, clusters.flatMap((cluster, index) => warningsFor(cluster, before[index], after[index]))];
}
