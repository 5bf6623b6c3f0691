import { Command } from "commander";
import { dump } from "js-yaml";
import { ClusterApi } from "../../cluster/api.ts";
import { type ClusterOptions, connectionFor } from "../../cluster/kubeconfig.ts";
import { storeReports } from "../../cluster/reports.ts";
import { parseThreshold } from "../../engine/threshold.ts";
import type { Verdict } from "../../engine/verdict.ts";
import { formatRelease } from "../../primitives/release.ts";
import { REPORTER_NAMES, reporterNamed } from "../../report/index.ts";
import { policyReports, REPORT_APIS } from "../../report/policy-report.ts";
import { withClusterOptions } from "../cluster-options.ts";
import { demandWhole, isPartial, judgeLive, readLive } from "../live.ts";
import { withPolicyOptions } from "../options.ts";
import { type PolicyOptions, selectionFor } from "../policies.ts";
import { withProgress } from "../progress.ts";
import { EXIT, paletteFor } from "../terminal.ts";

interface Options extends PolicyOptions, ClusterOptions {
  readonly namespace?: string;
  readonly format: string;
  readonly fail: string;
  readonly partial?: boolean;
  readonly writeReports?: boolean;
}

function rendererOf(format: string): (verdict: Verdict) => string {
  const reportApi = REPORT_APIS.get(format);
  if (reportApi)
    return (verdict) =>
      policyReports(verdict, reportApi)
        .map((report) => dump(report, { noRefs: true }))
        .join("---\n");
  const reporter = reporterNamed(format);
  return (verdict) => reporter.render(verdict, { sources: [], palette: paletteFor(process.stdout) });
}

async function audit(options: Options): Promise<void> {
  const [render, fails] = [rendererOf(options.format), parseThreshold(options.fail)];
  const api = new ClusterApi(connectionFor(options));
  // A credential plugin may need the terminal, so the first call comes before the spinner.
  const release = formatRelease(await api.release());
  const verdict = await withProgress("Reading the cluster", async () => {
    const selection = await selectionFor(options, release);
    return judgeLive(await readLive(api, [selection], options.namespace), selection);
  });
  process.stdout.write(render(verdict));
  if (options.writeReports) await storeReports(api, verdict, options.namespace, isPartial(verdict));
  if (fails(verdict)) process.exitCode = EXIT.failed;
  else if (!options.partial) demandWhole(verdict);
}

export const command: Command = withClusterOptions(withPolicyOptions(new Command("audit")))
  .description("judge what already runs in a cluster; none of it leaves this machine")
  .option("-n, --namespace <name>", "the default is all, and what has none")
  .option("--format <format>", [...REPORTER_NAMES, ...REPORT_APIS.keys()].join(", "), "text")
  .option("--fail <list>", "exit 1 on any of deny, warn and skipped", "deny")
  .option("--partial", "pass even if some kinds could not be read")
  .option("--write-reports", "store the findings in the cluster, for wgpolicyk8s.io and openreports.io")
  .addHelpText(
    "after",
    "\nExample:\n  kubeverdict audit --modules pod-security-restricted --namespace shop\n\nExits 0 for a pass, 1 for a failed verdict and 2 when it could not read or store all.",
  )
  .action(audit);
