import * as z from "zod";
import { ClusterFacts, keptIn, WHOLE } from "../../engine/cluster-facts.ts";
import { factFields } from "../../engine/fact-fields.ts";
import { factNeeds } from "../../engine/fact-needs.ts";
import { InputError } from "../../primitives/errors.ts";
import { quote } from "../../primitives/wording.ts";
import { agentReportShape, type ClusterView, clusterViewShape } from "../../report/agent-report.ts";
import { healthOf } from "../../report/health.ts";
import type { ClusterRecord } from "../../store/registry.ts";
import { readDocument } from "../body.ts";
import type { Endpoint } from "../endpoint.ts";
import type { RequestContext } from "../environment.ts";
import { clusterNamed, plainSelection, storedProfile } from "../policies.ts";
import { jsonBody, jsonReply } from "../schemas.ts";
import { withCluster } from "../storage.ts";

const LONGEST_NAME = 253;

export async function viewOf(context: RequestContext, cluster: ClusterRecord): Promise<ClusterView> {
  const stored = await storedProfile(context, cluster.profile);
  const selection = plainSelection(context, stored, cluster.kubernetes ?? undefined);
  const [agents, coverage] = await withCluster(context.env, cluster.name, (store) =>
    Promise.all([store.agents(), store.coverage()]),
  );
  const [held, fields, now] = [ClusterFacts.of([], coverage), factFields(selection), new Date()];
  const facts = factNeeds(selection).map(({ kind, namespace }) => ({
    kind,
    namespace,
    fresh: held.knowledgeOf(kind, namespace, now, () => keptIn(fields.get(kind) ?? WHOLE, namespace)) === "fresh",
  }));
  return { time: now.toISOString(), profile: selection.profile, facts, agents };
}

const responses = { 200: jsonReply("The cluster as the service sees it.", clusterViewShape) };

const check = z.object({ check: z.string(), ok: z.boolean(), message: z.string(), agent: z.string().optional() });
const health = clusterViewShape.extend({ ok: z.boolean(), checks: z.array(check) });

export const agentEndpoints: readonly Endpoint[] = [
  {
    method: "get",
    path: "/v1/clusters/{cluster}/status",
    operationId: "readStatus",
    summary: "Make the checks of kubeverdict status from what the agents report",
    access: "agent",
    responses: { 200: jsonReply("Agents that have been replaced are left out.", health) },
    handle: async (context) =>
      Response.json(healthOf(await viewOf(context, await clusterNamed(context, context.req.param("cluster") ?? "")))),
  },
  {
    method: "get",
    path: "/v1/clusters/{cluster}/agents",
    operationId: "listAgents",
    summary: "List a cluster's agents, with the profile and the facts that they should have",
    access: "agent",
    responses,
    handle: async (context) =>
      Response.json(await viewOf(context, await clusterNamed(context, context.req.param("cluster") ?? ""))),
  },
  {
    method: "put",
    path: "/v1/clusters/{cluster}/agents/{name}",
    operationId: "reportAgent",
    summary: "Say how an agent is",
    access: "agent",
    request: jsonBody(agentReportShape),
    responses,
    async handle(context, caller) {
      const name = context.req.param("name") ?? "";
      if (name.length > LONGEST_NAME) throw new InputError(`${quote(name)} is too long to name an agent.`);
      const report = await readDocument(context.req, agentReportShape);
      const cluster = await clusterNamed(context, context.req.param("cluster") ?? "");
      const contact = { name, token: caller.name, lastContactAt: new Date().toISOString(), ...report };
      await withCluster(context.env, cluster.name, (store) => store.noteAgent(contact));
      return Response.json(await viewOf(context, cluster));
    },
  },
];
