import { expect, test } from "vitest";
import { eventually } from "../support/cluster.ts";
import { change, privilegedPod, resource, review } from "../support/objects.ts";
import { ADMIN, client, profileUsing, startService } from "../support/service.ts";
import { worker } from "../support/worker.ts";

const FACTS = "/v1/clusters/east/facts";
const node = (name) => resource("v1", "Node", name);
const shop = change(resource("v1", "Namespace", "shop"), { "metadata.labels.stage": "production" });
const maintenance = (nodeName) => resource("kubevirt.io/v1alpha1", "NodeMaintenance", "disk", { spec: { nodeName } });
const overrides = [{ namespaceSelector: { matchLabels: { stage: "production" } }, action: "deny" }];
/** What the agent of the first release adds to a review. */
const AS_AGENT = { redacted: true, decisionId: "a-decision" };

async function register(call) {
  const profile = profileUsing({ use: "pod-security-baseline", action: "audit", overrides }, "node-maintenance");
  expect((await call("PUT", "/v1/profiles/own", profile)).status).toBeLessThan(300);
  await call("PUT", "/v1/clusters/east", { profile: "own" });
  return (object, more) => call("POST", "/v1/clusters/east/admit", { ...review(object), ...more });
}

/** The real Worker, which counts the pages of facts that it asks for, and gets none of them while it is held. */
const WRAPPER = `
import app from "./worker.js";
export * from "./worker.js";
let [isHeld, pages] = [false, []];
const slow = (namespace) => ({
  getByName: (name) => new Proxy({}, {
    get: (_, method) => async (...args) => {
      const reply = await namespace.getByName(name)[method](...args);
      if (method !== "factsSince") return reply;
      pages.push(reply.facts.length);
      while (isHeld) await scheduler.wait(20);
      return reply;
    },
  }),
});
export default {
  fetch(request, env, context) {
    const control = new URL(request.url).pathname.slice(1);
    if (control === "hold" || control === "release") isHeld = control === "hold";
    if (["hold", "release", "pages"].includes(control)) return Response.json(pages);
    return app.fetch(request, { ...env, CLUSTERS: slow(env.CLUSTERS) }, context);
  },
};`;
const [slow, crowded] = [0, 1].map(() => client(worker({ KUBEVERDICT_ADMIN_TOKEN: ADMIN }, WRAPPER).url()));

test("facts that storage does not give in time are not taken for none", async () => {
  const admit = await register(slow);
  await slow("PUT", FACTS, [shop, node("a")]);
  await slow("GET", "/hold");
  expect((await admit(privilegedPod)).body.response.warnings).toContainEqual(expect.stringContaining("out of date"));
  expect((await admit(privilegedPod, AS_AGENT)).status).toBe(409);
  const readings = [{ kind: "core/Namespace", namespace: "", name: "shop", objects: [shop] }];
  expect((await admit(privilegedPod, { ...AS_AGENT, readings })).body.response.allowed).toBe(false);
  expect((await admit(maintenance("a"), { ...AS_AGENT, readings })).status).toBe(409);

  await slow("GET", "/release");
  await eventually(async () => (await admit(privilegedPod, AS_AGENT)).body.response?.allowed === false);
});

test("concurrent requests share one load", async () => {
  const admit = await register(crowded);
  const nodes = Array.from({ length: 50 }, (_, index) => ({ ...node(`n-${index}`), ballast: "x".repeat(100_000) }));
  await crowded("PUT", FACTS, nodes);
  await crowded("GET", "/hold");
  const replies = Promise.all(Array.from({ length: 40 }, () => admit(maintenance("n-49"))));
  await eventually(async () => (await crowded("GET", "/pages")).body.length > 0);
  await crowded("GET", "/release");
  expect((await replies).map(({ body }) => body.response.allowed)).toEqual(Array(40).fill(true));
  await eventually(async () => !(await admit(maintenance("n-50"))).body.response.allowed);
  const rows = (await crowded("GET", "/pages")).body.reduce((sum, each) => sum + each);
  // A call that is overdue on a busy machine is made once more.
  expect(rows).toBeLessThan(2 * nodes.length);
});

test("an agent that sends no readings is told to judge by itself until the service has its Namespace", async () => {
  const { call } = await startService();
  const admit = await register(call);
  await call("PUT", `${FACTS}?kinds=core/Namespace&namespace=&ttl=149`, resource("v1", "Namespace", "default"));
  expect((await admit(privilegedPod, AS_AGENT)).status).toBe(409);
  await call("PATCH", `${FACTS}?kinds=core/Namespace&namespace=&ttl=149`, { type: "ADDED", object: shop });
  expect((await admit(privilegedPod, AS_AGENT)).body.response.allowed).toBe(false);
  expect((await call("GET", "/v1/clusters/east/decisions")).body.decisions).toHaveLength(1);
});

