import { Command } from "commander";
import { dump } from "js-yaml";
import { ClusterApi, pathOf } from "../../cluster/api.ts";
import { findResource } from "../../cluster/discovery.ts";
import { type ClusterOptions, connectionFor } from "../../cluster/kubeconfig.ts";
import { parseThreshold } from "../../engine/threshold.ts";
import { nameOf, namespaceOf } from "../../kubernetes/identity.ts";
import { InputError } from "../../primitives/errors.ts";
import type { JsonObject } from "../../primitives/json.ts";
import { formatRelease } from "../../primitives/release.ts";
import { REPORTER_NAMES, reporterNamed } from "../../report/index.ts";
import { policyReports, REPORT_API_VERSION, REPORT_LABELS } from "../../report/policy-report.ts";
import { withClusterOptions } from "../cluster-options.ts";
import { judgeLive, readLive } from "../live.ts";
import { withPolicyOptions } from "../options.ts";
import { type PolicyOptions, selectionFor } from "../policies.ts";
import { withProgress } from "../progress.ts";
import { EXIT, paletteFor } from "../terminal.ts";

const REPORTS = "policy-report";

interface Options extends PolicyOptions, ClusterOptions {
  readonly namespace?: string;
  readonly format: string;
  readonly fail: string;
  readonly writeReports?: boolean;
}

/** Stores the reports, and deletes those of an earlier audit that they do not replace. */
async function writeReports(
  api: ClusterApi,
  reports: readonly JsonObject[],
  namespace: string | undefined,
): Promise<void> {
  const labelSelector = Object.entries(REPORT_LABELS)
    .map((pair) => pair.join("="))
    .join();
  const identityOf = (report: JsonObject): string => `${namespaceOf(report)}/${nameOf(report)}`;
  for (const kind of namespace ? ["PolicyReport"] : ["PolicyReport", "ClusterPolicyReport"]) {
    const served = await findResource(api, `wgpolicyk8s.io/${kind}`);
    if (!served) throw new InputError(`The cluster has no CRD for ${kind}. Install those of wgpolicyk8s.io first.`);
    const resource = { ...served, apiVersion: REPORT_API_VERSION };
    const own = reports.filter((report) => report.kind === kind);
    for (const report of own) await api.apply(pathOf(resource, namespaceOf(report)), report);
    const written = new Set(own.map(identityOf));
    for (const old of (await api.list(resource, namespace, { query: { labelSelector } })).objects) {
      if (!written.has(identityOf(old)))
        await api.send("DELETE", `${pathOf(resource, namespaceOf(old))}/${nameOf(old)}`);
    }
  }
}

async function audit(options: Options): Promise<void> {
  const [reporter, fails] = [
    options.format === REPORTS ? undefined : reporterNamed(options.format),
    parseThreshold(options.fail),
  ];
  const api = new ClusterApi(connectionFor(options));
  const verdict = await withProgress("Reading the cluster", async () => {
    const selection = await selectionFor(options, formatRelease(await api.release()));
    return judgeLive(await readLive(api, [selection], options.namespace), selection);
  });
  if (options.writeReports) await writeReports(api, policyReports(verdict), options.namespace);
  process.exitCode = fails(verdict) ? EXIT.failed : EXIT.passed;
  const asYaml = (): string =>
    policyReports(verdict)
      .map((report) => dump(report, { noRefs: true }))
      .join("---\n");
  process.stdout.write(reporter?.render(verdict, { sources: [], palette: paletteFor(process.stdout) }) ?? asYaml());
}

export const command: Command = withClusterOptions(withPolicyOptions(new Command("audit")))
  .description("judge what already runs in a cluster; none of it leaves this machine")
  .option("-n, --namespace <name>", "the default is all, and what has none")
  .option("--format <format>", [...REPORTER_NAMES, REPORTS].join(", "), "text")
  .option("--fail <list>", "exit 1 on any of deny, warn and skipped", "deny")
  .option("--write-reports", "store the findings in the cluster as PolicyReports")
  .addHelpText("after", "\nExample:\n  kubeverdict audit --modules pod-security-restricted --namespace shop")
  .action(audit);
