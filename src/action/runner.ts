import { appendFileSync } from "node:fs";
import { workflowCommand } from "../report/github.ts";
import { escapeMarkdown } from "../report/markup.ts";

/** Adds to a file that the runner reads after the step. */
export function append(variable: "GITHUB_OUTPUT" | "GITHUB_STEP_SUMMARY", text: string): void {
  const file = process.env[variable];
  if (file) appendFileSync(file, text);
}

/** The environment for another program, with no token of the user's or of the runner's. */
export const withoutSecrets = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(INPUT|KUBEVERDICT|ACTIONS)_/.test(name)));

export function reportFailure({ message }: Error): void {
  console.log(
    workflowCommand("error", { title: "kubeverdict could not judge" }, ...message.trim().split("\n").slice(0, 12)),
  );
  append("GITHUB_STEP_SUMMARY", `## kubeverdict could not judge\n\n${escapeMarkdown(message.slice(0, 2000))}\n`);
  process.exitCode = 2;
}
