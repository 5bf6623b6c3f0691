import { type Certificate, certificatesIn, isValidFor, selfSigned } from "../agent/certificate.ts";
import { type Installation, MEMORY } from "../agent/installation.ts";
import { type Installed, readInstalled } from "../agent/installed.ts";
import { webhookName } from "../agent/webhook-configuration.ts";
import { ask, route, type Service, ServiceError, send } from "../client/client.ts";
import { ClusterApi } from "../cluster/api.ts";
import { readFacts } from "../cluster/facts.ts";
import { type ClusterOptions, connectionFor } from "../cluster/kubeconfig.ts";
import { DEFINITION_KIND } from "../kubernetes/kinds.ts";
import { InputError } from "../primitives/errors.ts";
import type { JsonObject } from "../primitives/json.ts";
import { formatRelease } from "../primitives/release.ts";
import { printable } from "../report/plain.ts";

// What `install` takes over from the cluster that its output is for. Notes go to standard error.

const TIMEOUT = 10_000;

export interface TargetOptions extends ClusterOptions {
  readonly cluster?: string | undefined;
  readonly namespace: string;
  readonly offline?: boolean;
  readonly renewCertificate?: boolean;
}

export interface Target {
  readonly installed: Installed;
  readonly api?: ClusterApi;
  readonly release?: string;
  readonly definitions: readonly JsonObject[];
}

const UNKNOWN: Target = { installed: {}, definitions: [] };

/** A cluster that was only the default may be out of reach, or another: the output can be for someone else to apply. */
export async function readTarget(options: TargetOptions): Promise<Target> {
  if (options.offline) return UNKNOWN;
  const isNamed = Boolean(options.kubeconfig || options.context);
  let api: ClusterApi;
  let installed: Installed;
  try {
    api = new ClusterApi(connectionFor(options));
    installed = await readInstalled(api, options.namespace, AbortSignal.timeout(TIMEOUT));
    const found = installed.deployed?.cluster;
    if (!isNamed && found && options.cluster && found !== options.cluster)
      throw new InputError(`The current context is the cluster ${found}. Give --context for ${options.cluster}.`);
  } catch (error) {
    if (!(error instanceof InputError) || isNamed || options.renewCertificate) throw error;
    console.error(printable(error.message));
    console.error("warning: This is a first installation. Over another, it would replace the certificate and token.");
    return UNKNOWN;
  }
  const action = installed.deployed ? "updates the installation" : "is a first installation";
  console.error(printable(`This ${action} at ${api.connection.server}.`));
  const { objects } = await readFacts(api, [{ kind: DEFINITION_KIND, namespace: "" }]);
  return { installed, api, release: formatRelease(await api.release()), definitions: objects };
}

async function isAccepted(service: Service, cluster: string): Promise<boolean> {
  try {
    await send(service, "GET", route`/v1/clusters/${cluster}/profile`, { retries: 2 });
    return true;
  } catch (error) {
    if (error instanceof ServiceError && (error.status === 401 || error.status === 403)) return false;
    throw error;
  }
}

export async function tokenFor(service: Service, cluster: string, { token }: Installed): Promise<string> {
  if (process.env.KUBEVERDICT_AGENT_TOKEN) return process.env.KUBEVERDICT_AGENT_TOKEN;
  if (token && (await isAccepted({ url: service.url, token }, cluster))) {
    console.error("The installed agent token is in the output. Keep that out of git.");
    return token;
  }
  const body = JSON.stringify({ name: `agent of ${cluster}`, scope: "agent", cluster });
  const created = await ask<{ token: string }>(service, "POST", "/v1/tokens", { body });
  console.error("A new agent token is in the output. Keep that out of git.");
  return created.token;
}

interface Wanted {
  readonly namespace: string;
  /** Where the API server calls, if not at the Service. */
  readonly host: string | undefined;
  readonly given: Certificate | undefined;
  readonly renews: boolean;
}

export async function certificateFor(
  { tls: old, webhook, deployed }: Installed,
  { namespace, host, given, renews }: Wanted,
): Promise<Pick<Installation, "tls" | "alsoTrusted">> {
  const service = webhookName(namespace);
  const kept = old && !renews && isValidFor(old.certificate, host ?? service) ? old : undefined;
  const tls = given ?? kept ?? (await selfSigned(host ? [service, host] : [service]));
  if (old && tls.certificate !== old.certificate)
    console.error(
      "The certificate is new. The old one stays trusted until you run install after the Pods have rolled.",
    );
  const own = certificatesIn(tls.certificate);
  const earlier = deployed?.allServe(tls.certificate) ? [] : certificatesIn(webhook?.trusted ?? "");
  return { tls, alsoTrusted: earlier.filter((certificate) => !own.includes(certificate)) };
}

/** A flag that is left out the second time changes the installation, which should surprise nobody. */
export function changedSettings({ deployed, webhook }: Installed, wanted: Installation): string[] {
  if (!deployed) return [];
  const settings = [
    ["--cluster", deployed.cluster ?? "none", "url" in wanted.policies ? wanted.policies.cluster : "none"],
    ["--image", deployed.image, wanted.image],
    ["--replicas", deployed.replicas, wanted.replicas],
    ["--memory", deployed.memory, wanted.memory ?? MEMORY.limit],
    ["--local", deployed.judgesLocally, wanted.judgesLocally],
    ["--fail-closed", webhook?.failsClosed ?? wanted.failsClosed, wanted.failsClosed],
  ];
  return settings
    .filter(([, before, after]) => before !== after)
    .map(([flag, before, after]) => printable(`This changes ${flag} from ${before} to ${after}.`));
}
