import { Command } from "commander";
import { parseThreshold } from "../../engine/threshold.ts";
import { REPORTER_NAMES, reporterNamed } from "../../report/index.ts";
import { judgePrepared } from "../../repository/judge.ts";
import { applyConfig } from "../config.ts";
import { type InputOptions, readInputs, withInputOptions } from "../inputs.ts";
import { withPolicyOptions } from "../options.ts";
import { withProgress } from "../progress.ts";
import { EXIT, paletteFor } from "../terminal.ts";

interface Options extends InputOptions {
  readonly format: string;
  readonly fail: string;
}

async function check(paths: string[], given: Options, self: Command): Promise<void> {
  const config = applyConfig(self, given.config);
  const options = self.opts<Options>();
  const [reporter, fails] = [reporterNamed(options.format), parseThreshold(options.fail)];
  const [verdict, inputs] = await withProgress("Reading", async (say) => {
    const inputs = await readInputs(paths, options, config, say);
    say("Judging");
    return [
      await judgePrepared(inputs.prepared, inputs.earlier, (name) => inputs.targetOf(name).judging()),
      inputs,
    ] as const;
  });
  process.exitCode = fails(verdict) ? EXIT.failed : EXIT.passed;
  const report = reporter.render(verdict, { sources: inputs.sources(), palette: paletteFor(process.stdout) });
  // Left to end by itself, Node would first finish compiling and then free the heap piece by piece.
  process.stdout.write(report, () => process.exit());
}

export const command: Command = withInputOptions(withPolicyOptions(new Command("check")))
  .description("judge manifests, kustomizations and charts")
  .argument("[path...]", "files, folders, globs, or - for standard input")
  .option("--format <format>", REPORTER_NAMES.join(", "), "text")
  .option("--fail <list>", "exit 1 on any of deny, warn and skipped", "deny")
  .addHelpText(
    "after",
    `
Examples:
  kubeverdict check . --kubernetes 1.33
  kubeverdict check . --fetch
  kubeverdict check . --since origin/main
  helm template ./chart | kubeverdict check - --modules kubernetes,pod-security-restricted

Exits 0 for a pass, 1 for a failed verdict and 2 when it could not judge.`,
  )
  .action(check);
