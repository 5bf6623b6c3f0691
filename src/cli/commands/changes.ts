import type { Command } from "commander";
import type { RegistryRow } from "../../store/tables.ts";
import { type ServiceOptions, serviceCommand, show } from "../service.ts";

export const command: Command = serviceCommand("changes", "show who changed what, newest first")
  .option("--limit <number>", "at most 1000", "50")
  .action((options: ServiceOptions & { limit: string }) =>
    show<{ changes: RegistryRow<"changes">[] }>(
      options,
      ["GET", "/v1/changes", { query: { limit: options.limit } }],
      ({ changes }) => [
        ["TIME", "WHO", "DID", "TO"],
        ...changes.map(({ time, actor, action, subject }) => [time, actor, action, subject]),
      ],
    ),
  );
