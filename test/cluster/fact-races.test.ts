import { beforeEach, expect, test } from "vitest";
import { eventually } from "../support/cluster.ts";
import { guardedCluster } from "../support/guarded-cluster.ts";
import { behindLaggingApi, isWatch } from "../support/lagging-api.ts";
import { change, definitionOf, deployment, pod, resource } from "../support/objects.ts";

const node = (name) => resource("v1", "Node", name);
const settings = (name, data) => resource("v1", "ConfigMap", name, { data });
const maintenance = (name, nodeName) =>
  resource("nodemaintenance.medik8s.io/v1beta1", "NodeMaintenance", name, { spec: { nodeName } });
const reading = (name, key) =>
  change(pod, {
    "metadata.name": `reads-${key}`,
    "spec.containers[0].env": [{ name: "A", valueFrom: { configMapKeyRef: { name, key } } }],
  });
const service = (app) => resource("v1", "Service", app, { spec: { selector: { app }, ports: [{ port: 80 }] } });

const guarded = await guardedCluster({
  profile: {
    modules: [
      { use: "node-maintenance" },
      { use: "references", rules: { "config-map": "deny", "service-selector": "deny" } },
    ],
  },
  existing: [
    definitionOf("nodemaintenance.medik8s.io", "NodeMaintenance", "Cluster", "v1beta1"),
    settings("older", { first: "1" }),
    node("leaving"),
  ],
  controllers: ["deployment", "replicaset", "serviceaccount"],
  probe: service("nothing"),
});
const { apply, cluster, call } = guarded;
const api = await behindLaggingApi(guarded);
beforeEach(() => api.hold(isWatch));

const ACCEPTED = { status: 0, stderr: "" };

test.each([
  ["a Node and its maintenance", [node("a"), maintenance("a", "a")]],
  ["a ConfigMap and its reader", [settings("newer", { key: "1" }), reading("newer", "key")]],
  ["a new key and its reader", [settings("older", { first: "1", second: "2" }), reading("older", "second")]],
  ["a Deployment and its Service", [deployment, service("web")]],
])("one apply of %s is accepted, and no denial is logged", async (_, objects) => {
  expect(await apply(objects)).toMatchObject(ACCEPTED);
  const { decisions } = (await call("GET", "/v1/clusters/east/decisions?verdict=deny")).body;
  expect(decisions.filter(({ name }) => name !== "nothing")).toEqual([]);
});

test("the second of two maintenances in one apply is refused", async () => {
  const { stdout, stderr } = await apply([node("b"), maintenance("one", "b"), maintenance("two", "b")]);
  expect([stdout, stderr]).toEqual([expect.stringContaining("/one created"), expect.stringContaining('by "one"')]);
});

test("a maintenance that was deleted a moment ago is in nobody's way", async () => {
  api.hold(() => false);
  expect(await apply(maintenance("before", "leaving"))).toMatchObject(ACCEPTED);
  await eventually(() =>
    guarded.relay.traffic.some(({ url, body }) => url.includes("/facts") && body.includes('"before"')),
  );
  api.hold(isWatch);
  await cluster.send("DELETE", "/apis/nodemaintenance.medik8s.io/v1beta1/nodemaintenances/before");
  expect(await apply(maintenance("after", "leaving"))).toMatchObject(ACCEPTED);
});

test("an object that cannot be read is not said to be missing, and a denial that needs none stands", async () => {
  api.hold((url) => url.startsWith("/api/v1/nodes?"));
  const { stderr } = await apply([node("unread"), maintenance("unread", "unread")]);
  expect([stderr.includes("failed calling webhook"), stderr.includes("There is no Node")]).toEqual([true, false]);
  expect((await apply(maintenance("three", "b"))).stderr).toMatch(/denied the request.*already in maintenance/);
});

test.each(["absent", "a,b=c\\", "../nodes"])("a Node %j that does not exist is still refused", async (name) => {
  expect((await apply(maintenance("none", name))).stderr).toContain("There is no Node");
});
