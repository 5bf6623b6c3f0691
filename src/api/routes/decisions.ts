import * as z from "zod";
import { DAY } from "../../policy/exceptions.ts";
import { batchShape, decisionShape, entryOf } from "../../report/decision.ts";
import { readDocument } from "../body.ts";
import { decisionWriterOf } from "../decision-writer.ts";
import type { Endpoint } from "../endpoint.ts";
import type { RequestContext } from "../environment.ts";
import { clusterNamed } from "../policies.ts";
import { pageSize, readQuery } from "../query.ts";
import { jsonBody, jsonReply } from "../schemas.ts";
import { withCluster } from "../storage.ts";

const text = z.string().optional();
const since = z
  .string()
  .refine(
    (time) => /^\d{4}-\d\d-\d\d/.test(time) && !Number.isNaN(Date.parse(time)),
    "write a time such as 2030-03-01T12:00:00Z",
  )
  .optional();
const inUtc = (time: string | number): string => new Date(time).toISOString();

const filter = z.object({
  verdict: decisionShape.shape.verdict.optional(),
  rule: text.describe("A rule, or a module."),
  user: text,
  kind: text,
  namespace: text,
  name: text,
  since,
  limit: pageSize(100, 1000),
  cursor: z
    .string()
    .regex(/^[\d.:TZ-]+_\d+$/, "give the next of an earlier page")
    .optional(),
});

const figures = { denied: z.int(), warned: z.int() };
const activity = z.object({
  hours: z.array(z.object({ time: z.string(), allowed: z.int(), ...figures })),
  rules: z.array(z.object({ rule: z.string(), audited: z.int(), ...figures })),
});

/** Whoever reads the log should see what this isolate has just decided. */
async function flushedCluster(context: RequestContext): Promise<string> {
  const { name } = await clusterNamed(context, context.req.param("cluster") ?? "");
  await decisionWriterOf(name).flush(context.env);
  return name;
}

export const decisionEndpoints: readonly Endpoint[] = [
  {
    method: "get",
    path: "/v1/clusters/{cluster}/decisions",
    operationId: "listDecisions",
    summary: "Read a cluster's denials, warnings, and audit and exempted findings",
    access: "agent",
    request: { query: filter },
    responses: {
      200: jsonReply("Newest first.", z.object({ decisions: z.array(decisionShape), next: z.string().nullable() })),
    },
    async handle(context) {
      const query = readQuery(context.req, filter);
      const wanted = { ...query, since: query.since && inUtc(query.since) };
      return Response.json(
        await withCluster(context.env, await flushedCluster(context), (store) => store.decisions(wanted)),
      );
    },
  },
  {
    method: "post",
    path: "/v1/clusters/{cluster}/decisions",
    operationId: "addDecisions",
    summary: "Hand in decisions that the agent made itself",
    access: "agent",
    heavy: "when large",
    request: jsonBody(batchShape),
    responses: { 200: jsonReply("They are stored.", z.object({ decisions: z.int() })) },
    async handle(context) {
      const { name } = await clusterNamed(context, context.req.param("cluster") ?? "");
      const batch = await readDocument(context.req, batchShape);
      const entries = { decisions: batch.decisions.map(entryOf), passes: batch.passes };
      await withCluster(context.env, name, (store) => store.appendDecisions(entries));
      return Response.json({ decisions: batch.decisions.length });
    },
  },
  {
    method: "get",
    path: "/v1/clusters/{cluster}/activity",
    operationId: "readActivity",
    summary: "Count a cluster's requests by hour, and its decisions by rule",
    access: "agent",
    request: { query: z.object({ since }) },
    responses: { 200: jsonReply("By default, for the last seven days.", activity) },
    async handle(context) {
      const from = inUtc(readQuery(context.req, z.object({ since })).since ?? Date.now() - 7 * DAY);
      return Response.json(
        await withCluster(context.env, await flushedCluster(context), (store) => store.activity(from)),
      );
    },
  },
];
