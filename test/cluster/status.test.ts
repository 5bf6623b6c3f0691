import "reflect-metadata";
import { KeyObject, webcrypto } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as x509 from "@peculiar/x509";
import { expect, test } from "vitest";
import { folderWith, runAsync } from "../support/cli.ts";
import { kubectl } from "../support/cluster.ts";
import { guardedCluster } from "../support/guarded-cluster.ts";
import { moduleWith, privilegedPod, profileWith, resource } from "../support/objects.ts";
import { expectFaults, expectHealthy, metricsOf, soon, statusOf } from "../support/operations.ts";

const guarded = await guardedCluster({
  modules: [
    moduleWith([{ name: "no-services", each: "Service", require: "false" }], { facts: { nodes: { kind: "Node" } } }),
  ],
  profile: { modules: [{ use: "pod-security-baseline" }] },
  probe: privilegedPod,
});
const { cluster, env, call, relay } = guarded;

const expectMetrics = (wanted) => soon(async () => expect(await metricsOf(guarded.agent)).toMatchObject(wanted));
const patchWebhook = (...changes) =>
  kubectl(cluster, [
    "patch",
    "validatingwebhookconfiguration/kubeverdict",
    "--type=json",
    `-p=${JSON.stringify(changes)}`,
  ]);

async function expiredCertificate() {
  const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  const keys = await webcrypto.subtle.generateKey(algorithm, true, ["sign", "verify"]);
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: "CN=kubeverdict",
    keys,
    signingAlgorithm: algorithm,
    notBefore: new Date("2020-01-01"),
    notAfter: new Date("2021-01-01"),
    extensions: [new x509.SubjectAlternativeNameExtension([{ type: "ip", value: "127.0.0.1" }])],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" });
  return { "tls.crt": certificate.toString("pem"), "tls.key": key };
}

test("a cluster that is guarded passes every check, and the canary leaves no trace", async () => {
  await expectHealthy(env);
  const { stdout } = await runAsync(["status"], { env });
  expect(stdout.trim().split("\n")).toEqual([
    expect.stringMatching(/^ok +agent \S+ +Version \S+ judges by own@1. Last contact \d+ s ago, as agent of east/),
    ...["webhook", "facts", "certificate", "canary", "break-glass"].map((check) =>
      expect.stringMatching(`^ok +${check} `),
    ),
  ]);
  const canary = await cluster.send("GET", "/api/v1/namespaces/kubeverdict/configmaps/kubeverdict-canary");
  expect(canary.body.metadata.labels).toEqual({ "app.kubernetes.io/name": "kubeverdict" });
  expect((await call("GET", "/v1/clusters/east/decisions?kind=ConfigMap")).body.decisions).toEqual([]);
  const now = expect.closeTo(Date.now() / 1000, -2.3);
  await expectMetrics({
    canary_timestamp_seconds: now,
    last_contact_timestamp_seconds: now,
    profile_current: 1,
    webhook_missing_resources: 0,
    'facts_fresh_in_service{kind="core/Namespace",namespace=""}': 1,
  });
});

test("every metric that an alert reads exists", async () => {
  const served = [
    await (await fetch(`${guarded.agent.statusUrl}/metrics`)).text(),
    (await call("GET", "/metrics")).body,
  ].join();
  const names = ["agent", "service"].flatMap((file) =>
    readFileSync(`examples/alerts/${file}.yaml`, "utf8").match(/kubeverdict_\w+/g),
  );
  expect(names.filter((name) => !served.includes(`# TYPE ${name} `))).toEqual([]);
});

test("when a profile gains kinds and facts, everyone is told until install has run again", async () => {
  const wider = profileWith({ modules: [{ use: "pod-security-baseline" }, { use: "own" }] });
  const apply = () => runAsync(["profile", "apply", "wider.json"], { env, cwd: folderWith({ "wider.json": wider }) });
  expect((await apply()).stdout).toContain(
    "warning: The profile of east now has rules for services, and reads core/Node.",
  );
  await expectFaults(env, /^webhook: .*rules for services,/, /^facts: .*core\/Node/, /^agent: Watching facts/);
  await expectMetrics({ webhook_missing_resources: 1, 'facts_fresh{kind="core/Node",namespace=""}': 0 });
  await soon(() => expect(guarded.agent.log()).toMatch(/"warn".*rules for services,.*Run install again/));

  await guarded.install();
  await expectHealthy(env);
  const service = resource("v1", "Service", "web", { spec: { ports: [{ port: 80 }] } });
  expect((await guarded.apply(service)).stderr).toContain("[own/no-services]");
  expect((await apply()).stdout).not.toContain("warning");
});

test("an agent that is behind the service is a fault", async () => {
  const { revision } = (await call("GET", "/v1/profiles/own")).body;
  await expectMetrics({ 'profile_revision{profile="own"}': revision });
  relay.intercept = ({ url }) => url.endsWith("/profile") && new Response(null, { status: 304 });
  await guarded.setProfile({ modules: [{ use: "pod-security-baseline" }] });
  await expectFaults(env, `^agent: .*judges by own@${revision}.*The service has own@${revision + 1}`);
  await expectMetrics({ profile_current: 0 });
  relay.intercept = undefined;
});

test("a stale copy of the facts is a fault, though the agent's own is fresh", async () => {
  relay.intercept = ({ url }) => url.includes("/facts") && Response.json({});
  await soon(async () => {
    await call("PATCH", "/v1/clusters/east/facts?kinds=Namespace&ttl=0", "");
    expect((await statusOf(env)).faults).toContainEqual(expect.stringMatching(/^facts: .*no fresh core\/Namespace/));
  });
  await expectMetrics({
    'facts_fresh{kind="core/Namespace",namespace=""}': 1,
    'facts_fresh_in_service{kind="core/Namespace",namespace=""}': 0,
  });
  relay.intercept = undefined;
});

test("a revoked token is a fault, which install mends", async () => {
  const [{ id }] = (await call("GET", "/v1/tokens")).body.tokens;
  await call("DELETE", `/v1/tokens/${id}`);
  await expectFaults(env, /^agent: Reporting to the service: .*401/);
  await expectMetrics({ 'task_failing{task="Reading the profile"}': 1 });
  await guarded.install();
  await guarded.agent.stop();
  await guarded.startAgent();
  await expectHealthy(env);
});

test("a webhook that has lost rules, or goes another way than the canary, is a fault", async () => {
  await patchWebhook({ op: "replace", path: "/webhooks/0/rules/0/operations", value: ["CREATE"] });
  await expectFaults(env, /^webhook: .*UPDATE of pods/);
  await patchWebhook({
    op: "replace",
    path: "/webhooks/0/clientConfig/url",
    value: `https://127.0.0.1:${guarded.installed.port}/other`,
  });
  await expectFaults(env, /^agent: Reading the webhook: .*no canary/);
  await kubectl(cluster, ["delete", "validatingwebhookconfiguration/kubeverdict"]);
  await expectFaults(env, /^canary: No agent answered/);
});

test("an expired certificate is a fault, with the API server's own word for it", async () => {
  const files = await expiredCertificate();
  const folder = join(guarded.agent.folder, "tls");
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  await expectMetrics({ certificate_expiry_timestamp_seconds: Date.parse("2021-01-01") / 1000 });
  await guarded.install(`--tls-cert=${folder}/tls.crt`, `--tls-key=${folder}/tls.key`);
  await expectFaults(env, /^certificate: It expired at 2021/, /^canary: .*certificate has expired/);
});
