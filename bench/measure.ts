import { spawnSync } from "node:child_process";
import { closeSync, openSync, readdirSync, readFileSync } from "node:fs";

/** One line of the report. */
export interface Figure {
  readonly work: string;
  readonly ours: string;
  readonly theirs?: string;
  readonly ratio?: number;
  readonly target?: { readonly least: number } | { readonly most: number };
}

export const median = (values: readonly number[]): number =>
  values.toSorted((left, right) => left - right)[values.length >> 1] ?? Number.NaN;

/** Takes the measurements in turns, so that a busy moment of the machine falls on all alike. Gives the medians. */
export async function inTurns<const Sides extends readonly (() => number | Promise<number>)[]>(
  rounds: number,
  ...sides: Sides
): Promise<{ [Index in keyof Sides]: number }> {
  const samples = sides.map((): number[] => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, side] of sides.entries()) samples[index]?.push(await side());
  return samples.map(median) as { [Index in keyof Sides]: number };
}

export function timed(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The milliseconds of a whole process, whose output goes to a file. */
export function timedProcess([program = "", ...args]: readonly string[], output: string): number {
  // Loading certificates would slow the start of Node itself, and so flatter any ratio to it.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const file = openSync(output, "w");
  try {
    return timed(() => {
      const { status, stderr } = spawnSync(program, args, { env, stdio: ["ignore", file, "pipe"] });
      if (status !== 0 && status !== 1) throw new Error(`${program} failed: ${stderr}`);
    });
  } finally {
    closeSync(file);
  }
}

/** The milliseconds of CPU of the processes that some work starts and waits for. Linux only, in steps of 10 ms. */
export function cpuOfChildren(work: () => unknown): number {
  const spent = (): number => {
    const fields = readFileSync("/proc/self/stat", "utf8").split(") ").at(-1)?.split(" ") ?? [];
    return (Number(fields[13]) + Number(fields[14])) * 10;
  };
  const before = spent();
  work();
  return spent() - before;
}

type Pids = readonly (number | undefined)[];

const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/** The milliseconds that all threads of some processes have run. Linux only. */
export function cpuOf(pids: Pids): number {
  const tasks = pids.flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((task) => `/proc/${pid}/task/${task}`));
  return total(tasks.map((task) => Number.parseInt(readFileSync(`${task}/schedstat`, "utf8"), 10) / 1e6));
}

/** Resident, in MiB. */
export function memoryOf(pids: Pids, when: "now" | "peak" = "now"): number {
  const line = when === "now" ? /VmRSS:\s*(\d+)/ : /VmHWM:\s*(\d+)/;
  return total(pids.map((pid) => Number(line.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024));
}

export const milliseconds = (value: number): string => `${Number(value.toPrecision(3))} ms`;

export function requireSame(what: string, ours: readonly string[], theirs: readonly string[]): void {
  if (ours.length > 0 && ours.toSorted().join() === theirs.toSorted().join()) return;
  throw new Error(`${what} found ${theirs.length}, and kubeverdict found ${ours.length} or others.`);
}
