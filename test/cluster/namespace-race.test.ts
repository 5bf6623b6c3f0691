import { beforeEach, expect, test } from "vitest";
import { eventually } from "../support/cluster.ts";
import { guardedCluster } from "../support/guarded-cluster.ts";
import { behindLaggingApi, isWatch } from "../support/lagging-api.ts";
import { change, deployment, pod, privilegedPod, resource } from "../support/objects.ts";
import { hang } from "../support/relay.ts";

const namespace = (name, stage) => change(resource("v1", "Namespace", name), { "metadata.labels": { stage } });
const privileged = (where, name = "web") =>
  change(deployment, { "metadata.name": name, "metadata.namespace": where, "spec.template.spec": privilegedPod.spec });

const overrides = [
  { namespaceSelector: { matchLabels: { stage: "production" } }, action: "deny" },
  { namespaceSelector: { matchLabels: { stage: "sandbox" } }, action: "ignore" },
];
const guarded = await guardedCluster({
  profile: { modules: [{ use: "pod-security-baseline", action: "warn", overrides }] },
  existing: [namespace("shop", "production")],
  controllers: ["deployment", "replicaset", "serviceaccount"],
  probe: privileged("shop"),
});
const { apply, relay, call, cluster } = guarded;
const api = await behindLaggingApi(guarded);

// Neither the agent's watch nor the service hears of any Namespace that these tests make.
beforeEach(() => {
  api.hold(isWatch);
  relay.intercept = ({ url }) => (url.includes("/facts") ? hang() : undefined);
});

const DENIED = { status: 1, stderr: expect.stringMatching(/denied the request.*is privileged/s) };

test("a Deployment in the same apply as its Namespace is judged with its labels, by the service", async () => {
  const names = Array.from({ length: 10 }, (_, index) => `new-${index}`);
  const { stdout, stderr } = await apply(names.flatMap((name) => [namespace(name, "production"), privileged(name)]));
  expect([stdout.includes("deployment"), stderr.match(/denied the request/g).length]).toEqual([false, 10]);
  expect((await call("GET", "/v1/clusters/east/decisions?namespace=new-9")).body.decisions).toMatchObject([
    { verdict: "deny", judgedBy: "service" },
  ]);
});

test("a label that was changed a moment ago counts, in both directions", async () => {
  expect(await apply([namespace("shop", "sandbox"), privileged("shop", "first")])).toMatchObject({
    status: 0,
    stderr: "",
  });
  expect(await apply([namespace("shop", "production"), privileged("shop", "second")])).toMatchObject(DENIED);
});

test("a review that does not turn on the Namespace asks the API server nothing", async () => {
  const before = api.requests.length;
  expect(await apply(change(pod, { "metadata.namespace": "shop" }))).toMatchObject({ status: 0 });
  expect(api.requests.slice(before).filter((url) => url.includes("metadata.name%3Dshop"))).toEqual([]);
});

test("reviews that come together share their reads", async () => {
  const [before, path] = [api.requests.length, "/apis/apps/v1/namespaces/shop/deployments?dryRun=All"];
  const replies = await Promise.all(Array.from({ length: 60 }, () => cluster.send("POST", path, privileged("shop"))));
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([403]));
  expect(api.requests.slice(before).filter((url) => url.includes("metadata.name%3Dshop")).length).toBeLessThan(60);
});

test("a Namespace that cannot be read gives no verdict, unless the agent knows it from before", async () => {
  api.hold((url) => url.startsWith("/api/v1/namespaces?"));
  expect((await apply([namespace("unread", "production"), privileged("unread")])).stderr).toContain(
    "failed calling webhook",
  );
  expect(await apply(privileged("shop"))).toMatchObject(DENIED);
});

test("a Namespace that was made during an outage counts in it, and just after it", async () => {
  await guarded.service.crash();
  expect(await apply([namespace("outage", "production"), privileged("outage")])).toMatchObject(DENIED);
  await guarded.startService();
  const before = relay.traffic.length;
  await eventually(async () => {
    expect(await apply(privileged("outage"))).toMatchObject(DENIED);
    return relay.traffic
      .slice(before)
      .some(({ url, body, status }) => url.endsWith("/admit") && body.includes("outage") && status === 200);
  });
});
