import type { ClusterApi } from "../cluster/api.ts";
import type { RequestRule } from "../engine/request-needs.ts";
import { type JsonObject, jsonEquals, objectOrEmpty, objectsIn, stringOrEmpty } from "../primitives/json.ts";
import { canaryClientConfig } from "./canary.ts";
import { NAME, WEBHOOK_PATH } from "./names.ts";

export const webhookName = (namespace: string): string => `${NAME}.${namespace}.svc`;

/** The webhook as a cluster has it. */
export interface Webhook {
  readonly rules: readonly RequestRule[];
  /** The certificates that the API server trusts, in PEM. */
  readonly trusted: string;
  readonly failsClosed: boolean;
  /** The canary takes the same way as the reviews, so its arrival speaks for them. */
  readonly hasCanary: boolean;
}

/** Nothing when the configuration is that of agents in another namespace. */
export function webhookIn({ webhooks }: JsonObject, namespace: string): Webhook | undefined {
  const hook = objectsIn(webhooks).find(({ name }) => name === webhookName(namespace));
  if (!hook) return undefined;
  const clientConfig = objectOrEmpty(hook.clientConfig);
  return {
    rules: objectsIn(hook.rules) as unknown as RequestRule[],
    trusted: Buffer.from(stringOrEmpty(clientConfig.caBundle), "base64").toString(),
    failsClosed: hook.failurePolicy === "Fail",
    hasCanary: objectsIn(webhooks).some((each) => jsonEquals(each.clientConfig, canaryClientConfig(clientConfig))),
  };
}

export async function readWebhook(api: ClusterApi, namespace: string): Promise<Webhook> {
  const webhook = webhookIn(await api.send("GET", WEBHOOK_PATH), namespace);
  if (!webhook) throw new Error(`The configuration ${NAME} has no webhook for agents in the namespace ${namespace}.`);
  if (!webhook.hasCanary)
    throw new Error("The webhook has no canary with the same address and certificate. Run install again.");
  return webhook;
}
