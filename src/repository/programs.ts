import { execFile } from "node:child_process";
import { promisify } from "node:util";

const TIMEOUT = 120_000;
const MOST_OUTPUT = 512 * 2 ** 20;

export type Outcome = { readonly output: string } | { readonly failure: string; readonly isMissing: boolean };

/** Runs one of the user's programs. No shell is involved, so a file's name stays a name. */
export async function runProgram(
  program: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv = {},
): Promise<Outcome> {
  try {
    const options = { env: { ...process.env, ...env }, timeout: TIMEOUT, maxBuffer: MOST_OUTPUT };
    return { output: (await promisify(execFile)(program, args, options)).stdout };
  } catch (error) {
    const { code, stderr = "", killed } = error as { code?: string; stderr?: string; killed?: boolean };
    const lines = stderr.split("\n").filter((line) => line.trim() !== "" && !/^# Warning|^Use --debug/.test(line));
    const failure = killed
      ? `${program} took too long.`
      : lines.join(" ").replace(/^(Error|error|fatal): /, "") || `${program} failed.`;
    // The cause comes last.
    return { failure: failure.length > 400 ? `…${failure.slice(-400)}` : failure, isMissing: code === "ENOENT" };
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
