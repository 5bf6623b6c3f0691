import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ask } from "../src/client/client.ts";
import type { Verdict } from "../src/engine/verdict.ts";
import type { AdmissionResponse } from "../src/report/admission.ts";
import { median, memoryOf } from "./measure.ts";
import { registerCluster, start } from "./service.ts";

const REQUESTS = 100_000;
const CONNECTIONS = 64;
const SAVE_PAUSE = 200;
const MOST_GROWTH = 1.15;
const MODULES = ["first", "second"];

const service = await start({ heapMegabytes: 96 });
const SHOP = readFileSync("examples/shop.yaml", "utf8");

const own = (kind: string, metadata: object, spec: object): string =>
  JSON.stringify({ apiVersion: "kubeverdict/v1", kind, metadata, spec });

/** Its one rule always warns, with the module's version and the revision that the profile gave it. */
function stamping(name: string, version: string): string {
  const rule = {
    name: "stamp",
    each: "Object",
    require: "false",
    action: "warn",
    message: `stamp ${version} \${params.revision}`,
  };
  return own(
    "PolicyModule",
    { name, version },
    { params: { revision: { type: "integer", default: 0 } }, rules: [rule] },
  );
}

const versionAt = (revision: number): string => `${1 + (revision % 2)}.0.0`;
let saved = 0;

async function saveRevision(): Promise<void> {
  const revision = saved + 1;
  const stamps = MODULES.map((name) => ({ use: `${name}@${versionAt(revision)}`, params: { revision } }));
  const modules = [{ use: "kubernetes" }, { use: "pod-security-baseline" }, ...stamps];
  await ask(service, "PUT", "/v1/profiles/bench", { body: own("Profile", { name: "bench" }, { modules }) });
  saved = revision;
}

/** A verdict must be of the one revision that it names, and of none older than was saved when it was asked for. */
function requireOneRevision(reply: string, revision: number, objects: number, savedBefore: number): void {
  const expected = Array(objects * MODULES.length).fill(`stamp ${versionAt(revision)} ${revision}`);
  assert.deepEqual(reply.match(/stamp [\d.]+ \d+/g), expected);
  assert.ok(revision >= savedBefore, `Revision ${revision} answered after ${savedBefore} was saved.`);
}

async function call(
  method: string,
  path: string,
  body: string | FormData | undefined,
  status: number,
  token = service.token,
): Promise<string> {
  const response = await fetch(service.url + path, { method, body, headers: { authorization: `Bearer ${token}` } });
  const text = await response.text();
  assert.equal(response.status, status, `${method} ${path} answered ${response.status}: ${text}`);
  return text;
}

/** Each is new to every cache. */
function podOf(index: number): object {
  const container = { name: "web", image: `nginx:${index}`, resources: { limits: { memory: `${index + 64}Mi` } } };
  return { apiVersion: "v1", kind: "Pod", metadata: { name: `web-${index}` }, spec: { containers: [container] } };
}

async function evaluating(query: string, body: string, objects: number): Promise<void> {
  const savedBefore = saved;
  const reply = await call("POST", `/v1/evaluate?${query}`, body, 200);
  requireOneRevision(reply, (JSON.parse(reply) as Verdict).profile.revision ?? 0, objects, savedBefore);
}

async function admitting(index: number): Promise<void> {
  const savedBefore = saved;
  const request = {
    uid: `${index}`,
    kind: { version: "v1", kind: "Pod" },
    operation: "CREATE",
    namespace: "shop",
    object: podOf(index),
  };
  const body = JSON.stringify({ apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request });
  const reply = await call("POST", "/v1/clusters/bench/admit", body, 200, admitToken);
  const { response }: AdmissionResponse = JSON.parse(reply);
  assert.equal(response.uid, request.uid);
  requireOneRevision(reply, Number(response.auditAnnotations?.profile?.split("@")[1]), 1, savedBefore);
}

function withInlinePolicy(index: number): FormData {
  const rule = { name: "name", each: "Pod", require: `self.metadata.name.matches('^web-${index}$')` };
  const form = new FormData();
  form.append("manifest", JSON.stringify(podOf(index)));
  form.append("policy", own("PolicyModule", { name: "inline", version: "1.0.0" }, { rules: [rule] }));
  return form;
}

const namespaceOf = (index: number): string =>
  JSON.stringify({ apiVersion: "v1", kind: "Namespace", metadata: { name: "shop", labels: { turn: `${index}` } } });

/** Each with its share of a hundred requests. */
const MIX: readonly (readonly [number, (index: number) => Promise<unknown>])[] = [
  [55, admitting],
  [15, (index) => evaluating("profile=bench", JSON.stringify(podOf(index)), 1)],
  [10, () => evaluating("cluster=bench", SHOP, 2)],
  [5, (index) => call("POST", "/v1/evaluate?format=sarif", withInlinePolicy(index), 200)],
  [5, (index) => call("POST", "/v1/evaluate?format=text", `kind: [${index}`, 200)],
  [4, (index) => call("POST", `/v1/evaluate?profile=absent-${index}`, SHOP, 400)],
  [4, (index) => call("POST", "/v1/clusters/bench/admit", "{}", 401, `wrong-${index}`)],
  [1, (index) => call("PUT", "/v1/clusters/bench/facts", namespaceOf(index), 200)],
  [1, () => call("GET", "/v1/clusters/bench/decisions?limit=10", undefined, 200)],
];
const TURNS = MIX.flatMap(([share, send]) => Array.from({ length: share }, () => send));

let admitToken = "";
let sent = 0;
const memory: number[] = [];

async function connection(): Promise<void> {
  while (sent < REQUESTS) {
    const index = sent++;
    // These requests are small, so the process for heavy work is idle, and would only dilute the growth.
    if (index % 500 === 0) memory.push(memoryOf(service.pids.slice(0, 1)));
    // 37 and 100 share no factor, so this shuffles the turns.
    await TURNS[(index * 37) % TURNS.length]?.(index);
  }
}

async function saving(): Promise<void> {
  for (; sent < REQUESTS; await sleep(SAVE_PAUSE)) await saveRevision();
}

try {
  for (const name of MODULES)
    for (const version of [versionAt(0), versionAt(1)])
      await call("PUT", `/v1/modules/${name}/${version}`, stamping(name, version), 201);
  await saveRevision();
  admitToken = await registerCluster(service);
  await Promise.all([saving(), ...Array.from({ length: CONNECTIONS }, connection)]);

  const size = memory.length / 4;
  const quarters = [0, 1, 2, 3].map((quarter) =>
    Math.round(median(memory.slice(quarter * size, (quarter + 1) * size))),
  );
  console.log(`${sent} requests, ${saved} revisions. Resident MiB by quarter: ${quarters.join(", ")}.`);
  // The first quarter fills the caches.
  assert.ok((quarters[3] ?? 0) <= (quarters[1] ?? 0) * MOST_GROWTH, "Memory grew.");
} finally {
  sent = REQUESTS;
  await service.stop();
}
