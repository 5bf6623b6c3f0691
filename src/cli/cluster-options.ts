import type { Command } from "commander";

export function withClusterOptions(command: Command): Command {
  return command
    .option("--kubeconfig <file>", "the default is as for kubectl")
    .option("--context <name>", "a context of the kubeconfig");
}
