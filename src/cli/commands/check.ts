import { Command } from "commander";
import { type CheckOptions, checked, concluder, withCheckOptions } from "../checking.ts";
import { applyConfig } from "../config.ts";
import { readInputs } from "../inputs.ts";
import { withProgress } from "../progress.ts";

async function check(paths: string[], given: CheckOptions, self: Command): Promise<void> {
  const config = applyConfig(self, given.config);
  const options = self.opts<CheckOptions>();
  const conclude = concluder(options);
  const [verdict, inputs] = await withProgress("Reading", async (say) => {
    const inputs = await readInputs(paths, options, config, say);
    say("Judging");
    return [await checked(inputs, options, config), inputs] as const;
  });
  conclude(verdict, inputs);
}

export const command: Command = withCheckOptions(new Command("check"))
  .description("judge manifests, kustomizations and charts")
  .addHelpText(
    "after",
    `
Examples:
  kubeverdict check . --kubernetes 1.33
  kubeverdict check . --fetch
  kubeverdict check . --since origin/main
  helm template ./chart | kubeverdict check - --modules +pod-security-restricted

Exits 0 for a pass, 1 for a failed verdict and 2 when it could not judge.`,
  )
  .action(check);
