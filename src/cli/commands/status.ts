import { Command } from "commander";
import { readSwitches } from "../../agent/break-glass.ts";
import { sendCanary } from "../../agent/canary.ts";
import { checksOf } from "../../agent/checks.ts";
import { agentPods, findDeployed } from "../../agent/installed.ts";
import { NAME } from "../../agent/names.ts";
import { ask, route, ServiceError } from "../../client/client.ts";
import { ClusterApi } from "../../cluster/api.ts";
import { type ClusterOptions, connectionFor } from "../../cluster/kubeconfig.ts";
import { InputError } from "../../primitives/errors.ts";
import type { ClusterView } from "../../report/agent-report.ts";
import { type Check, fault } from "../../report/health.ts";
import { table } from "../../report/table.ts";
import { withClusterOptions } from "../cluster-options.ts";
import { type ServiceOptions, serverOption, serviceOf } from "../service.ts";
import { EXIT } from "../terminal.ts";

const TIMEOUT = 5000;

interface Options extends ClusterOptions, ServiceOptions {
  readonly cluster?: string;
  readonly namespace: string;
}

/** One part that is down must not hide the state of the others. */
function asEvidence(error: unknown): Error {
  if (error instanceof InputError || error instanceof ServiceError) return error;
  throw error;
}

async function viewOf(options: Options, cluster: string): Promise<ClusterView> {
  return await ask(serviceOf(options), "GET", route`/v1/clusters/${cluster}/agents`, { timeout: TIMEOUT });
}

async function examine(options: Options): Promise<Check[]> {
  const [api, { namespace }] = [new ClusterApi(connectionFor(options)), options];
  const deployed = await findDeployed(api, namespace);
  if (!deployed) return [fault("agent", `${api.connection.server} has no Deployment ${namespace}/${NAME}.`)];
  const cluster = options.cluster ?? deployed.cluster;
  const [view, canary, pods, switches] = await Promise.all([
    cluster === undefined ? undefined : viewOf(options, cluster).catch(asEvidence),
    sendCanary(api, namespace).catch(asEvidence),
    agentPods(api, namespace),
    readSwitches(api, namespace).catch(asEvidence),
  ]);
  return checksOf({ view, canary, pods, switches }, Date.now());
}

async function status(options: Options): Promise<void> {
  const checks = await examine(options);
  const ok = checks.every((each) => each.ok);
  const rows = checks.map(({ ok, check, agent, message }) => [
    ok ? "ok" : "FAULT",
    agent ? `${check} ${agent}` : check,
    message,
  ]);
  console.log(options.json ? JSON.stringify({ ok, checks }, null, 2) : table(rows));
  process.exitCode = ok ? EXIT.passed : EXIT.failed;
}

export const command: Command = withClusterOptions(new Command("status"))
  .description("check that a cluster is guarded, and exit 1 on any fault")
  .addOption(serverOption())
  .option("--cluster <name>", "as it is registered; the default is the one that the agents were given")
  .option("-n, --namespace <name>", "where the agent is installed", NAME)
  .option("--json", "print the checks as JSON")
  .action(status);
