import * as z from "zod";
import { DAY } from "../../policy/exceptions.ts";
import { activityShape, impactShape } from "../../report/activity.ts";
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
  .transform((time) => Date.parse(time))
  .optional();
const dryRun = z.stringbool().optional().describe("true for dry runs alone, and false for none of them.");
const paging = {
  limit: pageSize(100, 1000),
  cursor: z
    .string()
    .regex(/^[\d.:TZ-]+_\d+$/, "give the next of an earlier page")
    .optional(),
};

const filter = z.object({
  verdict: decisionShape.shape.verdict.optional(),
  rule: text.describe("A rule, or a module."),
  user: text,
  kind: text,
  namespace: text,
  name: text,
  workload: text.describe("The name of the object, or of its owner."),
  dryRun,
  since,
  ...paging,
});

const activityQuery = z.object({ since, dryRun, limit: pageSize(20, 1000).describe("How many rules.") });
const impactQuery = z.object({ rule: z.string(), since, dryRun, ...paging });

const aWeekAgo = (): number => Date.now() - 7 * DAY;

/** Whoever reads the log should see what this isolate has just decided. */
async function flushedCluster(context: RequestContext): Promise<string> {
  const { name } = await clusterNamed(context, context.req.param("cluster") ?? "");
  await decisionWriterOf(name).flush(context.env);
  // On a full disk this fails, and the log is read as it is.
  await withCluster(context.env, name, (store) => store.catchUp()).catch(() => {});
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
      const { since = 0, ...query } = readQuery(context.req, filter);
      return Response.json(
        await withCluster(context.env, await flushedCluster(context), (store) => store.decisions({ ...query, since })),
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
      await withCluster(context.env, name, (store) => store.appendDecisions(entries, "agent"));
      return Response.json({ decisions: batch.decisions.length });
    },
  },
  {
    method: "get",
    path: "/v1/clusters/{cluster}/activity",
    operationId: "readActivity",
    summary: "Count a cluster's requests by hour, and its decisions by rule",
    access: "agent",
    request: { query: activityQuery },
    responses: { 200: jsonReply("From the hour of since on. By default, for the last seven days.", activityShape) },
    async handle(context) {
      const { since = aWeekAgo(), dryRun, limit } = readQuery(context.req, activityQuery);
      const cluster = await flushedCluster(context);
      return Response.json(
        await withCluster(context.env, cluster, (store) => store.activity({ since, dryRun }, limit)),
      );
    },
  },
  {
    method: "get",
    path: "/v1/clusters/{cluster}/impact",
    operationId: "readImpact",
    summary: "Count what one rule found by hour, and list the workloads behind it",
    access: "agent",
    request: { query: impactQuery },
    responses: { 200: jsonReply("By default, for the last seven days.", impactShape) },
    async handle(context) {
      const { rule, since = aWeekAgo(), ...page } = readQuery(context.req, impactQuery);
      const cluster = await flushedCluster(context);
      return Response.json(await withCluster(context.env, cluster, (store) => store.impact(rule, { ...page, since })));
    },
  },
];
