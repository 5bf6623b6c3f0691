import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { route, send } from "../client/client.ts";
import type { ClusterApi } from "../cluster/api.ts";
import { factNeeds } from "../engine/fact-needs.ts";
import type { Selection } from "../policy/selection.ts";
import { InputError } from "../primitives/errors.ts";
import type { Release } from "../primitives/release.ts";
import type { Batch } from "../report/decision.ts";
import { describeProfile } from "../report/plain.ts";
import { FactSender } from "./fact-sender.ts";
import { log } from "./log.ts";
import { repeat } from "./loop.ts";
import { createMetrics } from "./metrics.ts";
import { Mirror } from "./mirror.ts";
import type { PolicySource } from "./policy-source.ts";
import { Reviewer, type Upstream } from "./reviewer.ts";
import { type KeyPair, statusServer, webhookServer } from "./servers.ts";

const POLICY_PAUSE = 3000;
const RELEASE_HOLDS = 300_000;
const FACT_PAUSE = 50;
const DECISION_PAUSE = 1000;
const DECISION_TIMEOUT = 3000;
const CERTIFICATE_PAUSE = 2000;

export interface AgentOptions {
  readonly api: ClusterApi;
  readonly policies: PolicySource;
  /** Absent when there is no service. */
  readonly upstream: Upstream | undefined;
  readonly judgesLocally: boolean;
  readonly readKeyPair: () => KeyPair;
  /** Absent for every address. */
  readonly host: string | undefined;
  readonly port: number;
  readonly statusPort: number;
  /** How long to go on answering after the signal, while the Pod leaves its Service. In milliseconds. */
  readonly drain: number;
}

async function listen(server: Server, host: string | undefined, port: number): Promise<number> {
  await once(server.listen(port, host), "listening").catch(({ message }: Error) => {
    throw new InputError(`Cannot listen on port ${port}: ${message}`);
  });
  return (server.address() as AddressInfo).port;
}

function decisionSink(upstream: Upstream | undefined): (batch: Batch) => Promise<unknown> {
  if (!upstream) return async ({ decisions }) => decisions.map((decision) => log("info", "decision", { decision }));
  const path = route`/v1/clusters/${upstream.cluster}/decisions`;
  return (batch) => send(upstream.service, "POST", path, { body: JSON.stringify(batch), timeout: DECISION_TIMEOUT });
}

/** Serves the webhook until `stopping` fires, and then ends in good order. */
export async function runAgent(options: AgentOptions, stopping: AbortSignal): Promise<void> {
  const { api, policies, upstream, readKeyPair, host } = options;
  const sender = upstream && new FactSender(upstream.service, upstream.cluster);
  const mirror = new Mirror(api, (reflector, change) => sender?.note(reflector, change));
  const reviewer = new Reviewer(options.judgesLocally ? undefined : upstream, () => mirror.facts());
  const metrics = createMetrics(reviewer, mirror);

  let hasBeenReady = false;
  // A kind that a new revision adds must not take every replica out at once.
  const isReady = (): boolean => {
    hasBeenReady ||= reviewer.selection !== undefined && mirror.isSettled;
    return hasBeenReady && !stopping.aborted;
  };
  let keyPair = readKeyPair();
  const [webhook, status] = [webhookServer(keyPair, reviewer, metrics), statusServer(isReady, metrics)];
  const ports = {
    port: await listen(webhook, host, options.port),
    statusPort: await listen(status.unref(), host, options.statusPort).catch((error) => {
      webhook.close();
      throw error;
    }),
  };
  log("info", "listening", ports);

  const running = new AbortController();
  const { signal } = running;
  const adopt = (selection: Selection): void => {
    if (signal.aborted) return;
    reviewer.selection = selection;
    mirror.follow(factNeeds(selection));
    log("info", `Judging by the profile ${describeProfile(selection.profile)}.`);
  };
  let known: { release: Release; until: number } | undefined;
  const sink = decisionSink(upstream);
  const sendDecisions = (): Promise<void> =>
    reviewer.decisions.flush(({ decisions, passes }) =>
      sink({ decisions: decisions.map(({ json }) => JSON.parse(json)), passes }),
    );
  const loops = [
    repeat("Reading the profile", POLICY_PAUSE, signal, async () => {
      if (!known || known.until < Date.now())
        known = { release: await api.release(), until: Date.now() + RELEASE_HOLDS };
      await policies(known.release, adopt);
    }),
    repeat("Sending decisions", DECISION_PAUSE, signal, sendDecisions),
    repeat("Reading the certificate", CERTIFICATE_PAUSE, signal, () => {
      const read = readKeyPair();
      if (read.cert === keyPair.cert && read.key === keyPair.key) return;
      webhook.setSecureContext(read);
      keyPair = read;
      log("info", "Serving a new certificate.");
    }),
  ];
  if (sender) void repeat("Sending facts", FACT_PAUSE, signal, () => sender.sync(mirror.reflectors.values()));

  if (!stopping.aborted) await once(stopping, "abort");
  await sleep(options.drain);
  const closed = once(webhook.close(), "close");
  const sweeper = setInterval(() => webhook.closeIdleConnections(), 100);
  await closed;
  clearInterval(sweeper);
  running.abort();
  mirror.follow([]);
  await loops[1];
  await sendDecisions().catch(() => log("warn", `${reviewer.decisions.size} decisions could not be sent.`));
  log("info", "stopped");
}
