import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "node:tls";
import { expect, test } from "vitest";
import { selfSigned } from "../../src/agent/certificate.ts";
import { run, runAsync } from "../support/cli.ts";
import { eventually, kubectl } from "../support/cluster.ts";
import { guardedCluster } from "../support/guarded-cluster.ts";
import { change, definitionOf, deployment, moduleWith, pod, privilegedPod, resource } from "../support/objects.ts";
import { hang } from "../support/relay.ts";
import { client } from "../support/service.ts";

const PODS = "/api/v1/namespaces/default/pods";
const DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";
const MARKER = "marker-7c1e9a";
const named = (object, name) => change(object, { "metadata.name": name });
const violating = (name) =>
  change(named(deployment, name), {
    "spec.selector.matchLabels.app": name,
    "spec.template.metadata.labels.app": name,
    "spec.template.spec": privilegedPod.spec,
  });
const maintenance = (nodeName) =>
  resource("nodemaintenance.medik8s.io/v1beta1", "NodeMaintenance", nodeName, { spec: { nodeName } });

const secretRules = [
  { name: "long", each: "Secret.data[]", require: "self.size() > 8", message: "${self}" },
  { name: "keys", each: "Secret", require: "!has(self.data.forbidden)" },
];
const overrides = [{ namespaceSelector: { matchLabels: { stage: "legacy" } }, action: "warn" }];
const exceptions = [
  {
    rule: "pod-security-baseline",
    match: { kind: "Deployment", name: "exempted" },
    reason: "A driver.",
    expires: "2999-01-01",
  },
];
const finalized = change(named(privilegedPod, "finalized"), { "metadata.finalizers": ["example.com/hold"] });

const guarded = await guardedCluster({
  modules: [moduleWith(secretRules, { facts: { secrets: { kind: "Secret" } } })],
  profile: {
    modules: [{ use: "pod-security-baseline", overrides }, { use: "node-maintenance" }, { use: "own" }],
    exceptions,
  },
  existing: [violating("older"), named(privilegedPod, "drained"), finalized, pod],
  probe: named(privilegedPod, "probe"),
});
const { cluster, relay, installed, call, apply, env } = guarded;
await call("PUT", "/v1/clusters/west", { profile: "own" });

const create = (path, object) => cluster.send("POST", path, object);
const tryOut = (object) => create(`${PODS}?dryRun=All`, object);
const decisions = async (query) => (await call("GET", `/v1/clusters/east/decisions?${query}`)).body.decisions;

test("a NodeMaintenance for a missing node is refused, and accepted a second after the Node is created", async () => {
  await apply(definitionOf("nodemaintenance.medik8s.io", "NodeMaintenance", "Cluster", "v1beta1"));
  const path = "/apis/nodemaintenance.medik8s.io/v1beta1/nodemaintenances";
  await eventually(async () => (await cluster.send("GET", path)).status === 200);
  expect((await create(path, maintenance("worker-1"))).body.message).toContain('There is no Node "worker-1"');
  await create("/api/v1/nodes", resource("v1", "Node", "worker-1"));
  await sleep(1000);
  expect((await create(path, maintenance("worker-1"))).status).toBe(201);
  // The kind was not served when the agent started.
  await eventually(async () =>
    /already in maintenance/.test(
      (await create(`${path}?dryRun=All`, named(maintenance("worker-1"), "again"))).body.message,
    ),
  );
});

test("an object that is created a second after its Namespace is judged with its labels", async () => {
  await create("/api/v1/namespaces", {
    ...resource("v1", "Namespace", "old"),
    metadata: { name: "old", labels: { stage: "legacy" } },
  });
  await sleep(1000);
  expect(await create("/api/v1/namespaces/old/pods", privilegedPod)).toMatchObject({
    status: 201,
    headers: { warning: expect.stringContaining("privileged") },
  });
});

test("CI gets the cluster's release, CRDs and facts", async () => {
  const { body } = await call(
    "POST",
    "/v1/evaluate?cluster=east&modules=kubernetes,node-maintenance",
    maintenance("worker-2"),
  );
  expect(body).toMatchObject({
    kubernetes: "1.34",
    results: [{ findings: [{ rule: "node-maintenance/node-exists" }], skipped: [] }],
  });
});

