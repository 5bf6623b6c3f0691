import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { parseThreshold } from "../engine/threshold.ts";
import { github } from "../report/github.ts";
import { markdown } from "../report/markdown.ts";
import { printable } from "../report/plain.ts";
import { sarif } from "../report/sarif.ts";
import { judge } from "./command.ts";
import { readInputs } from "./inputs.ts";
import { append } from "./runner.ts";

/** Judges with the command in this file, and tells the runner the verdict. */
export async function step(cli: string): Promise<void> {
  const inputs = readInputs();
  for (const line of inputs.token?.split(/[\r\n]+/) ?? []) console.log(`::add-mask::${line.replaceAll("%", "%25")}`);
  const fails = parseThreshold(inputs.failOn === "never" ? "" : inputs.failOn);
  const verdict = await judge(cli, inputs);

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
