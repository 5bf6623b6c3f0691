import { type Command, InvalidArgumentError } from "commander";
import { serverOption } from "./service.ts";

/** For a flag that may be repeated. */
export const collect = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("A port is a number from 0 to 65535.");
}

export function parseCount(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number.");
}

/** The flags that choose policies. */
export function withPolicyOptions(command: Command): Command {
  return command
    .option("--profile <name-or-file>", "the profile to judge by: NAME, NAME@REVISION or a file")
    .option("--modules <list>", "comma-separated name or name@range, in place of the profile's; +name adds to them")
    .option(
      "--policy <path>",
      "modules, or admission policies of Kubernetes, Kyverno or Gatekeeper (repeatable)",
      collect,
    )
    .option("--cluster <name>", "take the profile, release and facts of a registered cluster")
    .option("--kubernetes <release>", "the target release, such as 1.33")
    .option("--openshift <release>", "the target as an OpenShift release, such as 4.17")
    .addOption(serverOption());
}
