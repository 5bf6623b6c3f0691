import { enumerate } from "../../primitives/wording.ts";
import type { ClusterFacts } from "../cluster-facts.ts";
import type { Chain } from "./chain.ts";
import { chainKinds, customPolicyKinds } from "./needs.ts";

const MOST_NAMED = 3;

const LEFT_OUT =
  "Admission policies among the manifests were not applied, since nothing says that these go to one cluster. " +
  "Declare an environment, or give them with --policy.";

export function lacking(start: string, kinds: readonly string[]): string {
  const names = kinds.slice(0, MOST_NAMED).map((kind) => kind.replace(/.*\//, ""));
  const rest = kinds.length > MOST_NAMED ? ["other kinds of the admission chain"] : [];
  return `${start} no ${enumerate([...names, ...rest], "or")}, so those of the cluster were not applied.`;
}

/** A cluster with no facts at all has no agent, and nobody takes it to be known. */
function ungathered(cluster: ClusterFacts | undefined): string[] {
  if (!cluster?.coverage.length) return [];
  const isMissing = (kind: string): boolean => cluster.knowledgeOf(kind, undefined, new Date(0), () => ({})) === "none";
  const missing = [...chainKinds(), ...customPolicyKinds(cluster.catalog())].filter(isMissing);
  return missing.length > 0 ? [`${lacking("The cluster's facts have", missing)} Run install again there.`] : [];
}

/** What of a cluster's admission chain was not applied, where no one object can be named. */
export const notesOnChain = (chain: Chain | undefined, cluster: ClusterFacts | undefined): string[] =>
  chain ? [...(chain.held.areLeftOut ? [LEFT_OUT] : []), ...ungathered(cluster)] : [];
