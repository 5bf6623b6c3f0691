import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { ClusterApi } from "../cluster/api.ts";
import type { Selection } from "../policy/selection.ts";
import { InputError } from "../primitives/errors.ts";
import type { Release } from "../primitives/release.ts";
import { describeProfile } from "../report/plain.ts";
import { BreakGlass } from "./break-glass.ts";
import { DecisionSender } from "./decision-sender.ts";
import { FactSender } from "./fact-sender.ts";
import { Gatherer, gatheredFor } from "./gatherer.ts";
import { log } from "./log.ts";
import { repeat, Tasks } from "./loop.ts";
import { createMetrics } from "./metrics.ts";
import { Mirror } from "./mirror.ts";
import type { PolicySource } from "./policy-source.ts";
import { Reviewer, type Upstream } from "./reviewer.ts";
import { SelfCheck } from "./self-check.ts";
import { close, type KeyPair, statusServer, webhookServer } from "./servers.ts";

const POLICY_PAUSE = 3000;
const RELEASE_HOLDS = 300_000;
const FACT_PAUSE = 50;
const BREAK_GLASS_PAUSE = 1000;
const CERTIFICATE_PAUSE = 2000;

export interface AgentOptions {
  readonly name: string;
  readonly api: ClusterApi;
  /** Where the agent is installed. */
  readonly namespace: string;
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

/** Serves the webhook until `stopping` fires, and then ends in good order. */
export async function runAgent(options: AgentOptions, stopping: AbortSignal): Promise<void> {
  const { name, api, namespace, policies, upstream, readKeyPair, host } = options;
  const sender = upstream && new FactSender(upstream.service, upstream.cluster);
  const gatherer = new Gatherer();
  const mirror = new Mirror(api, (reflector, change) => {
    gatherer.noteChange(reflector.need.kind);
    sender?.note(reflector, change);
  });
  const breakGlass = new BreakGlass(api, namespace);
  const reviewer = new Reviewer(options.judgesLocally ? undefined : upstream, mirror, breakGlass);
  const decisions = new DecisionSender(reviewer.decisions, upstream, api, namespace);
  const running = new AbortController();
  const { signal } = running;
  const tasks = new Tasks(signal);

  let hasBeenReady = false;
  // A kind that a new revision adds must not take every replica out at once.
  const isReady = (): boolean => {
    hasBeenReady ||= reviewer.selection !== undefined && mirror.isSettled && breakGlass.hasTried;
    // With the glass broken for all, even an agent with no profile lets a locked cluster go on.
    return (hasBeenReady || breakGlass.isEverywhere) && !stopping.aborted;
  };
  let keyPair = readKeyPair();
  const [selection, certificate] = [(): Selection | undefined => reviewer.selection, (): string => keyPair.cert];
  const check = new SelfCheck({
    name,
    api,
    namespace,
    upstream,
    mirror,
    breakGlass,
    tasks,
    isReady,
    selection,
    certificate,
  });
  const metrics = createMetrics(reviewer, check, breakGlass);
  const [webhook, status] = [webhookServer(keyPair, reviewer, check, metrics), statusServer(isReady, metrics)];
  const ports = {
    port: await listen(webhook, host, options.port),
    statusPort: await listen(status.unref(), host, options.statusPort).catch((error) => {
      webhook.close();
      throw error;
    }),
  };
  log("info", "listening", ports);

  const adopt = (selection: Selection): void => {
    if (signal.aborted) return;
    reviewer.selection = selection;
    gatherer.adopt(gatheredFor(selection, upstream !== undefined), mirror);
    log("info", `Judging by the profile ${describeProfile(selection.profile)}.`);
  };
  let known: { release: Release; until: number } | undefined;
  void tasks.run("Reading the profile", POLICY_PAUSE, async () => {
    gatherer.catchUp(mirror);
    if (!known || known.until < Date.now()) known = { release: await api.release(), until: Date.now() + RELEASE_HOLDS };
    await policies(known.release, adopt);
  });
  void tasks.run("Reading the certificate", CERTIFICATE_PAUSE, () => {
    const read = readKeyPair();
    if (read.cert === keyPair.cert && read.key === keyPair.key) return;
    webhook.setSecureContext(read);
    keyPair = read;
    log("info", "Serving a new certificate.");
  });
  void tasks.run("Reading the break-glass switch", BREAK_GLASS_PAUSE, () => breakGlass.refresh());
  decisions.start(tasks);
  check.start();
  if (sender) void repeat("Sending facts", FACT_PAUSE, signal, () => sender.sync(mirror.reflectors.values()));

  if (!stopping.aborted) await once(stopping, "abort");
  await sleep(options.drain);
  await close(webhook);
  running.abort();
  mirror.follow([]);
  await decisions.finish();
  log("info", "stopped");
}
