import type { Ruling } from "../engine/admit.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { DecisionQueue } from "../report/decision-queue.ts";
import type { Bindings, RequestContext } from "./environment.ts";
import { withCluster } from "./storage.ts";

/** A crash loses the decisions of this long. */
const DELAY = 1000;
/** A write that was due this long ago has died with its request. */
const OVERDUE = 10_000;
/** While storage is away. */
const CAPACITY = 5000;
/** How long a stop waits for storage. */
const LAST_WRITES = 5000;
const LAST_WRITES_PAUSE = 100;

let isStopping = false;

/** A UUID of version 7. Ids that ascend touch few pages of the index. */
function timeOrderedId(now: Date): string {
  const time = now.getTime().toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${crypto.randomUUID().slice(15)}`;
}

/** Writes a cluster's decisions in batches, behind the replies. */
class DecisionWriter {
  private readonly cluster: string;
  readonly queue: DecisionQueue = new DecisionQueue(CAPACITY);
  /** Storage has refused the last write. */
  isFailing = false;
  private scheduledAt = -Infinity;
  private writes = 0;

  constructor(cluster: string) {
    this.cluster = cluster;
  }

  get isIdle(): boolean {
    return this.queue.isEmpty && this.writes === 0;
  }

  async record(ruling: Ruling, now: Date, context: RequestContext): Promise<void> {
    this.queue.record(ruling, now, "service", () => timeOrderedId(now));
    if (isStopping) return this.flush(context.env);
    if (now.getTime() - this.scheduledAt < OVERDUE) return;
    this.scheduledAt = now.getTime();
    const write = async (): Promise<void> => {
      await scheduler.wait(DELAY);
      this.scheduledAt = -Infinity;
      await this.flush(context.env);
    };
    context.executionCtx.waitUntil(write());
  }

  /** What storage refuses stays in the queue, for the next write. */
  async flush(env: Bindings): Promise<void> {
    this.writes++;
    try {
      await this.queue.flush((batch) =>
        withCluster(env, this.cluster, (store) => store.appendDecisions(batch, "service")),
      );
      this.isFailing = false;
    } catch {
      this.isFailing = true;
    } finally {
      this.writes--;
    }
  }
}

const writers = new Map<string, DecisionWriter>();

export const decisionWriterOf = (cluster: string): DecisionWriter =>
  getOrCreate(writers, cluster, () => new DecisionWriter(cluster));

const failing = (): DecisionWriter[] => [...writers.values()].filter(({ isFailing }) => isFailing);

export const areDecisionsStored = (): boolean => failing().length === 0;

/** In a quiet cluster, no next review would come to write what storage has refused. */
export async function retryRefusedDecisions(env: Bindings): Promise<void> {
  await Promise.all(failing().map((writer) => writer.flush(env)));
}

/** Stores what waits, and from now on each decision before its reply. Says how many storage would not take. */
export async function finishWriting(env: Bindings): Promise<number> {
  isStopping = true;
  const busy = (): DecisionWriter[] => [...writers.values()].filter(({ isIdle }) => !isIdle);
  for (const deadline = Date.now() + LAST_WRITES; busy().length > 0 && Date.now() < deadline; ) {
    await Promise.all(busy().map((writer) => writer.flush(env)));
    if (busy().length > 0) await scheduler.wait(LAST_WRITES_PAUSE);
  }
  return busy().reduce((sum, { queue }) => sum + queue.size, 0);
}
