import { setTimeout as sleep } from "node:timers/promises";
import { log } from "./log.ts";

const FIRST_BACKOFF = 250;
const LONGEST_BACKOFF = 5000;

/** Runs a step again and again until the signal. After a failure it waits longer each time, and logs only what is new. */
export async function repeat(
  name: string,
  pause: number,
  signal: AbortSignal,
  step: () => Promise<unknown> | unknown,
): Promise<void> {
  let [failures, lastMessage] = [0, ""];
  while (!signal.aborted) {
    try {
      await step();
      if (failures > 0) log("info", `${name} works again.`);
      [failures, lastMessage] = [0, ""];
    } catch (error) {
      const { message } = error as Error;
      if (message !== lastMessage && !signal.aborted) log("warn", `${name} failed: ${message}`);
      [failures, lastMessage] = [failures + 1, message];
    }
    const backoff =
      failures > 0 ? Math.min(FIRST_BACKOFF * 2 ** failures, LONGEST_BACKOFF) * (0.5 + Math.random() / 2) : 0;
    await sleep(Math.max(pause, backoff), undefined, { signal }).catch(() => {});
  }
}

/** The loops that an agent cannot do without, with what each last failed on. */
export class Tasks {
  /** Nothing for one that works. */
  readonly failures = new Map<string, string | undefined>();
  readonly signal: AbortSignal;

  constructor(signal: AbortSignal) {
    this.signal = signal;
  }

  run(name: string, pause: number, step: () => Promise<unknown> | unknown): Promise<void> {
    return repeat(name, pause, this.signal, async () => {
      try {
        await step();
        this.failures.set(name, undefined);
      } catch (error) {
        this.failures.set(name, (error as Error).message);
        throw error;
      }
    });
  }
}
