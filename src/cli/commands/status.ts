import { Command } from "commander";
import { readSwitches } from "../../agent/break-glass.ts";
import { sendCanary } from "../../agent/canary.ts";
import { checksOf, type Evidence } from "../../agent/checks.ts";
import { agentPods, findDeployed } from "../../agent/installed.ts";
import { NAME } from "../../agent/names.ts";
import { ask, route, ServiceError } from "../../client/client.ts";
import { ClusterApi, ClusterError } from "../../cluster/api.ts";
import { type ClusterOptions, connectionFor } from "../../cluster/kubeconfig.ts";
import { InputError } from "../../primitives/errors.ts";
import type { ClusterView } from "../../report/agent-report.ts";
import { withClusterOptions } from "../cluster-options.ts";
import { type ServiceOptions, serverOption, serviceOf } from "../service.ts";
import { EXIT, table } from "../terminal.ts";

const TIMEOUT = 5000;

interface Options extends ClusterOptions, ServiceOptions {
  readonly namespace: string;
}

/** One part that is down must not hide the state of the others. */
function asEvidence(error: unknown): Error {
  if (error instanceof ClusterError || error instanceof ServiceError) return error;
  throw error;
}

function viewOf(options: Options, cluster: string): Promise<ClusterView | Error> {
  const path = route`/v1/clusters/${cluster}/agents`;
  return ask<ClusterView>(serviceOf(options), "GET", path, { timeout: TIMEOUT }).catch(asEvidence);
}

async function gather(options: Options): Promise<Evidence> {
  const [api, { namespace }] = [new ClusterApi(connectionFor(options)), options];
  const deployed = await findDeployed(api, namespace);
  if (!deployed) throw new InputError(`${api.connection.server} has no agent in the namespace ${namespace}.`);
  const [view, canary, pods, switches] = await Promise.all([
    deployed.cluster === undefined ? undefined : viewOf(options, deployed.cluster),
    sendCanary(api, namespace).catch(asEvidence),
    agentPods(api, namespace),
    readSwitches(api, namespace).catch(asEvidence),
  ]);
  return { view, canary, pods, switches };
}

async function status(options: Options): Promise<void> {
  const checks = checksOf(await gather(options), Date.now());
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
  .option("-n, --namespace <name>", "where the agent is installed", NAME)
  .option("--json", "print the checks as JSON")
  .action(status);
