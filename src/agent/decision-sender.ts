import { randomUUID } from "node:crypto";
import { route, send } from "../client/client.ts";
import type { ClusterApi } from "../cluster/api.ts";
import { type Json, objectOrEmpty, textOf } from "../primitives/json.ts";
import { count } from "../primitives/wording.ts";
import type { Batch, Entries } from "../report/decision.ts";
import type { DecisionQueue } from "../report/decision-queue.ts";
import { OwnConfigMap } from "./config-maps.ts";
import { log } from "./log.ts";
import type { Tasks } from "./loop.ts";
import { CONFIG_MAPS } from "./names.ts";
import { pack, unpack } from "./packing.ts";
import type { Upstream } from "./reviewer.ts";

const PAUSE = 1000;
const LEFT_BEHIND_PAUSE = 5000;
const TIMEOUT = 3000;
/** With the drain and one call each to the service and the API server, this is within a Pod's 30 seconds to end. */
const LAST_SENDING = 5000;

const batchOf = ({ decisions, passes }: Entries): Batch => ({
  decisions: decisions.map(({ json }) => JSON.parse(json)),
  passes,
});

function print({ decisions }: Batch): void {
  for (const decision of decisions) log("info", "decision", { decision });
}

/** Gets the agent's own decisions to the service, or into the agent's log where there is none. */
export class DecisionSender {
  private readonly queue: DecisionQueue;
  private readonly upstream: Upstream | undefined;
  private readonly leftBehind: OwnConfigMap;
  private sending: Promise<void> | undefined;
  private deadline = Infinity;

  constructor(queue: DecisionQueue, upstream: Upstream | undefined, api: ClusterApi, namespace: string) {
    this.queue = queue;
    this.upstream = upstream;
    this.leftBehind = new OwnConfigMap(api, namespace, CONFIG_MAPS.decisions);
  }

  start(tasks: Tasks): void {
    this.sending = tasks.run("Sending decisions", PAUSE, () => this.flush());
    if (this.upstream) void tasks.run("Sending earlier decisions", LEFT_BEHIND_PAUSE, () => this.sendLeftBehind());
  }

  /** Once the tasks are stopped. What the service does not take is left in a ConfigMap, or at worst in the log. */
  async finish(): Promise<void> {
    this.deadline = Date.now() + LAST_SENDING;
    await this.sending;
    await this.flush().catch(() => {});
    const left: Batch[] = [];
    await this.queue.flush(async (entries) => left.push(batchOf(entries)));
    if (left.length === 0) return;
    const amount = count(left.flatMap(({ decisions }) => decisions).length, "decision");
    try {
      await this.store(randomUUID(), pack(JSON.stringify(left)));
      log("info", `Left ${amount} in the ConfigMap ${CONFIG_MAPS.decisions}, for another agent to send.`);
    } catch (error) {
      log("warn", `Printing ${amount} that could be neither sent nor stored. ${(error as Error).message}`);
      for (const batch of left) print(batch);
    }
  }

  private flush(): Promise<void> {
    return this.queue.flush((entries) => this.send(batchOf(entries)));
  }

  private async send(batch: Batch): Promise<void> {
    if (!this.upstream) return print(batch);
    if (Date.now() > this.deadline) throw new Error("The agent is stopping.");
    const { service, cluster } = this.upstream;
    const call = { body: JSON.stringify(batch), timeout: TIMEOUT };
    await send(service, "POST", route`/v1/clusters/${cluster}/decisions`, call);
  }

  /** An entry goes only after it is sent. The service knows a decision that comes twice by its id. */
  private async sendLeftBehind(): Promise<void> {
    const { binaryData } = await this.leftBehind.read();
    for (const [key, packed] of Object.entries(objectOrEmpty(binaryData))) {
      for (const batch of JSON.parse(unpack(textOf(packed)))) await this.send(batch);
      await this.store(key, null);
    }
  }

  private async store(key: string, value: Json): Promise<void> {
    await this.leftBehind.merge({ binaryData: { [key]: value } }, { signal: AbortSignal.timeout(TIMEOUT) });
  }
}
