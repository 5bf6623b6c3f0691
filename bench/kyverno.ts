import { cpSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { findTool } from "../scripts/cluster/programs.ts";
import type { Verdict } from "../src/engine/verdict.ts";
import { cpuOfChildren, type Figure, inTurns, milliseconds, requireSame, timedProcess } from "./measure.ts";
import { dataFile, SCRATCH, workload } from "./workload.ts";

/** Kyverno takes over half an hour for all the files. A part favours it, as start-up is most of our time there. */
const EVERY_NTH_FILE = 27;

interface Report {
  readonly results: { policy: string; result: string; resources: { name: string }[] }[];
}

function folderOf(name: string, files: readonly string[]): string {
  for (const file of files) cpSync(file, join(SCRATCH, name, basename(file)));
  return join(SCRATCH, name);
}

const outputOf = <T>(name: string): T => JSON.parse(readFileSync(join(SCRATCH, name), "utf8"));

/** In CPU time, and Kyverno only once: it is too slow to take turns with. */
export async function againstKyverno(): Promise<Figure[]> {
  const library = dataFile("conformance/kyverno");
  const names = readdirSync(library).filter((name) => name.startsWith("pod-security-"));
  const policies = folderOf(
    "kyverno-policies",
    names.map((name) => join(library, name)),
  );
  const { folder, files } = workload();
  const sample = folderOf(
    "sample",
    files.filter((_, index) => index % EVERY_NTH_FILE === 0),
  );

  const cpu = (name: string, ...command: string[]): number =>
    cpuOfChildren(() => timedProcess(command, join(SCRATCH, name)));
  const check = (name: string, path: string) => (): number =>
    cpu(name, process.execPath, "dist/cli.js", "check", path, `--policy=${policies}`, "--modules=", "--format=json");
  const kyverno = findTool("kyverno", "kyverno-cli");
  const theirs = cpu(
    "kyverno.json",
    kyverno,
    "apply",
    policies,
    `--resource=${sample}`,
    "--policy-report",
    "--output-format=json",
  );
  const [ours, whole] = await inTurns(5, check("sample.json", sample), check("whole.json", folder));

  // Kyverno stops at a policy's first failure, so each policy counts once for an object.
  const expected = outputOf<Report>("kyverno.json")
    .results.filter(({ result }) => result === "fail" || result === "error")
    .map(({ policy, resources }) => `${resources[0]?.name} ${policy}`);
  const { results } = outputOf<Verdict>("sample.json");
  const found = results.flatMap(({ name, findings }) => findings.map(({ rule }) => `${name} ${rule.split("/")[0]}`));
  requireSame("Kyverno", [...new Set(found)], expected);
  return [
    {
      work: `${names.length} Kyverno policies, ${results.length} objects, ${expected.length} failures`,
      ours: milliseconds(ours),
      theirs: `kyverno: ${milliseconds(theirs)}`,
      ratio: theirs / ours,
      target: { least: 40 },
    },
    { work: "The same, on the whole workload", ours: milliseconds(whole) },
  ];
}
