import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { runAsync } from "../support/cli.ts";
import { kubectl } from "../support/cluster.ts";
import { guardedCluster } from "../support/guarded-cluster.ts";
import { change, moduleWith, privilegedPod, resource } from "../support/objects.ts";
import { expectFaults, metricsOf, soon } from "../support/operations.ts";

const SWITCH = "/api/v1/namespaces/kubeverdict/configmaps/kubeverdict-break-glass";
const MERGE = { "content-type": "application/merge-patch+json" };
const RBAC = "rbac.authorization.k8s.io";

const guarded = await guardedCluster({
  modules: [
    moduleWith([
      { name: "no-config", each: "ConfigMap", require: "false" },
      { name: "unlabelled", each: "Namespace", require: "!('tier' in self.metadata.labels)" },
    ]),
  ],
  profile: { modules: [{ use: "pod-security-baseline" }, { use: "own" }] },
  existing: ["shop", "bank"].map((name) => resource("v1", "Namespace", name)),
  probe: privilegedPod,
});
const { cluster } = guarded;

const breakGlass = (args, KUBECONFIG = cluster.kubeconfig) =>
  runAsync(["break-glass", ...args], { env: { KUBECONFIG } });
const tryPod = (namespace) => cluster.send("POST", `/api/v1/namespaces/${namespace}/pods?dryRun=All`, privilegedPod);
const tryLabel = (name) =>
  cluster.send("PATCH", `/api/v1/namespaces/${name}?dryRun=All`, { metadata: { labels: { tier: "low" } } }, MERGE);
const expectStatus = (attempt, status) => soon(async () => expect((await attempt()).status).toBe(status));

/** The kubeconfig of a new ServiceAccount in `shop`, which has a Role in a namespace. */
async function accountWith(name, namespace, role) {
  await guarded.apply([
    change(resource("v1", "ServiceAccount", name), { "metadata.namespace": "shop" }),
    change(resource(`${RBAC}/v1`, "RoleBinding", name), {
      "metadata.namespace": namespace,
      roleRef: { apiGroup: RBAC, kind: "Role", name: role },
      subjects: [{ kind: "ServiceAccount", name, namespace: "shop" }],
    }),
  ]);
  const config = JSON.parse(readFileSync(cluster.kubeconfig, "utf8"));
  config.users[0].user.token = (await kubectl(cluster, ["create", "token", name, "--namespace=shop"])).stdout.trim();
  writeFileSync(join(cluster.folder, name), JSON.stringify(config));
  return join(cluster.folder, name);
}

afterEach(async () => {
  await cluster.send("PATCH", SWITCH, { data: null }, MERGE);
  await expectStatus(() => tryPod("shop"), 403);
});

test("with the service down, on-call turns one namespace's denials into warnings, and all of it is logged", async () => {
  const onCall = await accountWith("on-call", "kubeverdict", "kubeverdict-on-call");
  await guarded.service.crash();
  expect(await breakGlass(["on", "shop", "--for=10m", "--reason=Checkout is down."], onCall)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Denials only warn in shop until \S+Z: Checkout is down.\n$/),
  });
  await expectStatus(() => tryPod("shop"), 201);
  expect((await tryPod("shop")).headers.warning).toMatch(/Break-glass until.*is privileged/);
  expect([(await tryPod("bank")).status, (await tryLabel("shop")).status]).toEqual([403, 403]);
  await expectFaults({ ...guarded.env, KUBECONFIG: onCall }, /^break-glass: .* in shop/, /^service: Cannot reach/);
  const metrics = await metricsOf(guarded.agent);
  expect(metrics.break_glass_requests_total).toBe(2);
  expect(metrics['break_glass_expiry_timestamp_seconds{scope="shop"}']).toBeGreaterThan(Date.now() / 1000);
  expect(guarded.agent.log()).toMatch(/Break-glass is on.*Checkout is down/);
  expect(guarded.agent.log()).toMatch(/let a request through.*"user":"admin".*Pod shop\/web.*pod-security-baseline/);

  await guarded.startService();
  await soon(async () => {
    const { decisions } = (await guarded.call("GET", "/v1/clusters/east/decisions?namespace=shop&verdict=warn")).body;
    expect(decisions.map(({ findings }) => findings[0].message.slice(0, 12))).toEqual(["(Break-glass", "(Break-glass"]);
  });
  expect((await breakGlass(["off", "shop"], onCall)).stdout).toBe("Denials hold everywhere.\n");
  await expectStatus(() => tryPod("shop"), 403);
});

