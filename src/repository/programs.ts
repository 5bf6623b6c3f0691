import { type ExecFileException, execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { promisify } from "node:util";

const MOST_OUTPUT = 512 * 2 ** 20;

/** One more than there are cores, so that none is idle while the output of another is read. */
export const RENDERERS_AT_ONCE: number = availableParallelism() + 1;

export interface Failure {
  readonly failure: string;
  readonly isMissing: boolean;
  /** It ran to its end, and refused its input. */
  readonly isRefusal: boolean;
  readonly isStopped: boolean;
  readonly printed: string;
}

export type Outcome = { readonly output: string } | Failure;

/** The cause of a failure comes last. */
export const briefly = (failure: string): string => (failure.length > 400 ? `…${failure.slice(-400)}` : failure);

/** What a program inherits: none of our own variables, among which is the service's token. */
export const inherited = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("KUBEVERDICT_")));

/** Runs one of the user's programs. No shell is involved, so a file's name stays a name. */
export async function runProgram(
  program: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv = {},
  seconds = 120,
): Promise<Outcome> {
  try {
    const limits = { timeout: seconds * 1000, killSignal: "SIGKILL", maxBuffer: MOST_OUTPUT } as const;
    const options = { env: { ...inherited(), ...env }, ...limits };
    return { output: (await promisify(execFile)(program, args, options)).stdout };
  } catch (error) {
    const { code, stdout = "", stderr = "", killed } = error as ExecFileException;
    // A Go program that crashes says why, and then lists its stack.
    const lines = stderr
      .replace(/^goroutine \d.*/ms, "")
      .split("\n")
      .filter((line) => line.trim() !== "" && !/^# Warning|^Use --debug/.test(line));
    const failure = killed
      ? `${program} was stopped after ${seconds} s.`
      : lines
          .map((line) => line.trim())
          .join(" ")
          .replace(/^(Error|error|fatal): /, "") || `${program} failed.`;
    return {
      failure,
      isMissing: code === "ENOENT",
      isRefusal: code === 1,
      isStopped: killed === true,
      printed: stdout,
    };
  }
}

/** Runs the work for each item, a few at a time, and keeps the order. */
export async function inParallel<Item, Result>(
  items: readonly Item[],
  width: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const [results, queue] = [[] as Result[], items.entries()];
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}
