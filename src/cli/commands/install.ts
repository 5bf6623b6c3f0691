import { Command, InvalidArgumentError, Option } from "commander";
import { dump } from "js-yaml";
import project from "../../../package.json" with { type: "json" };
import type { Certificate } from "../../agent/certificate.ts";
import { hazardsOf } from "../../agent/hazards.ts";
import { type Installation, installationObjects, MEMORY } from "../../agent/installation.ts";
import type { Installed } from "../../agent/installed.ts";
import { NAME } from "../../agent/names.ts";
import { fitsClientSideApply, policyFiles } from "../../agent/policy-files.ts";
import { grantsForPolicies } from "../../cluster/chain-facts.ts";
import { Catalog } from "../../kubernetes/kinds.ts";
import { readAll } from "../../policy/errors.ts";
import { API_VERSION } from "../../policy/module/shapes.ts";
import { DEFAULT_PROFILE } from "../../policy/profile.ts";
import { InputError } from "../../primitives/errors.ts";
import type { JsonObject } from "../../primitives/json.ts";
import { isDnsLabel } from "../../primitives/names.ts";
import { Quantity } from "../../primitives/quantity.ts";
import { quote } from "../../primitives/wording.ts";
import { withClusterOptions } from "../cluster-options.ts";
import { joinSources, readSources } from "../files.ts";
import { collect, parseCount } from "../options.ts";
import { type PolicyOptions, policyPaths, selectionFor } from "../policies.ts";
import { certificateFor, changedSettings, readTarget, type TargetOptions, tokenFor } from "../reinstall.ts";
import { serverOption, serviceOf } from "../service.ts";
import { readKeyPair } from "../tls.ts";

interface Options extends PolicyOptions, TargetOptions {
  readonly replicas: number;
  readonly memory?: string;
  readonly image: string;
  readonly agentServer?: string;
  readonly failClosed?: boolean;
  readonly local?: boolean;
  readonly facts?: string[];
  readonly webhookUrl?: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
}

const LEAST_MEMORY = "128Mi";

function parseReplicas(text: string): number {
  if (parseCount(text) === 0) throw new InvalidArgumentError("The webhook needs at least one agent.");
  return parseCount(text);
}

function parseMemory(text: string): string {
  const [given, least] = [Quantity.parse(text), Quantity.parse(LEAST_MEMORY)];
  if (given && least && given.compare(least) >= 0) return text;
  throw new InvalidArgumentError(`Give a quantity such as 1Gi, and at least ${LEAST_MEMORY}.`);
}

async function filesFor(options: Options): Promise<JsonObject> {
  const { name, spec } = DEFAULT_PROFILE;
  const standard = { apiVersion: API_VERSION, kind: "Profile", metadata: { name }, spec };
  const files = policyFiles(joinSources(await readSources(policyPaths(options))) || dump(standard));
  if (!fitsClientSideApply(files)) console.error("Policies this large need kubectl apply --server-side.");
  return files;
}

async function policiesFor(options: Options, installed: Installed): Promise<Installation["policies"]> {
  const { cluster, agentServer } = options;
  if (cluster === undefined) return { files: await filesFor(options) };
  const service = serviceOf(options);
  return { url: agentServer ?? service.url, cluster, token: await tokenFor(service, cluster, installed) };
}

function givenCertificate({ tlsCert, tlsKey }: Options): Certificate | undefined {
  if (!tlsCert !== !tlsKey) throw new InputError("Give both --tls-cert and --tls-key.");
  const given = tlsCert && tlsKey ? readKeyPair(tlsCert, tlsKey) : undefined;
  return given && { certificate: given.cert, key: given.key };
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
  const given = givenCertificate(options);
  const definitions = readAll(await readSources(options.facts)).map(({ object }) => object);
  const target = await readTarget(options);
  const host = webhookUrl ? new URL(webhookUrl).hostname.replace(/^\[|\]$/g, "") : undefined;
  const selection = await selectionFor(
    cluster === undefined ? { ...options, server: undefined } : options,
    target.release,
  );
  const installation: Installation = {
    selection,
    readByPolicies: target.api && cluster !== undefined ? await grantsForPolicies(target.api, selection) : [],
    catalog: new Catalog([...target.definitions, ...definitions]),
    ...(await certificateFor(target.installed, { namespace, host, given, renews: options.renewCertificate ?? false })),
    // This comes last of what can fail, since it may make a token.
    policies: await policiesFor(options, target.installed),
    namespace,
    image,
    webhookUrl,
    replicas: options.replicas,
    memory: options.memory,
    failsClosed: options.failClosed ?? false,
    judgesLocally: options.local ?? false,
    isOpenShift: options.openshift !== undefined,
  };
  for (const change of changedSettings(target.installed, installation)) console.error(change);
  for (const hazard of hazardsOf(installation)) console.error(`warning: ${hazard}`);
  const objects = installationObjects(installation);
  process.stdout.write(objects.map((object) => dump(object, { noRefs: true, lineWidth: -1 })).join("---\n"));
}

export const command: Command = withClusterOptions(new Command("install"))
  .description("print the objects that run the agent, keeping the certificate and the token that the cluster has")
  .addOption(serverOption())
  .option(
    "--cluster <name>",
    "as it is registered; the token is KUBEVERDICT_AGENT_TOKEN, the installed one, or a new one",
  )
  .option("--agent-server <url>", "the service as the agent reaches it, if that differs")
  .option("--profile <file>", "to run with no service")
  .option("--policy <path>", "the modules of that profile (repeatable)", collect)
  .option("--image <image>", "built from the Dockerfile", `kubeverdict:${project.version}`)
  .option("-n, --namespace <name>", "for the agent alone", NAME)
  .option("--replicas <number>", "how many agents", parseReplicas, 2)
  .option("--memory <quantity>", `for each, in place of ${MEMORY.request} with a limit of ${MEMORY.limit}`, parseMemory)
  .option("--kubernetes <release>", "the cluster's release")
  .option("--openshift <release>", "the same, which also grants what the rules read in openshift-* namespaces")
  .option("--fail-closed", "refuse requests while no agent answers")
  .option("--local", "have the agent judge everything itself")
  .option("--facts <path>", "CRDs, for custom kinds with an irregular plural (repeatable)", collect)
  .option("--tls-cert <file>", "a self-signed certificate to keep, in place of a new one")
  .option("--tls-key <file>", "its key")
  .addOption(
    new Option("--renew-certificate", "make a new one, and trust both while the Pods roll").conflicts("tlsCert"),
  )
  .addOption(
    new Option("--offline", "read no cluster, and print a first installation").conflicts([
      "kubeconfig",
      "context",
      "renewCertificate",
    ]),
  )
  .option("--webhook-url <url>", "for an agent outside the cluster")
  .addHelpText("after", "\nExample:\n  kubeverdict install --cluster production --image IMAGE | kubectl apply -f -")
  .action(install);
