import { Command } from "commander";
import { ask } from "../../client/client.ts";
import { InputError } from "../../primitives/errors.ts";
import { count } from "../../primitives/wording.ts";
import { readSources } from "../files.ts";
import { type ServiceOptions, serverOption, serviceOf } from "../service.ts";

const PART_CHARACTERS = 3_000_000;

function* partsOf(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start + PART_CHARACTERS) + 1 || text.length;
    yield text.slice(start, end);
    start = end;
  }
}

async function importAll(file: string, options: ServiceOptions): Promise<void> {
  const text = (await readSources([file]))[0]?.text.trim() ?? "";
  if (!text.startsWith('{"kubeverdict":')) throw new InputError(`${file} is not an export of kubeverdict.`);
  if (!text.endsWith('{"end":true}')) throw new InputError(`${file} is cut short, so nothing was imported.`);
  let rows = 0;
  for (const body of partsOf(text)) {
    rows += (await ask<{ imported: number }>(serviceOf(options), "POST", "/v1/import", { body, retries: 2 })).imported;
  }
  console.log(`Imported ${count(rows, "row")}.`);
}

export const command: Command = new Command("import")
  .description("load an export into an empty service; it can be run again after a failure")
  .argument("<file>", "- is standard input")
  .addOption(serverOption())
  .action(importAll);
