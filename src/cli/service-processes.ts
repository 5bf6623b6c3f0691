import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { count } from "../primitives/wording.ts";
import { LOOPBACK, type PrivatePort, type RunningWorker, startWorker, type WorkerdOptions } from "./workerd.ts";

export type ServiceOptions = Omit<WorkerdOptions, "entrypoint" | "heavyWork">;

export interface RunningService {
  readonly port: number;
  /** Of the workerd that admits and stores, and of the first one for heavy work. */
  readonly pids: readonly (number | undefined)[];
  /** Says whether it was asked to stop, and stored every decision. */
  readonly ended: Promise<boolean>;
  /** Takes no more requests, and finishes those that it has. */
  stop(): Promise<boolean>;
}

/** The workerd for heavy work holds no state, so when a request brings it down, another takes its place. */
async function keepRunning(
  first: RunningWorker,
  startAgain: () => Promise<RunningWorker>,
  until: Promise<unknown>,
): Promise<void> {
  let worker = first;
  while (await Promise.race([until.then(() => false), worker.exited.then(() => true)])) {
    console.error("The process for heavy requests has ended, and is started again.");
    worker = await startAgain();
  }
  worker.process.kill("SIGKILL");
  await worker.exited;
}

/** Opens the request that src/api/lifecycle.ts describes. The function that it gives ends it. */
async function attend({ port, key }: PrivatePort): Promise<() => Promise<number>> {
  const call = request({ host: LOOPBACK, port, method: "POST", headers: { authorization: key }, agent: false });
  call.flushHeaders();
  const [reply] = (await once(call, "response")) as [IncomingMessage];
  // If workerd dies, its exit tells.
  call.on("error", () => {});
  const lost = text(reply).then(Number, () => Number.NaN);
  return () => call.end() && lost;
}

/** workerd has one thread, so there are two: one admits and stores, and hands heavy requests to the other. */
export async function startService(options: ServiceOptions): Promise<RunningService> {
  const { script, heapMegabytes } = options;
  const key = randomUUID();
  const startHeavy = (port: number): Promise<RunningWorker> =>
    startWorker({ script, heapMegabytes, entrypoint: { name: "HeavyWork", port, key } });
  const heavy = await startHeavy(0);
  const main = await startWorker({
    ...options,
    variables: { ...options.variables, KUBEVERDICT_LIFECYCLE_KEY: key },
    entrypoint: { name: "Lifecycle", port: 0, key },
    heavyWork: { port: heavy.ports.entrypoint, key },
  }).catch((error) => {
    heavy.process.kill("SIGKILL");
    throw error;
  });
  const announceStop = await attend({ port: main.ports.entrypoint, key });

  let lost: Promise<number> | undefined;
  const beginStop = (): void => {
    lost ??= announceStop();
    main.process.kill("SIGTERM");
  };
  const end = async (): Promise<boolean> => {
    try {
      await keepRunning(heavy, () => startHeavy(heavy.ports.entrypoint), main.exited);
    } catch (error) {
      beginStop();
      await main.exited;
      throw error;
    }
    const decisions = await lost;
    if (decisions) console.error(`Storage refused ${count(decisions, "decision")}, now lost.`);
    return decisions === 0;
  };
  const ended = end();
  const stop = (): Promise<boolean> => {
    beginStop();
    return ended;
  };
  return { port: main.ports.main, pids: [main.process.pid, heavy.process.pid], ended, stop };
}
