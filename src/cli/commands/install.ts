import { Command } from "commander";
import { dump } from "js-yaml";
import project from "../../../package.json" with { type: "json" };
import { type Certificate, selfSigned } from "../../agent/certificate.ts";
import { type Installation, installationObjects } from "../../agent/installation.ts";
import { ask } from "../../client/client.ts";
import { Catalog } from "../../kubernetes/kinds.ts";
import { readAll } from "../../policy/errors.ts";
import { API_VERSION } from "../../policy/module/shapes.ts";
import { DEFAULT_PROFILE } from "../../policy/profile.ts";
import { InputError } from "../../primitives/errors.ts";
import { isDnsLabel } from "../../primitives/names.ts";
import { quote } from "../../primitives/wording.ts";
import { joinSources, readSources } from "../files.ts";
import { collect } from "../options.ts";
import { type PolicyOptions, policyPaths, selectionFor } from "../policies.ts";
import { serverOption, serviceOf } from "../service.ts";
import { readKeyPair } from "../tls.ts";

interface Options extends PolicyOptions {
  readonly namespace: string;
  readonly image: string;
  readonly agentServer?: string;
  readonly failClosed?: boolean;
  readonly local?: boolean;
  readonly facts?: string[];
  readonly webhookUrl?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
}

async function policiesFor(options: Options): Promise<Installation["policies"]> {
  const { cluster } = options;
  if (cluster === undefined) {
    const standard = {
      apiVersion: API_VERSION,
      kind: "Profile",
      metadata: { name: "default" },
      spec: DEFAULT_PROFILE.spec,
    };
    return { text: joinSources(await readSources(policyPaths(options))) || dump(standard) };
  }
  const service = serviceOf(options);
  const body = JSON.stringify({ name: `agent of ${cluster}`, scope: "agent", cluster });
  const token =
    process.env.KUBEVERDICT_AGENT_TOKEN ||
    (await ask<{ token: string }>(service, "POST", "/v1/tokens", { body })).token;
  if (!process.env.KUBEVERDICT_AGENT_TOKEN) console.error("A new agent token is in the output. Keep that out of git.");
  return { url: options.agentServer ?? service.url, cluster, token };
}

async function certificateFor({ namespace, webhookUrl, tlsCert, tlsKey }: Options): Promise<Certificate> {
  if (!tlsCert !== !tlsKey) throw new InputError("Give both --tls-cert and --tls-key.");
  const given = tlsCert && tlsKey && readKeyPair(tlsCert, tlsKey);
  if (given) return { certificate: given.cert, key: given.key };
  return selfSigned([
    `kubeverdict.${namespace}.svc`,
    ...(webhookUrl ? [new URL(webhookUrl).hostname.replace(/^\[|\]$/g, "")] : []),
  ]);
}

async function install(options: Options): Promise<void> {
  const { namespace, image, webhookUrl, cluster, profile } = options;
  if (!isDnsLabel(namespace)) throw new InputError(`${quote(namespace)} cannot be the name of a namespace.`);
  if (webhookUrl !== undefined && !(webhookUrl.startsWith("https://") && URL.canParse(webhookUrl)))
    throw new InputError("--webhook-url must be an https URL.");
  if (
    cluster === undefined
      ? profile !== undefined && !policyPaths(options).includes(profile)
      : (profile ?? options.policy)
  ) {
    throw new InputError(
      "Give --cluster for a service's profile, or --profile FILE and --policy to run with no service.",
    );
  }
  const objects = installationObjects({
    selection: await selectionFor(cluster === undefined ? { ...options, server: undefined } : options),
    catalog: new Catalog(readAll(await readSources(options.facts)).map(({ object }) => object)),
    tls: await certificateFor(options),
    policies: await policiesFor(options),
    namespace,
    image,
    webhookUrl,
    failsClosed: options.failClosed ?? false,
    judgesLocally: options.local ?? false,
    isOpenShift: options.openshift !== undefined,
  });
  process.stdout.write(objects.map((object) => dump(object, { noRefs: true, lineWidth: -1 })).join("---\n"));
}

export const command: Command = new Command("install")
  .description("print the objects that run the agent in a cluster")
  .addOption(serverOption())
  .option("--cluster <name>", "as it is registered; the token is KUBEVERDICT_AGENT_TOKEN, or a new one")
  .option("--agent-server <url>", "the service as the agent reaches it, if that differs")
  .option("--profile <file>", "to run with no service")
  .option("--policy <path>", "the modules of that profile (repeatable)", collect)
  .option("--image <image>", "built from the Dockerfile", `kubeverdict:${project.version}`)
  .option("-n, --namespace <name>", "for the agent", "kubeverdict")
  .option("--kubernetes <release>", "the cluster's release")
  .option("--openshift <release>", "the same, which also grants what the rules read in openshift-* namespaces")
  .option("--fail-closed", "refuse requests while no agent answers")
  .option("--local", "have the agent judge everything itself")
  .option("--facts <path>", "CRDs, for custom kinds with an irregular plural (repeatable)", collect)
  .option("--tls-cert <file>", "a self-signed certificate to keep, in place of a new one")
  .option("--tls-key <file>", "its key")
  .option("--webhook-url <url>", "for an agent outside the cluster")
  .addHelpText("after", "\nExample:\n  kubeverdict install --cluster production --image IMAGE | kubectl apply -f -")
  .action(install);
