import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ask, formOf, type Service, send } from "../src/client/client.ts";
import type { AdmissionResponse } from "../src/report/admission.ts";
import { fillLog } from "./log.ts";
import { type Figure, median, milliseconds } from "./measure.ts";
import { start } from "./service.ts";

const CLUSTER = "/v1/clusters/bench";
const ROUNDS = 5;
const REVIEW_PAUSE = 2;
const LOGGED = 100_000;

const times = <T>(amount: number, make: (index: number) => T): T[] =>
  Array.from({ length: amount }, (_, index) => make(index));

const object = (apiVersion: string, kind: string, name: string, rest: object = {}): object => ({
  apiVersion,
  kind,
  metadata: { name },
  ...rest,
});

/** A denial that rests on facts is the review that is easiest to hold up, since it waits for the cluster's store. */
const REVIEW = JSON.stringify({
  apiVersion: "admission.k8s.io/v1",
  kind: "AdmissionReview",
  request: {
    uid: "bench",
    kind: { group: "kubevirt.io", version: "v1alpha1", kind: "NodeMaintenance" },
    operation: "CREATE",
    object: object("kubevirt.io/v1alpha1", "NodeMaintenance", "disk", { spec: { nodeName: "absent" } }),
  },
});

const largeBatch = (): string => `${readFileSync("examples/shop.yaml", "utf8")}---\n`.repeat(2500);

/** A small request that costs much. */
function costlyPolicy(): FormData {
  const require = "self.data.all(a, self.data.all(b, (a + b).matches('^[a-z0-9]+$')))";
  const rules = times(5, (index) => ({ name: `rule-${index}`, each: "ConfigMap", require }));
  const metadata = { name: "costly", version: "1.0.0" };
  const policy = { apiVersion: "kubeverdict/v1", kind: "PolicyModule", metadata, spec: { rules } };
  const manifest = object("v1", "ConfigMap", "a", {
    data: Object.fromEntries(times(250, (index) => [`k${index}`, "v"])),
  });
  return formOf([
    { part: "policy", file: "policy.json", content: JSON.stringify(policy) },
    { part: "manifest", file: "app.json", content: JSON.stringify(manifest).repeat(6) },
  ]);
}

/** Each call gives other content, so that all of it is written. */
function manyFacts(): string {
  const data = { text: crypto.randomUUID().repeat(10) };
  return times(10_000, (index) => JSON.stringify(object("v1", "ConfigMap", `map-${index}`, { data }))).join("\n");
}

type Work = readonly [name: string, method: string, path: string, body?: () => string | FormData];

/** Reads the reply without keeping it, so that this process holds up none of its own reviews. */
async function perform({ url, token }: Service, [name, method, path]: Work, body?: string | FormData): Promise<void> {
  const response = await fetch(url + path, { method, body, headers: { authorization: `Bearer ${token}` } });
  if (!response.ok) throw new Error(`${name} got ${response.status}: ${await response.text()}`);
  await response.body?.pipeTo(new WritableStream());
}

async function timedReview(service: Service): Promise<number> {
  const begin = performance.now();
  const { response } = await ask<AdmissionResponse>(service, "POST", `${CLUSTER}/admit`, { body: REVIEW });
  if (response.allowed) throw new Error("The review was judged without its facts.");
  return performance.now() - begin;
}

/** How long the work takes, and the slowest of the reviews that are sent one after another meanwhile. */
async function measure(service: Service, work: Work): Promise<{ duration: number; longest: number }> {
  const body = work[3]?.();
  const begin = performance.now();
  let [duration, longest] = [0, 0];
  const reviewing = async (): Promise<void> => {
    for (; duration === 0; await sleep(REVIEW_PAUSE)) longest = Math.max(longest, await timedReview(service));
  };
  const working = perform(service, work, body).finally(() => {
    duration = performance.now() - begin;
  });
  await Promise.all([working, reviewing()]);
  return { duration, longest };
}

export async function isolation(): Promise<Figure[]> {
  const works: Work[] = [
    ["a batch of 5,000", "POST", "/v1/evaluate", largeBatch],
    ["a costly inline policy", "POST", "/v1/evaluate?modules=", costlyPolicy],
    ["an export", "GET", "/v1/export"],
    ["an upload of facts", "PUT", `${CLUSTER}/facts`, manyFacts],
  ];
  const service = await start();
  try {
    await send(service, "PUT", CLUSTER, { body: "{}" });
    await send(service, "PUT", `${CLUSTER}/facts`, { body: JSON.stringify(object("v1", "Node", "worker")) });
    await fillLog(service, "bench", LOGGED);
    for (let warming = 0; warming < 200; warming++) await timedReview(service);
    const figures: Figure[] = [];
    for (const work of works) {
      const rounds: Awaited<ReturnType<typeof measure>>[] = [];
      while (rounds.length < ROUNDS) rounds.push(await measure(service, work));
      figures.push({
        work: `Slowest review in ${work[0]}`,
        ours: milliseconds(median(rounds.map(({ longest }) => longest))),
        theirs: `the work: ${milliseconds(median(rounds.map(({ duration }) => duration)))}`,
        ratio: median(rounds.map(({ longest, duration }) => longest / duration)),
        target: { most: 0.1 },
      });
    }
    return figures;
  } finally {
    await service.stop();
  }
}
