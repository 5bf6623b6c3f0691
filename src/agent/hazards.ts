import { isLoopback } from "../cluster/proxy.ts";
import { missingRequests } from "../engine/missing-needs.ts";
import { type RequestRule, requestNeeds } from "../engine/request-needs.ts";
import type { Installation } from "./installation.ts";

const NEW_NODES: RequestRule = { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["nodes"] };

/** What the API server would accept of an installation, and its operator would regret. */
export function hazardsOf({ selection, catalog, policies, webhookUrl, failsClosed }: Installation): string[] {
  const hazards: string[] = [];
  if (webhookUrl !== undefined) return hazards;
  if ("url" in policies && URL.canParse(policies.url) && isLoopback(new URL(policies.url)))
    hazards.push("A Pod cannot reach the service at a loopback address. Give --agent-server with one that it can.");
  if (failsClosed && missingRequests([NEW_NODES], requestNeeds(selection, catalog)).length === 0)
    hazards.push(
      "The webhook fails closed and is sent Nodes. With no agent, no node can join to run one until you delete the webhook.",
    );
  return hazards;
}
