import { type ClusterApi, ClusterError } from "../cluster/api.ts";
import type { Review } from "../engine/review.ts";
import { type JsonObject, objectOrEmpty, objectsIn, stringOrEmpty } from "../primitives/json.ts";
import { agentReportShape, type NamedReport } from "../report/agent-report.ts";
import { OwnConfigMap } from "./config-maps.ts";
import { CONFIG_MAPS } from "./names.ts";

// The canary is a dry run that only a second webhook matches. That one fails closed, so the API server says what is
// wrong where the first, failing open, would keep silent.

export const CANARY_LABEL = "kubeverdict/canary";
export const CANARY_PATH = "/canary";
/** The API server hands a refusal to the caller whole. No other part of it refuses with this code. */
const ARRIVED = 418;

/** The way to the canary's webhook, which differs from that of the reviews only in its path. */
export function canaryClientConfig(config: JsonObject): JsonObject {
  if (config.url) return { ...config, url: stringOrEmpty(config.url) + CANARY_PATH };
  const service = objectOrEmpty(config.service);
  return { ...config, service: { ...service, path: stringOrEmpty(service.path) + CANARY_PATH } };
}

export function canaryAnswer({ apiVersion, kind, request }: Review, { name, ...report }: NamedReport): object {
  const details = { name, causes: [{ message: JSON.stringify(report) }] };
  const status = { code: ARRIVED, message: `The canary reached ${name}.`, details };
  return { apiVersion, kind, response: { uid: request.uid, allowed: false, status } };
}

/** Gives the report of the agent that the API server reached. Throws when it reached none. */
export async function sendCanary(api: ClusterApi, namespace: string): Promise<NamedReport> {
  try {
    const target = new OwnConfigMap(api, namespace, CONFIG_MAPS.canary);
    await target.merge({ metadata: { labels: { [CANARY_LABEL]: "true" } } }, { query: { dryRun: "All" } });
  } catch (error) {
    if (!(error instanceof ClusterError && error.status === ARRIVED)) throw error;
    const { name, causes } = error.details;
    const report = agentReportShape.parse(JSON.parse(stringOrEmpty(objectsIn(causes)[0]?.message)));
    return { name: stringOrEmpty(name), ...report };
  }
  throw new ClusterError("No agent answered the dry run: the webhook is missing, or the agents are too old.");
}
