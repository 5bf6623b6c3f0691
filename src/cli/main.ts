#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import project from "../../package.json" with { type: "json" };
import { EXIT, printError } from "./terminal.ts";

/** Only the command that runs is loaded, which keeps start-up short. */
const COMMANDS = new Map<string, () => Promise<{ command: Command }>>([
  ["check", () => import("./commands/check.ts")],
  ["explain", () => import("./commands/explain.ts")],
  ["test", () => import("./commands/test.ts")],
  ["preview", () => import("./commands/preview.ts")],
  ["audit", () => import("./commands/audit.ts")],
  ["snapshot", () => import("./commands/snapshot.ts")],
  ["serve", () => import("./commands/serve.ts")],
  ["publish", () => import("./commands/publish.ts")],
  ["module", () => import("./commands/module.ts")],
  ["profile", () => import("./commands/profile.ts")],
  ["token", () => import("./commands/token.ts")],
  ["changes", () => import("./commands/changes.ts")],
  ["export", () => import("./commands/export.ts")],
  ["import", () => import("./commands/import.ts")],
  ["cluster", () => import("./commands/cluster.ts")],
  ["install", () => import("./commands/install.ts")],
  ["agent", () => import("./commands/agent.ts")],
  ["decisions", () => import("./commands/decisions.ts")],
]);

function throwing(command: Command): Command {
  for (const below of command.commands) throwing(below);
  return command.exitOverride();
}

// A reader such as `head` may close the pipe early, which changes nothing about the verdict.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

async function main(): Promise<void> {
  const program = new Command("kubeverdict")
    .description(project.description)
    .version(project.version)
    .addHelpText(
      "after",
      "\nExamples:\n  kubeverdict check deploy/\n  kubeverdict explain runnable/probe-port\n  kubeverdict serve",
    );
  const named = COMMANDS.get(process.argv[2] ?? "");
  for (const load of named ? [named] : COMMANDS.values()) program.addCommand((await load()).command);
  await throwing(program).parseAsync();
}

main().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) printError(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.passed : EXIT.couldNotJudge;
});
