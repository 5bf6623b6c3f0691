import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { parseThreshold } from "../engine/threshold.ts";
import type { Verdict } from "../engine/verdict.ts";
import { github, workflowCommand } from "../report/github.ts";
import { markdown } from "../report/markdown.ts";
import { escapeMarkdown } from "../report/markup.ts";
import { printable } from "../report/plain.ts";
import { sarif } from "../report/sarif.ts";
import { judgeByCommand } from "./command.ts";
import { findFiles, needsPreparing, restsOnPlaceholder } from "./files.ts";
import { resolveBase } from "./git.ts";
import { type Inputs, readInputs } from "./inputs.ts";
import { judgeByService } from "./service.ts";

// The runner starts this file as it is, with no package installed.

function append(variable: string, text: string): void {
  const file = process.env[variable];
  if (file) appendFileSync(file, text);
}

/** The service judges what it is sent, so whatever must be rendered first goes through the command. */
async function judge(inputs: Inputs): Promise<Verdict> {
  const files = findFiles(inputs.paths);
  const base = inputs.base && resolveBase(inputs.base);
  if (!inputs.url || needsPreparing(files)) return judgeByCommand(inputs, files.matches, base);
  const verdict = await judgeByService({ url: inputs.url, token: inputs.token }, inputs, files, base);
  return restsOnPlaceholder(verdict) ? judgeByCommand(inputs, files.matches, base) : verdict;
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
