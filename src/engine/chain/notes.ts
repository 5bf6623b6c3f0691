import { enumerate } from "../../primitives/wording.ts";
import type { ClusterFacts } from "../cluster-facts.ts";
import type { Context } from "../context.ts";
import type { Chain } from "./chain.ts";
import { chainReads, customPolicyKinds } from "./needs.ts";

const LEFT_OUT =
  "Admission policies among the manifests were not applied, since nothing says that these go to one cluster. " +
  "Declare an environment, or give them with --policy.";

/** A cluster with no facts at all has no agent, and nobody takes it to be known. */
function ungathered({ selection }: Context, cluster: ClusterFacts | undefined): string[] {
  if (!cluster?.coverage.length) return [];
  const kinds = [...chainReads(selection).map(([kind]) => kind), ...customPolicyKinds(cluster.catalog())];
  const missing = kinds.filter((kind) => cluster.knowledgeOf(kind, undefined, new Date(0), () => ({})) === "none");
  if (missing.length === 0) return [];
  const names = enumerate(
    missing.slice(0, 5).map((kind) => kind.replace(/.*\//, "")),
    "or",
  );
  return [`The cluster's facts have no ${names}, so those were not applied. Run install again there.`];
}

/** What of a cluster's admission chain was not applied, where no one object can be named. */
export const notesOnChain = (
  chain: Chain | undefined,
  context: Context,
  cluster: ClusterFacts | undefined,
): string[] => (chain ? [...(chain.held.areLeftOut ? [LEFT_OUT] : []), ...ungathered(context, cluster)] : []);
