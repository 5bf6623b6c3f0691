import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { eventually } from "../support/cluster.ts";
import { guardedCluster } from "../support/guarded-cluster.ts";
import { behindLaggingApi } from "../support/lagging-api.ts";
import { change, moduleWith, pod, resource } from "../support/objects.ts";

const MARKER = "marker-91d3f0";
const MAPS = "/api/v1/namespaces/default/configmaps";
const settings = (name, data) => resource("v1", "ConfigMap", name, { data });
const reading = (key) =>
  change(pod, { "spec.containers[0].env": [{ name: "A", valueFrom: { configMapKeyRef: { name: "switch", key } } }] });

const readingMaps = (name, require) =>
  change(moduleWith([{ name: "open", each: "Pod", require }], { facts: { maps: { kind: "ConfigMap" } } }), {
    "metadata.name": name,
  });
const references = { use: "references", rules: { "config-map": "deny" } };
const guarded = await guardedCluster({
  modules: [
    readingMaps("state", "facts.maps.within('default').get('switch').?data.state.orValue('') == 'open'"),
    readingMaps("bulk", "facts.maps.within('default').get('switch').value().data.exists(key, value, value == 'open')"),
  ],
  profile: { modules: [references] },
  existing: [
    settings("switch", { state: "open", note: MARKER }),
    change(pod, { "metadata.name": "running", "spec.containers[0].args": [MARKER] }),
  ],
  controllers: ["deployment", "replicaset", "serviceaccount"],
  probe: reading("absent"),
});
const { cluster, relay, call } = guarded;
const api = await behindLaggingApi(guarded);

const tryOut = async (object) => {
  const { status, headers } = await cluster.send("POST", "/api/v1/namespaces/default/pods?dryRun=All", object);
  return { status, warning: headers.warning ?? "" };
};
const inCi = async (query = "") =>
  (await call("POST", `/v1/evaluate?cluster=east${query}`, reading("state"))).body.results[0];
const isCleanInCi = async () => {
  const { findings, skipped } = await inCi();
  expect(findings).toEqual([]);
  return skipped.length === 0;
};
async function adopt(...modules) {
  const before = guarded.agent.log().split("Judging by").length;
  await guarded.setProfile({ modules });
  await eventually(() => guarded.agent.log().split("Judging by").length > before);
}
async function addMegabytes(from, to) {
  for (let index = from; index < to; index++)
    await cluster.send("POST", MAPS, settings(`large-${index}`, { text: "x".repeat(1_000_000) }));
}
const sentFacts = () => relay.traffic.filter(({ url }) => url.includes("/facts"));
const timesLogged = (text) => guarded.agent.log().split(text).length - 1;

test("40 MB of ConfigMaps leave the cluster as their keys, and CI is judged with those", async () => {
  await addMegabytes(0, 40);
  await eventually(async () => (await call("GET", "/v1/export")).body.includes("large-39"));
  const sent = sentFacts()
    .map(({ body }) => body)
    .join();
  expect([sent.includes(MARKER), sent.includes('"running"'), sent.length < 100_000]).toEqual([false, true, true]);
  expect(await isCleanInCi()).toBe(true);
  const { body } = await call("POST", "/v1/evaluate?cluster=east", reading("absent"));
  expect(body.results[0].findings).toMatchObject([{ rule: "references/config-map" }]);
});

test("a rule that reads more fields is skipped until they are there, and the others go on", async () => {
  const LACKS = expect.stringContaining("lack a field");
  expect(await inCi("&modules=state")).toMatchObject({ findings: [], skipped: [{ message: LACKS }] });

  api.hold((url) => url.startsWith("/api/v1/configmaps?limit"));
  await adopt(references, { use: "state" });
  expect(await tryOut(pod)).toEqual({ status: 201, warning: LACKS });
  expect((await tryOut(reading("absent"))).status).toBe(403);
  expect(await inCi()).toMatchObject({ findings: [], skipped: [{ rule: "state/open", message: LACKS }] });

  api.hold(() => false);
  await eventually(isCleanInCi);
  expect(await tryOut(pod)).toEqual({ status: 201, warning: "" });
  expect(sentFacts().some(({ body }) => body.includes(MARKER))).toBe(false);
});

test("past the service's limit the agent says so once, backs off, and goes on judging", async () => {
  await adopt(references, { use: "bulk" });
  await eventually(() => timesLogged("refuses the facts of the kind core/ConfigMap") > 0);
  await cluster.send("POST", MAPS, settings("one-more", {}));
  await cluster.send("POST", "/api/v1/namespaces", resource("v1", "Namespace", "later"));
  await sleep(3000);
  expect([sentFacts().filter(({ status }) => status === 413).length, timesLogged("refuses the facts")]).toEqual([1, 1]);
  expect((await call("GET", "/v1/export")).body).toContain('"later"');
  expect(await inCi()).toMatchObject({
    findings: [],
    skipped: expect.arrayContaining([expect.objectContaining({ reason: "stale-facts" })]),
  });
  expect([await tryOut(pod), (await tryOut(reading("absent"))).status]).toEqual([{ status: 201, warning: "" }, 403]);
});

test("past its own limit the agent drops the kind and says so once, until the profile reads less", async () => {
  await addMegabytes(40, 70);
  await eventually(() => timesLogged("take more than 64 MiB") > 0);
  const before = api.requests.length;
  await sleep(3000);
  expect(api.requests.slice(before).filter((url) => url.startsWith("/api/v1/configmaps?"))).toEqual([]);
  expect(timesLogged("take more than 64 MiB")).toBe(1);
  expect(await tryOut(reading("state"))).toEqual({ status: 201, warning: expect.stringContaining("out of date") });

  await adopt(references);
  await eventually(isCleanInCi);
  expect((await tryOut(reading("absent"))).status).toBe(403);
});