async function withReplicas() {
  const { call } = await startService();
  await register(call);
  const keeping = (fields) => async (method, query, objects) =>
    (await call(method, `${FACTS}?kinds=Node&fields=${JSON.stringify({ "": fields })}&${query}`, objects)).status;
  const state = async () => {
    const [{ freshUntil, objects }] = (await call("GET", FACTS)).body.kinds;
    return [Date.parse(freshUntil) > Date.now() ? "fresh" : "stale", objects];
  };
  return { call, state, newer: keeping({ named: { metadata: true } }), older: keeping({}) };
}

test("a kind is stale until its first upload is whole, and stays fresh through the next", async () => {
  const { state, newer } = await withReplicas();
  await newer("PUT", "upload=1&more=true", node("a"));
  expect([await newer("PATCH", ""), await state()]).toEqual([200, ["stale", 1]]);
  await newer("PATCH", "upload=1", node("b"));
  expect(await state()).toEqual(["fresh", 2]);
  await newer("PUT", "upload=2&more=true", node("c"));
  expect(await state()).toEqual(["fresh", 3]);
  expect([await newer("PATCH", "upload=1", node("d")), await newer("PATCH", "upload=2", node("b"))]).toEqual([
    409, 200,
  ]);
  expect(await state()).toEqual(["fresh", 2]);
});

test("replicas that keep different fields cannot mix their objects", async () => {
  const { state, newer, older } = await withReplicas();
  expect(await older("PATCH", "", node("a"))).toBe(409);
  await older("PUT", "upload=1", node("a"));
  await newer("PUT", "upload=2&more=true", node("a"));
  expect([await older("PATCH", "", node("b")), await state()]).toEqual([409, ["stale", 1]]);
  await older("PUT", "upload=3&more=true", node("a"));
  expect([await newer("PATCH", "upload=2", node("b")), await state()]).toEqual([409, ["stale", 1]]);
});

test("a kind that the agent has given up makes room, and one that is fresh does not", async () => {
  const { call } = await withReplicas();
  const elevenMegabytes = (kind) =>
    Array.from({ length: 11 }, (_, index) => resource("v1", kind, `n-${index}`, { ballast: "x".repeat(2 ** 20) }));
  const put = async (kind) => (await call("PUT", `${FACTS}?fields={"":true}`, elevenMegabytes(kind))).status;
  expect([await put("Pod"), await put("Service"), await put("Node")]).toEqual([200, 200, 413]);
  await call("PATCH", `${FACTS}?kinds=Pod&ttl=0`);
  expect(await put("Node")).toBe(200);
  const counts = (await call("GET", FACTS)).body.kinds.map(({ kind, objects }) => `${kind} ${objects}`);
  expect(counts.sort()).toEqual(["core/Node 11", "core/Pod 0", "core/Service 11"]);
});

const manyNodes = (prefix, amount) => Array.from({ length: amount }, (_, index) => node(`${prefix}-${index}`));

test("large writes that meet leave one of them whole, and a large change adds to it", async () => {
  const { call, state } = await withReplicas();
  await call("PUT", FACTS, node("old"));
  const replies = await Promise.all(["a", "b", "c"].map((prefix) => call("PUT", FACTS, manyNodes(prefix, 2000))));
  expect([replies.map(({ status }) => status), await state()]).toEqual([
    [200, 200, 200],
    ["fresh", 2000],
  ]);
  await call("PATCH", `${FACTS}?kinds=Node&ttl=0`, manyNodes("d", 1000));
  expect(await state()).toEqual(["stale", 3000]);
});

test("a large write that does not fit stores nothing", async () => {
  const { call } = await withReplicas();
  const megabytes = (prefix, amount) =>
    manyNodes(prefix, amount).map((each) => ({ ...each, ballast: "x".repeat(2 ** 20) }));
  const add = async (prefix) => (await call("PATCH", `${FACTS}?kinds=Node`, megabytes(prefix, 12))).status;
  expect([await add("a"), await add("b"), await add("c")]).toEqual([200, 200, 413]);
  expect((await call("GET", FACTS)).body.kinds).toMatchObject([{ objects: 24 }]);
});

test("an export says which fields the facts keep", async () => {
  const [{ call, older }, target] = [await withReplicas(), await startService()];
  await older("PUT", "", node("a"));
  await target.call("POST", "/v1/import", (await call("GET", "/v1/export")).body);
  const { results } = (await target.call("POST", "/v1/evaluate?cluster=east", maintenance("b"))).body;
  expect(results[0].skipped).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining("lack a field") }),
  );
});

test.each([
  "fields=labels",
  'fields={"":{"name":true}}',
  'fields={"":{"named":[]}}',
  "more=true",
  "upload=1&kinds=Pod",
])("?%s is refused", async (query) => {
  const { call } = await withReplicas();
  expect((await call("PUT", `${FACTS}?${query}`, node("a"))).status).toBe(400);
});
