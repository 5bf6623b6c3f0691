import { Command, Option } from "commander";
import { ask, type Call, type Service } from "../client/client.ts";
import { InputError } from "../primitives/errors.ts";
import { table } from "../report/table.ts";

export interface ServiceOptions {
  readonly server?: string | undefined;
  readonly json?: boolean;
}

export const serverOption = (): Option =>
  new Option("--server <url>", "the service, whose token is in KUBEVERDICT_TOKEN").env("KUBEVERDICT_URL");

export function serviceOf({ server }: ServiceOptions): Service {
  if (server) return { url: server, token: process.env.KUBEVERDICT_TOKEN };
  throw new InputError("This needs a service. Give --server, or set KUBEVERDICT_URL.");
}

/** A command that asks the service one thing. */
export function serviceCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .addOption(serverOption())
    .option("--json", "print the service's answer");
}

/** Asks the service, and prints its answer as a sentence or as a table. */
export async function show<Answer>(
  options: ServiceOptions,
  [method, path, call]: [method: string, path: string, call?: Call],
  describe: (answer: Answer) => string | string[][],
): Promise<void> {
  const answer = await ask<Answer>(serviceOf(options), method, path, call);
  if (options.json) return console.log(JSON.stringify(answer, null, 2));
  const description = describe(answer);
  console.log(table(typeof description === "string" ? description.split("\n").map((line) => [line]) : description));
}
