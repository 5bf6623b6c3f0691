import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Cluster, freePorts } from "../scripts/cluster/cluster.ts";
import { ask, type Service } from "../src/client/client.ts";
import type { Verdict } from "../src/engine/verdict.ts";
import { DEFAULT_PROFILE } from "../src/policy/profile.ts";
import type { JsonObject } from "../src/primitives/json.ts";
import type { AdmissionResponse } from "../src/report/admission.ts";
import { appAt, CONFIG_MAPS, fill, NAMESPACES, namespaceAt, REPLICAS, templateOf, WORKLOADS } from "./large-cluster.ts";
import { type Figure, median, memoryOf, milliseconds } from "./measure.ts";
import { start } from "./service.ts";

/** Leaves room within a Worker's 128 MB for what is not on the heap. */
const HEAP_MEGABYTES = 96;
const AGENT_MEGABYTES = 256;
const REVIEWS = 500;
const AT_ONCE = 20;
const PATIENCE = 900_000;

const COUNTS = { "core/Namespace": NAMESPACES, "core/Pod": WORKLOADS * REPLICAS, "core/ConfigMap": CONFIG_MAPS };

async function untilStored(service: Service): Promise<void> {
  type Held = { kinds: { kind: string; objects: number; freshUntil: string }[] };
  for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(2000)) {
    const { kinds } = await ask<Held>(service, "GET", "/v1/clusters/bench/facts");
    const fresh = kinds.filter(({ freshUntil }) => Date.parse(freshUntil) > Date.now());
    const has = ([kind, least]: [string, number]): boolean =>
      fresh.some((each) => each.kind === kind && each.objects >= least);
    if (fresh.length === kinds.length && Object.entries(COUNTS).every(has)) return;
  }
  throw new Error("The facts did not reach the service.");
}

/** A Pod that names a ConfigMap, and a Service that selects Pods. Those of an app that is not there draw a warning. */
function objectsFor(index: number, app = appAt(index)): JsonObject[] {
  const metadata = { name: "new", namespace: namespaceAt(index) };
  const ports = [{ port: 80, targetPort: "http" }];
  return [
    { apiVersion: "v1", kind: "Pod", metadata, spec: templateOf(app).spec },
    {
      apiVersion: "v1",
      kind: "Service",
      metadata,
      spec: { type: "ClusterIP", selector: { "app.kubernetes.io/name": app }, ports },
    },
  ];
}

async function warningsOf(object: JsonObject, index: number, port: number, agent: Agent): Promise<readonly string[]> {
  const asked = {
    uid: "1",
    kind: { version: "v1", kind: object.kind },
    operation: "CREATE",
    namespace: namespaceAt(index),
    object,
  };
  const call = request({ host: "127.0.0.1", port, method: "POST", agent });
  call.end(JSON.stringify({ apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request: asked }));
  const { response } = (await json((await once(call, "response"))[0])) as AdmissionResponse;
  return response.warnings ?? [];
}

/** Gives the time of each review that finds all it looks for. */
async function review(port: number, ca: Buffer): Promise<number[]> {
  const [agent, times] = [new Agent({ ca, keepAlive: true }), [] as number[]];
  for (let index = 0; index < REVIEWS / 2; index++) {
    for (const object of objectsFor(index)) {
      const begin = performance.now();
      assert.deepEqual(await warningsOf(object, index, port, agent), []);
      times.push(performance.now() - begin);
    }
  }
  for (const object of objectsFor(1, "absent"))
    assert.match((await warningsOf(object, 1, port, agent)).join(), /There is no ConfigMap|No workload/);
  agent.destroy();
  return times;
}

async function checkInCi(service: Service, index: number): Promise<void> {
  const body = [...objectsFor(index), ...objectsFor(index + 1, "absent")]
    .map((each) => JSON.stringify(each))
    .join("\n");
  const { results } = await ask<Verdict>(service, "POST", "/v1/evaluate", { query: { cluster: "bench" }, body });
  assert.deepEqual(
    results.map(({ findings, skipped }) => [...findings, ...skipped].map(({ rule }) => rule).join()),
    ["", "", "references/config-map", "references/service-selector"],
  );
}

/** The real agent and service with the facts of a large cluster. It fails unless both judge rightly with them. */
export async function largeCluster(): Promise<Figure[]> {
  const [cluster, service] = [await Cluster.start(), await start({ heapMegabytes: HEAP_MEGABYTES })];
  const [port = 0] = await freePorts(1);
  try {
    await fill(cluster);
    const modules = [...DEFAULT_PROFILE.spec.modules, { use: "references" }];
    const profile = { apiVersion: "kubeverdict/v1", kind: "Profile", metadata: { name: "bench" }, spec: { modules } };
    await ask(service, "PUT", "/v1/profiles/bench", { body: JSON.stringify(profile) });
    await ask(service, "PUT", "/v1/clusters/bench", { body: '{"profile": "bench"}' });

    const flags = {
      server: service.url,
      cluster: "bench",
      kubeconfig: cluster.kubeconfig,
      namespace: "default",
      "tls-cert": cluster.certificate,
      "tls-key": cluster.certificateKey,
      port,
      "status-port": 0,
    };
    const args = ["dist/cli.js", "agent", ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)];
    const agent = spawn(process.execPath, args, {
      env: { KUBEVERDICT_TOKEN: service.token },
      stdio: ["ignore", "ignore", "inherit"],
    });
    try {
      await untilStored(service);
      const times = await review(port, readFileSync(cluster.certificate));
      await Promise.all(Array.from({ length: AT_ONCE }, (_, index) => checkInCi(service, index)));
      const megabytes = (pid: number | undefined): number => memoryOf([pid], "peak") * 1.048576;
      const peak = megabytes(agent.pid);
      return [
        {
          work: "The agent's peak resident memory",
          ours: `${Math.round(peak)} MB`,
          ratio: peak / AGENT_MEGABYTES,
          target: { most: 1 },
        },
        // A workerd that had outgrown its heap would be gone, and reading its memory would throw.
        {
          work: `Each workerd's, with a heap of ${HEAP_MEGABYTES} MB`,
          ours: `${service.pids.map((pid) => Math.round(megabytes(pid))).join(", ")} MB`,
        },
        { work: "A review by the agent", ours: milliseconds(median(times)) },
      ];
    } finally {
      agent.kill("SIGKILL");
    }
  } finally {
    await service.stop();
    cluster.stop();
  }
}