test("the switch for all holds for every object, and outlasts a new installation and a new agent", async () => {
  await breakGlass(["on", "--all", "--for=10m", "--reason=A bad rule."]);
  await guarded.install();
  await guarded.agent.stop();
  await guarded.startAgent();
  expect([(await tryPod("bank")).status, (await tryLabel("shop")).status]).toEqual([201, 200]);
});

test("a switch that is written with kubectl expires by itself", async () => {
  const until = new Date(Date.now() + 6000).toISOString();
  await cluster.send("PATCH", SWITCH, { data: { shop: ` ${until}\n` } }, MERGE);
  await expectStatus(() => tryPod("shop"), 201);
  await expectStatus(() => tryPod("shop"), 403);
  expect(Date.now()).toBeGreaterThan(Date.parse(until) - 1000);
  await soon(() => expect(guarded.agent.log()).toMatch(/"Break-glass has ended.","scope":"shop"}\n$/));
});

test("an entry with no end in sight is ignored and reported, and the others hold", async () => {
  const data = {
    shop: "2999-01-01T00:00:00Z for good",
    default: "true",
    bank: new Date(Date.now() + 600_000).toISOString(),
  };
  await cluster.send("PATCH", SWITCH, { data }, MERGE);
  await expectStatus(() => tryPod("bank"), 201);
  expect([(await tryPod("shop")).status, (await tryPod("default")).status]).toEqual([403, 403]);
  await expectFaults(guarded.env, /^break-glass: .*"shop".*more than 24 hours/, /^break-glass: .*"default".*a time/);
  expect((await breakGlass(["on", "shop", "--for=25h", "--reason=Long."])).status).toBe(2);
  expect((await breakGlass(["on", "--for=1h", "--reason=Where?"])).stderr).toContain("Name one namespace");
});

test("a namespace that is misspelt is pointed out", async () => {
  const notesFor = async (name) => (await breakGlass(["on", name, "--for=1m", "--reason=In haste."])).stderr;
  expect([await notesFor("shpo"), await notesFor("shop")]).toEqual([
    "warning: The cluster has no namespace shpo.\n",
    "",
  ]);
});

test("neither the owner of a namespace nor the agent can throw the switch", async () => {
  const rules = [{ apiGroups: ["*"], resources: ["*"], verbs: ["*"] }];
  await guarded.apply(change(resource(`${RBAC}/v1`, "Role", "owner", { rules }), { "metadata.namespace": "shop" }));
  for (const config of [await accountWith("tenant", "shop", "owner"), join(guarded.agent.folder, "kubeconfig")]) {
    const { status, stderr } = await breakGlass(["on", "shop", "--for=1h", "--reason=Mine."], config);
    expect([status, stderr]).toEqual([2, expect.stringContaining("forbidden")]);
  }
});

test("the webhook cannot block the switch, even with no agent to answer", async () => {
  await guarded.agent.stop();
  expect((await tryPod("shop")).status).toBe(500);
  expect((await breakGlass(["on", "shop", "--for=1h", "--reason=No agent."])).status).toBe(0);
  await guarded.startAgent();
  expect((await tryPod("shop")).status).toBe(201);
});

test("the switch for all unlocks a cluster whose agent has no profile and no service", async () => {
  await guarded.agent.stop();
  await guarded.service.crash();
  await cluster.send(
    "PATCH",
    "/api/v1/namespaces/kubeverdict/configmaps/kubeverdict-profile",
    { binaryData: null },
    MERGE,
  );
  await breakGlass(["on", "--all", "--for=1h", "--reason=Nothing to judge by."]);
  await guarded.startAgent();
  expect(await tryPod("shop")).toMatchObject({
    status: 201,
    headers: { warning: expect.stringContaining("could not be judged") },
  });
  await guarded.startService();
});
