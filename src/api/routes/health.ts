import * as z from "zod";
import { areDecisionsStored, retryRefusedDecisions } from "../decision-writer.ts";
import type { Endpoint } from "../endpoint.ts";
import { configuredBundle, type RequestContext } from "../environment.ts";
import { Problem } from "../problem.ts";
import { Replica } from "../replica.ts";
import { jsonReply, problemReply } from "../schemas.ts";
import { withRegistry } from "../storage.ts";

/** Anyone may ask, so an answer serves for this long and a flood of checks is no flood of writes. */
const PROBE_AGE = 2000;

class WriteProbe extends Replica {
  protected override async read({ env }: RequestContext): Promise<void> {
    await withRegistry(env, (registry) => registry.probe());
    await retryRefusedDecisions(env);
  }
}

const probe = new WriteProbe();

/** They name no cluster, since anyone may read them. */
export async function storageFaults(context: RequestContext): Promise<string[]> {
  return [
    ...((await probe.within(PROBE_AGE, context)) ? [] : ["Storage has refused a write, or did not answer."]),
    ...(areDecisionsStored() ? [] : ["Decisions wait in memory, because storage has refused them."]),
  ];
}

const common = { method: "get", access: "anyone" } as const;
const healthy = jsonReply("It is so.", z.object({ status: z.literal("ok") }));

export const healthEndpoints: readonly Endpoint[] = [
  {
    ...common,
    path: "/healthz",
    operationId: "health",
    summary: "Say whether the service can judge",
    responses: { 200: healthy, 503: problemReply("KUBEVERDICT_POLICY does not load.") },
    handle({ env }) {
      configuredBundle(env);
      return Response.json({ status: "ok" });
    },
  },
  {
    ...common,
    path: "/healthz/storage",
    operationId: "storageHealth",
    summary: "Say whether storage takes reads and writes",
    responses: { 200: healthy, 503: problemReply("It is full, or cannot be reached.") },
    async handle(context) {
      const faults = await storageFaults(context);
      if (faults.length > 0) throw new Problem(503, faults.join(" "));
      return Response.json({ status: "ok" });
    },
  },
];
