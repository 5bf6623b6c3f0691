import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Verdict } from "../src/engine/verdict.ts";
import { lazy } from "../src/primitives/lazy.ts";

/** The data holds other projects' manifests, so it is kept beside the repository and not in it. */
const DATA = process.env.KUBEVERDICT_BENCH_DATA ?? "../shared";

export function dataFile(name: string): string {
  if (existsSync(join(DATA, name))) return join(DATA, name);
  throw new Error(`There is no ${name} in ${DATA}. Set KUBEVERDICT_BENCH_DATA to the folder of the benchmark's data.`);
}

export const SCRATCH: string = mkdtempSync(join(tmpdir(), "kubeverdict-bench-"));
process.once("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

/** Public workloads, ten to a file. */
export const workload: () => { folder: string; files: string[] } = lazy(() => {
  const folder = join(SCRATCH, "workload");
  execFileSync(dataFile("bench/workload"), [folder]);
  return { folder, files: readdirSync(folder).map((name) => join(folder, name)) };
});

/** What the twelve rules have found. Their messages are their names. */
export const benchFindings = ({ results }: Verdict): { file: string; name: string; message: string }[] =>
  results.flatMap(({ file = "", name = "", findings }) =>
    findings.filter(({ rule }) => rule.startsWith("bench/")).map(({ message }) => ({ file, name, message })),
  );