test("debugging with privileges is refused, while eviction, scaling and dropping a finalizer work", async () => {
  expect((await kubectl(cluster, ["debug", "pod/web", "--image=busybox", "--profile=sysadmin"])).stderr).toContain(
    "is privileged",
  );
  expect((await create(`${PODS}/drained/eviction`, resource("policy/v1", "Eviction", "drained"))).status).toBe(201);
  const merge = { "content-type": "application/merge-patch+json" };
  expect((await cluster.send("PATCH", `${DEPLOYMENTS}/older/scale`, { spec: { replicas: 2 } }, merge)).status).toBe(
    200,
  );
  await cluster.send("DELETE", `${PODS}/finalized`);
  expect((await cluster.send("PATCH", `${PODS}/finalized`, { metadata: { finalizers: null } }, merge)).status).toBe(
    200,
  );
});

test("an exempted Deployment and an older one get their Pods back, and a forged owner helps nobody", async () => {
  expect((await create(DEPLOYMENTS, violating("exempted"))).status).toBe(201);
  expect((await create(DEPLOYMENTS, violating("new"))).status).toBe(403);
  cluster.runControllers(["deployment", "replicaset"]);
  const podsOf = async (name) => (await cluster.send("GET", `${PODS}?labelSelector=app%3D${name}`)).body.items;
  for (const name of ["exempted", "older"]) {
    await eventually(async () => (await podsOf(name)).length > 0);
    const before = (await podsOf(name)).map(({ metadata }) => metadata.uid);
    await cluster.send("DELETE", `${PODS}?labelSelector=app%3D${name}`);
    await eventually(async () => (await podsOf(name)).some(({ metadata }) => !before.includes(metadata.uid)));
  }
  const [{ metadata }] = await podsOf("exempted");
  expect(
    (
      await create(
        PODS,
        change(named(privilegedPod, "forged"), { "metadata.ownerReferences": metadata.ownerReferences }),
      )
    ).status,
  ).toBe(403);
});

