import { renameSync, writeFileSync } from "node:fs";
import { Command } from "commander";
import { ServiceError, send } from "../../client/client.ts";
import { accessing } from "../../repository/tree.ts";
import { type ServiceOptions, serverOption, serviceOf } from "../service.ts";

async function exportAll(file: string, options: ServiceOptions): Promise<void> {
  const { text } = await send(serviceOf(options), "GET", "/v1/export", { retries: 2, timeout: 600_000 });
  if (!text.endsWith('{"end":true}\n'))
    throw new ServiceError("The export was cut short, or the registry changed meanwhile. Try again.");
  if (file === "-") return void process.stdout.write(text);
  // An earlier export is only replaced by a whole one.
  accessing(file, () => {
    writeFileSync(`${file}.part`, text, { mode: 0o600 });
    renameSync(`${file}.part`, file);
  });
}

export const command: Command = new Command("export")
  .description("save everything that a service stores")
  .argument("[file]", "- is standard output", "-")
  .addOption(serverOption())
  .action(exportAll);
