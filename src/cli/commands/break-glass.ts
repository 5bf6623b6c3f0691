import { Command, InvalidArgumentError } from "commander";
import { describeSwitch, EVERYWHERE, entryOf, LONGEST_HOURS, readSwitches } from "../../agent/break-glass.ts";
import { OwnConfigMap } from "../../agent/config-maps.ts";
import { CONFIG_MAPS, NAME } from "../../agent/names.ts";
import { ClusterApi, ClusterError } from "../../cluster/api.ts";
import { type ClusterOptions, connectionFor } from "../../cluster/kubeconfig.ts";
import { parseDuration } from "../../primitives/duration.ts";
import { InputError } from "../../primitives/errors.ts";
import { isDnsLabel } from "../../primitives/names.ts";
import { quote } from "../../primitives/wording.ts";
import { HOUR } from "../../report/decision.ts";
import { printable } from "../../report/plain.ts";
import { withClusterOptions } from "../cluster-options.ts";

interface Options extends ClusterOptions {
  readonly all?: boolean;
  readonly agentNamespace: string;
}

function parseLength(text: string): number {
  const milliseconds = Number((parseDuration(text) ?? 0n) / 1_000_000n);
  if (milliseconds >= 1000 && milliseconds <= LONGEST_HOURS * HOUR) return milliseconds;
  throw new InvalidArgumentError(`Give a time such as 30m, and at most ${LONGEST_HOURS}h.`);
}

function scopeOf(namespace: string | undefined, { all = false }: Options): string {
  if (all === (namespace !== undefined)) throw new InputError("Name one namespace, or give --all.");
  if (namespace === undefined || isDnsLabel(namespace)) return namespace ?? EVERYWHERE;
  throw new InputError(`${quote(namespace)} cannot be the name of a namespace.`);
}

/** Whoever may throw the switch need not be allowed to read Namespaces, and then this cannot be known. */
const isAbsent = (api: ClusterApi, namespace: string): Promise<boolean> =>
  api.send("GET", `/api/v1/namespaces/${namespace}`).then(
    () => false,
    (error: unknown) => error instanceof ClusterError && error.status === 404,
  );

/** Sets an entry or removes it, and prints all that then hold. */
async function change(options: Options, scope: string, entry: string | null): Promise<void> {
  const api = new ClusterApi(connectionFor(options));
  await new OwnConfigMap(api, options.agentNamespace, CONFIG_MAPS.breakGlass).merge({ data: { [scope]: entry } });
  const { thrown, mistakes } = await readSwitches(api, options.agentNamespace);
  const lines = thrown.length > 0 ? thrown.map(describeSwitch) : ["Denials hold everywhere."];
  console.log([...lines, ...mistakes].map(printable).join("\n"));
  if (entry !== null && scope !== EVERYWHERE && (await isAbsent(api, scope)))
    console.error(`warning: The cluster has no namespace ${scope}.`);
}

const subcommand = (name: string, description: string): Command =>
  withClusterOptions(new Command(name))
    .description(description)
    .argument("[namespace]")
    .option("--all", "the whole cluster, with the objects that have no namespace")
    .option("--agent-namespace <name>", "where the agent is installed", NAME);

const on = subcommand("on", "turn denials into warnings for a while")
  .requiredOption("--for <time>", `such as 30m; at most ${LONGEST_HOURS}h`, parseLength)
  .requiredOption("--reason <text>", "for the agents' logs")
  .action((namespace: string | undefined, options: Options & { for: number; reason: string }) => {
    const thrown = { scope: scopeOf(namespace, options), until: new Date(Date.now() + options.for) };
    return change(options, thrown.scope, entryOf({ ...thrown, reason: options.reason }));
  });

const off = subcommand("off", "end that early").action((namespace: string | undefined, options: Options) =>
  change(options, scopeOf(namespace, options), null),
);

export const command: Command = new Command("break-glass")
  .description("turn a cluster's denials into warnings, with or without the service")
  .addCommand(on)
  .addCommand(off)
  .addHelpText("after", '\nExample:\n  kubeverdict break-glass on shop --for 30m --reason "Checkout is down."');
