import { Command } from "commander";
import { route } from "../../client/client.ts";
import type { RegistryRow } from "../../store/tables.ts";
import { type ServiceOptions, serviceCommand, show } from "../service.ts";

type Cluster = RegistryRow<"clusters">;

const apply = serviceCommand("apply", "register a cluster, or give it another profile")
  .argument("<name>")
  .requiredOption("--profile <name>", "NAME, which follows the latest revision, or NAME@REVISION")
  .option("--kubernetes <release>", "for a cluster with no agent to report it")
  .action((name: string, options: ServiceOptions & { profile: string; kubernetes?: string }) => {
    const body = JSON.stringify({ profile: options.profile, kubernetes: options.kubernetes });
    return show<Cluster & { warnings?: string[] }>(
      options,
      ["PUT", route`/v1/clusters/${name}`, { body }],
      ({ profile, warnings = [] }) =>
        [`${name} is judged by ${profile}.`, ...warnings.map((text) => `warning: ${text}`)].join("\n"),
    );
  });

const list = serviceCommand("list", "list the clusters").action((options: ServiceOptions) =>
  show<{ clusters: Cluster[] }>(options, ["GET", "/v1/clusters"], ({ clusters }) => [
    ["NAME", "PROFILE", "KUBERNETES"],
    ...clusters.map(({ name, profile, kubernetes }) => [name, profile, kubernetes ?? ""]),
  ]),
);

const remove = serviceCommand("delete", "delete a cluster with its facts and decisions, and revoke its tokens")
  .argument("<name>")
  .action((name: string, options: ServiceOptions) =>
    show(options, ["DELETE", route`/v1/clusters/${name}`], () => `Deleted ${name}.`),
  );

export const command: Command = new Command("cluster").description("register, list and delete clusters");
for (const each of [apply, list, remove]) command.addCommand(each);