test("a Secret's value is in no request, no log and no stored file", async () => {
  const secret = resource("v1", "Secret", "login", { stringData: { password: MARKER } });
  expect(await apply(secret)).toMatchObject({ status: 0, stderr: expect.stringContaining("[own/long] Not checked") });
  expect((await apply(change(secret, { "stringData.forbidden": MARKER }))).stderr).toContain("[own/keys]");
  await eventually(
    async () => (await decisions("kind=Secret")).length > 0 && (await call("GET", "/v1/export")).body.includes("login"),
  );
  const files = readdirSync(join(cluster.folder, "service"), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const everything = [
    ...relay.traffic.map(({ body }) => body),
    guarded.agent.log(),
    ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")),
  ].join();
  for (const text of [MARKER, btoa(MARKER), 'managedFields":[', installed.token])
    expect(everything.includes(text), text).toBe(false);
});

test("one cluster's token reads and writes nothing of another's", async () => {
  const asAgent = client(env.KUBEVERDICT_URL, installed.token);
  for (const route of [
    "GET profile",
    "GET facts",
    "PUT facts",
    "PATCH facts",
    "GET decisions",
    "POST decisions",
    "POST admit",
    "PUT release",
  ]) {
    const [method, path] = route.split(" ");
    expect((await asAgent(method, `/v1/clusters/west/${path}`)).status).toBe(403);
  }
  expect((await asAgent("POST", "/v1/evaluate?cluster=west", pod)).status).toBe(403);
  expect((await call("GET", "/v1/clusters/west/facts")).body.kinds).toEqual([]);
});

test.each([
  ["killed", () => guarded.service.crash(), guarded.startService],
  [
    "hanging",
    () => {
      relay.intercept = hang;
    },
    () => {
      relay.intercept = undefined;
    },
  ],
])(
  "with the service %s, the agent judges, a fresh one too, and the decisions arrive later",
  async (state, fail, recover) => {
    const judges = async (name) => {
      expect((await tryOut(named(pod, "good"))).status).toBe(201);
      expect((await tryOut(named(privilegedPod, name))).body.message).toContain("is privileged");
    };
    await fail();
    await judges("lost-with-its-agent");
    await guarded.agent.stop("SIGKILL");
    await guarded.startAgent();
    await judges(state);
    expect(
      (await create("/apis/nodemaintenance.medik8s.io/v1beta1/nodemaintenances", maintenance("worker-9"))).status,
    ).toBe(403);
    await recover();
    await eventually(async () => (await decisions(`name=${state}`)).length > 0);
    expect(await decisions(`name=${state}`)).toMatchObject([{ verdict: "deny", judgedBy: "agent", profile: "own@1" }]);
  },
);

test("audit judges what runs and writes PolicyReports, and preview says what a profile would break", async () => {
  for (const [kind, scope] of [
    ["PolicyReport", "Namespaced"],
    ["ClusterPolicyReport", "Cluster"],
  ])
    await apply(definitionOf("wgpolicyk8s.io", kind, scope, "v1alpha2"));
  await eventually(
    async () => (await cluster.send("GET", "/apis/wgpolicyk8s.io/v1alpha2/clusterpolicyreports")).status === 200,
  );
  const { status, stdout } = await runAsync(["audit", "--cluster=east", "--format=json", "--write-reports"], { env });
  const found = JSON.parse(stdout)
    .results.filter(({ findings }) => findings.length > 0)
    .map(({ verdict, kind, namespace, name }) => `${verdict} ${kind} ${namespace}/${name}`);
  expect([status, found.sort()]).toEqual([1, ["deny Deployment default/older", "warn Pod old/web"]]);
  const report = await cluster.send(
    "GET",
    "/apis/wgpolicyk8s.io/v1alpha2/namespaces/default/policyreports/kubeverdict",
  );
  expect(report.body.summary).toMatchObject({ fail: 1, skip: 1 });
  const preview = await runAsync(
    ["preview", "--live", "--cluster=east", "--modules=pod-security-restricted", "--namespace=default"],
    { env },
  );
  expect(preview.stdout).toContain("newly denied: Pod default/web");
});

test("a snapshot lets check judge as the cluster would, and holds no Secret's value", async () => {
  const cwd = mkdtempSync(join(cluster.folder, "snapshot-"));
  writeFileSync(join(cwd, "app.json"), JSON.stringify(maintenance("worker-2")));
  await runAsync(["snapshot", "saved", "--modules=node-maintenance,references", `--kubeconfig=${cluster.kubeconfig}`], {
    cwd,
  });
  expect(JSON.parse(run(["check", ".", "--snapshot=saved", "--format=json"], { cwd }).stdout)).toMatchObject({
    kubernetes: "1.34",
    results: [{ findings: [{ rule: "node-maintenance/node-exists" }], skipped: [] }],
  });
  const slip = JSON.stringify({ apiVersion: "networking.k8s.oi/v1", kind: "Ingress", metadata: { name: "web" } });
  const { status, stdout } = run(["check", "-", "--snapshot=saved"], { cwd, input: slip });
  expect([status, stdout]).toEqual([1, expect.stringContaining('Did you mean "networking.k8s.io"?')]);
  const secrets = readFileSync(join(cwd, "saved/facts/core_Secret.json"), "utf8");
  expect(["password", MARKER, btoa(MARKER)].map((text) => secrets.includes(text))).toEqual([true, false, false]);
});

test("the agent has metrics, takes up a new certificate, and ends cleanly", async () => {
  expect(await (await fetch(`${guarded.agent.statusUrl}/metrics`)).text()).toMatch(
    /kubeverdict_facts\{kind="core\/Node",namespace=""\} 1.*kubeverdict_review_seconds_count/s,
  );
  const { certificate, key } = await selfSigned(["127.0.0.1"]);
  for (const [name, text] of [
    ["tls.crt", certificate],
    ["tls.key", key],
  ])
    writeFileSync(join(guarded.agent.folder, "tls", name), text);
  const isServed = () =>
    new Promise((resolve) => {
      const socket = connect({ host: "127.0.0.1", port: installed.port, ca: certificate }, () =>
        resolve(Boolean(socket.end())),
      );
      socket.on("error", () => resolve(false));
    });
  await eventually(isServed);
  expect(await guarded.agent.stop()).toEqual([0, null]);
});
