import * as z from "zod";
import { admit, type Ruling, readReview, type Submitted } from "../../engine/admit.ts";
import { ClusterFacts, OUT_OF_REACH } from "../../engine/cluster-facts.ts";
import { NAMESPACE_KIND } from "../../engine/context.ts";
import type { Lookup, Reading } from "../../engine/fact-trail.ts";
import { isAuthReview } from "../../engine/review.ts";
import type { Selection } from "../../policy/selection.ts";
import { admissionResponse, unjudgedResponse } from "../../report/admission.ts";
import { readText } from "../body.ts";
import { decisionWriterOf } from "../decision-writer.ts";
import type { Endpoint } from "../endpoint.ts";
import type { RequestContext } from "../environment.ts";
import { type FactCache, factCacheOf } from "../fact-cache.ts";
import { clusterNamed, plainSelection, storedProfile } from "../policies.ts";
import { Problem } from "../problem.ts";
import { jsonBody, jsonReply, problemReply } from "../schemas.ts";

const REFRESH_AGE = 1000;
/** Past this, even a pass is not given on the cached facts. */
const TRUSTED_AGE = 5000;

const review = z
  .looseObject({ apiVersion: z.string(), kind: z.literal("AdmissionReview") })
  .meta({ id: "AdmissionReview" });

const common = {
  method: "post",
  request: jsonBody(review),
  responses: { 200: jsonReply("The review with its response.", review) },
} as const;

/** How old the facts may be that a ruling was made on. */
function toleratedAge({ trail, result }: Ruling): number {
  if (trail.kinds.size === 0) return Infinity;
  if (result.verdict === "deny" || result.skipped.some(({ reason }) => reason.endsWith("-facts"))) return 0;
  return result.findings.length > 0 ? REFRESH_AGE : TRUSTED_AGE;
}

/** An agent takes any refusal as the word to judge by its own facts. */
const leftToAgent = (): Problem => new Problem(409, "The service lacks facts that this review needs.");

const NO_FACTS = ClusterFacts.of([], OUT_OF_REACH);

/** An agent that sends readings holds newer facts than storage does, so those in storage have no say. */
function ruleOnReadings(submitted: Submitted, selection: Selection, readings: readonly Reading[]): Ruling {
  const ruling = admit(submitted, { selection, cluster: NO_FACTS.correctedBy(readings), now: new Date() });
  if (ruling.trail.isWithin(readings)) return ruling;
  throw leftToAgent();
}

/** The Namespace of a review exists, so a copy that should have it and does not is behind. */
function isBehind({ trail, result }: Ruling, facts: ClusterFacts): boolean {
  const isMissed = ({ kind, name = "" }: Lookup): boolean => kind === NAMESPACE_KIND && !facts.index().find(kind, name);
  return result.skipped.some(({ reason }) => reason === "stale-facts") || trail.lookups.some(isMissed);
}

/** Judges by the cached facts, and again by those in storage where being behind could matter. */
async function ruleOnStored(
  submitted: Submitted,
  selection: Selection,
  cache: FactCache,
  context: RequestContext,
): Promise<Ruling> {
  const ruling = admit(submitted, { selection, cluster: cache.facts, now: new Date() });
  const age = toleratedAge(ruling);
  if (age === Infinity) return ruling;
  cache.refreshAfter(REFRESH_AGE, context);
  if (cache.age < age) return ruling;
  const isChecked = await cache.within(age, context);
  const cluster = isChecked ? cache.facts : cache.facts.stale();
  const checked = admit(submitted, { selection, cluster, now: new Date() });
  const isFromAgent = submitted.review.decisionId !== undefined;
  if (isFromAgent && (!isChecked || isBehind(checked, cluster))) throw leftToAgent();
  return checked;
}

async function answering(
  { req }: RequestContext,
  judge: (submitted: Submitted) => Ruling | Promise<Ruling>,
): Promise<Response> {
  const submitted = readReview(await readText(req));
  const { review } = submitted;
  return Response.json(isAuthReview(review) ? unjudgedResponse(review) : admissionResponse(await judge(submitted)));
}

async function admitForCluster(context: RequestContext): Promise<Response> {
  const { name, profile, kubernetes } = await clusterNamed(context, context.req.param("cluster") ?? "");
  const selection = plainSelection(context, await storedProfile(context, profile), kubernetes ?? undefined);
  return answering(context, async (submitted) => {
    const { readings } = submitted.review;
    const ruling = readings
      ? ruleOnReadings(submitted, selection, readings)
      : await ruleOnStored(submitted, selection, factCacheOf(name), context);
    await decisionWriterOf(name).record(ruling, new Date(), context);
    return ruling;
  });
}

export const admitEndpoints: readonly Endpoint[] = [
  {
    ...common,
    path: "/v1/admit",
    operationId: "admit",
    summary: "Answer an AdmissionReview by the default profile",
    access: "judge",
    async handle(context, { scope }) {
      const selection = plainSelection(
        context,
        scope === "anonymous" ? undefined : await storedProfile(context, "default"),
      );
      return answering(context, (submitted) => admit(submitted, { selection, now: new Date() }));
    },
  },
  {
    ...common,
    path: "/v1/clusters/{cluster}/admit",
    operationId: "admitForCluster",
    summary: "Answer an AdmissionReview by a cluster's profile and facts",
    access: "admit",
    responses: { ...common.responses, 409: problemReply("Only for an agent, which then judges by its own facts.") },
    handle: admitForCluster,
  },
  {
    ...common,
    path: "/v1/clusters/{cluster}/admit/{token}",
    operationId: "admitForClusterByPath",
    summary: "The same, for an API server that cannot send a header",
    access: "admitByPath",
    security: [],
    handle: admitForCluster,
  },
];
