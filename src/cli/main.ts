#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import project from "../../package.json" with { type: "json" };
import { checkCommand } from "./commands/check.ts";
import { explainCommand } from "./commands/explain.ts";
import { serveCommand } from "./commands/serve.ts";
import { testCommand } from "./commands/test.ts";
import { EXIT, printError } from "./terminal.ts";

const program = new Command("kubeverdict").description(project.description).version(project.version).exitOverride();
for (const command of [checkCommand, explainCommand, testCommand, serveCommand])
  program.addCommand(command.exitOverride());

// A reader such as `head` may close the pipe early, which changes nothing about the verdict.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) printError(error);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.passed : EXIT.couldNotJudge;
}
