import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { parseThreshold } from "../engine/threshold.ts";
import { github, workflowCommand } from "../report/github.ts";
import { markdown } from "../report/markdown.ts";
import { escapeMarkdown } from "../report/markup.ts";
import { printable } from "../report/plain.ts";
import { sarif } from "../report/sarif.ts";
import { judge } from "./command.ts";
import { readInputs } from "./inputs.ts";

// The runner starts this file as it is, with no package installed.

function append(variable: string, text: string): void {
  const file = process.env[variable];
  if (file) appendFileSync(file, text);
}

async function main(): Promise<void> {
  const inputs = readInputs();
  for (const line of inputs.token?.split(/[\r\n]+/) ?? []) console.log(`::add-mask::${line.replaceAll("%", "%25")}`);
  const fails = parseThreshold(inputs.failOn === "never" ? "" : inputs.failOn);
  const verdict = await judge(inputs);

  process.stdout.write(github.render(verdict, { sources: [] }));
  append("GITHUB_STEP_SUMMARY", markdown.render(verdict, { sources: [] }));
  if (inputs.sarifFile) {
    mkdirSync(dirname(inputs.sarifFile), { recursive: true });
    writeFileSync(inputs.sarifFile, sarif.render(verdict, { sources: [] }));
  }
  const outputs = { verdict: verdict.verdict, ...verdict.summary, "sarif-file": inputs.sarifFile ?? "" };
  append(
    "GITHUB_OUTPUT",
    Object.entries(outputs)
      .map(([name, value]) => `${name}=${printable(String(value))}\n`)
      .join(""),
  );
  process.exitCode = fails(verdict) ? 1 : 0;
}

await main().catch(({ message }: Error) => {
  console.log(
    workflowCommand("error", { title: "kubeverdict could not judge" }, ...message.trim().split("\n").slice(0, 12)),
  );
  append("GITHUB_STEP_SUMMARY", `## kubeverdict could not judge\n\n${escapeMarkdown(message.slice(0, 2000))}\n`);
  process.exitCode = 2;
});
