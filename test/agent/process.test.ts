import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { freePorts } from "../../scripts/cluster/cluster.ts";
import { issue } from "../support/authority.ts";
import { CLI, folderWith } from "../support/cli.ts";
import { fakeCluster, ROOT, refuse } from "../support/fake-cluster.ts";
import { change, moduleWith, pod, privilegedPod, profileWith, resource, review } from "../support/objects.ts";
import { startService } from "../support/service.ts";

const SERVING = await issue("agent", ROOT, ["127.0.0.1"]);
const overrides = [{ namespaceSelector: { matchLabels: { stage: "legacy" } }, action: "warn" }];
const PROFILE = profileWith({ modules: [{ use: "pod-security-baseline", overrides }] });
const shop = (stage) => change(resource("v1", "Namespace", "shop"), { "metadata.labels": { stage } });

const soon = (check) => vi.waitFor(check, { timeout: 30_000, interval: 100 });

/** The built command, as a Pod would run it. */
async function startAgent(cluster, flags, { files, env = {} } = {}) {
  const cwd = folderWith({ config: cluster.kubeconfig, "tls.crt": SERVING.cert, "tls.key": SERVING.key, ...files });
  const [port, statusPort] = await freePorts(2);
  const common = [
    "--kubeconfig=config",
    "--tls-cert=tls.crt",
    "--tls-key=tls.key",
    `--port=${port}`,
    `--status-port=${statusPort}`,
  ];
  const child = spawn(process.execPath, [CLI, "agent", ...common, ...flags], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [exited, log] = [once(child, "exit"), text(child.stdout)];
  onTestFinished(() => child.kill("SIGKILL") && exited);

  const status = (path) => fetch(`http://127.0.0.1:${statusPort}${path}`);
  async function post(body) {
    const call = request(`https://127.0.0.1:${port}/admit?timeout=10s`, {
      method: "POST",
      ca: ROOT.cert,
      agent: false,
    });
    const [response] = await once(call.end(body), "response");
    return { status: response.statusCode, body: await text(response) };
  }
  return {
    cwd,
    status,
    post,
    ready: () => soon(async () => expect((await status("/readyz")).status).toBe(200)),
    admit: async (object) => JSON.parse((await post(JSON.stringify(review(object)))).body).response,
    stop: async () => child.kill() && { exit: await exited, log: await log },
  };
}

test("with no service it judges by its files, follows the cluster across a lost connection, and logs its denials", async () => {
  const cluster = await fakeCluster([shop("live")]);
  const agent = await startAgent(cluster, ["--policy=profile.json"], { files: { "profile.json": PROFILE } });
  await agent.ready();
  expect(await agent.admit(pod)).toMatchObject({ uid: review(pod).request.uid, allowed: true });
  expect(await agent.admit(privilegedPod)).toMatchObject({
    allowed: false,
    status: { message: expect.stringContaining("is privileged") },
  });
  expect((await agent.post("no review")).status).toBe(400);

  cluster.put(shop("legacy"));
  await soon(async () =>
    expect(await agent.admit(privilegedPod)).toMatchObject({
      allowed: true,
      warnings: [expect.stringContaining("privileged")],
    }),
  );
  cluster.dropConnections();
  cluster.put(shop("live"));
  await soon(async () => expect((await agent.admit(privilegedPod)).allowed).toBe(false));

  writeFileSync(
    join(agent.cwd, "profile.json"),
    JSON.stringify(profileWith({ modules: [{ use: "pod-security-restricted" }] })),
  );
  await soon(async () => expect((await agent.admit(pod)).allowed).toBe(false));
  expect(await (await agent.status("/metrics")).text()).toMatch(
    /^kubeverdict_review_seconds_count\{.*allowed="false".*\} [1-9]/m,
  );
  expect(await agent.stop()).toEqual({
    exit: [0, null],
    log: expect.stringContaining("pod-security-baseline/privileged"),
  });
});

test("it is alive but not ready, and gives no verdict, until the cluster answers", async () => {
  const cluster = await fakeCluster([shop("live")]);
  cluster.intercept = (_url, response) => refuse(response, 503);
  const agent = await startAgent(cluster, ["--policy=profile.json"], { files: { "profile.json": PROFILE } });
  await soon(async () => expect((await agent.status("/healthz")).status).toBe(200));
  expect((await agent.status("/readyz")).status).toBe(503);
  expect((await agent.post(JSON.stringify(review(privilegedPod)))).status).toBe(503);
  cluster.intercept = undefined;
  await agent.ready();
  expect((await agent.admit(privilegedPod)).allowed).toBe(false);
});

test("with a service it sends facts and decisions, and a new agent still judges once the service is gone", async () => {
  const node = resource("v1", "Node", "worker-1");
  const [cluster, { call, url, stop }] = [await fakeCluster([shop("live"), node]), await startService()];
  const rule = {
    name: "node",
    each: "PodSpec",
    when: "has(self.nodeName)",
    require: "facts.nodes.get(self.nodeName).hasValue()",
  };
  await call("PUT", "/v1/modules/own/1.0.0", moduleWith([rule], { facts: { nodes: { kind: "Node" } } }));
  await call("PUT", "/v1/profiles/own", profileWith({ modules: [{ use: "own" }] }));
  await call("PUT", "/v1/clusters/east", { profile: "own" });
  const { token } = (await call("POST", "/v1/tokens", { name: "agent", scope: "agent", cluster: "east" })).body;
  const start = () => startAgent(cluster, [`--server=${url}`, "--cluster=east"], { env: { KUBEVERDICT_TOKEN: token } });
  const on = (nodeName) => change(pod, { "spec.nodeName": nodeName });
  const inCi = async () => (await call("POST", "/v1/evaluate?cluster=east", on("worker-1"))).body.results[0];

  const first = await start();
  await first.ready();
  await soon(async () => expect(await inCi()).toMatchObject({ verdict: "allow", skipped: [] }));
  expect((await first.admit(on("worker-2"))).allowed).toBe(false);
  await soon(async () =>
    expect((await call("GET", "/v1/clusters/east/decisions")).body.decisions).toMatchObject([{ name: "web" }]),
  );
  cluster.remove(node);
  await soon(async () => expect((await inCi()).verdict).toBe("deny"));

  await first.stop();
  await stop();
  cluster.put(node);
  const second = await start();
  await second.ready();
  expect([(await second.admit(on("worker-1"))).allowed, (await second.admit(on("worker-2"))).allowed]).toEqual([
    true,
    false,
  ]);
});

test("a cluster that is deleted and registered anew learns its release from the agent that still runs", async () => {
  const [cluster, { call, url }] = [await fakeCluster([shop("live")]), await startService()];
  const register = async () => {
    await call("PUT", "/v1/clusters/east", {});
    return (await call("POST", "/v1/tokens", { name: "agent", scope: "agent", cluster: "east" })).body.token;
  };
  const knowsRelease = () =>
    soon(async () => expect((await call("GET", "/v1/clusters")).body.clusters).toMatchObject([{ kubernetes: "1.34" }]));
  const flags = [`--server=${url}`, "--cluster=east", "--token-file=token"];
  const agent = await startAgent(cluster, flags, { files: { token: await register() } });
  await knowsRelease();
  await call("DELETE", "/v1/clusters/east");
  await soon(async () =>
    expect(await (await agent.status("/metrics")).text()).toContain('task_failing{task="Reading the profile"} 1'),
  );
  writeFileSync(join(agent.cwd, "token"), await register());
  await knowsRelease();
});
