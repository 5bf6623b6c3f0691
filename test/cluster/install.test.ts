import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { loadAll } from "js-yaml";
import { expect, test } from "vitest";
import { certificatesIn, selfSigned } from "../../src/agent/certificate.ts";
import { digestOf } from "../../src/policy/digest.ts";
import { installAgent } from "../support/agent.ts";
import { folderWith, runAsync } from "../support/cli.ts";
import { kubectl } from "../support/cluster.ts";
import { guardedCluster } from "../support/guarded-cluster.ts";
import { change, deployment, moduleWith, pod, privilegedPod, profileWith } from "../support/objects.ts";
import { expectFaults, expectHealthy, soon } from "../support/operations.ts";
import { hang } from "../support/relay.ts";

const MERGE = { "content-type": "application/merge-patch+json" };
const DEPLOYMENT = "/apis/apps/v1/namespaces/kubeverdict/deployments/kubeverdict";

const guarded = await guardedCluster({
  profile: { modules: [{ use: "pod-security-baseline" }] },
  probe: privilegedPod,
});
const { cluster, env, call, relay } = guarded;

const printed = (kind, name) =>
  guarded.installed.objects.find((each) => each.kind === kind && each.metadata.name === name);
const served = () => atob(printed("Secret", "kubeverdict-tls").data["tls.crt"]);
const trusted = () =>
  certificatesIn(atob(printed("ValidatingWebhookConfiguration", "kubeverdict").webhooks[0].clientConfig.caBundle));
const liveTokens = async () => (await call("GET", "/v1/tokens")).body.tokens.filter(({ revokedAt }) => !revokedAt);
const tryPod = async (object) =>
  (await cluster.send("POST", "/api/v1/namespaces/default/pods?dryRun=All", object)).status;

/** The API server takes up a new configuration within this second. At no time is the webhook open or locked. */
async function expectGuardedThroughout() {
  for (let round = 0; round < 10; round++, await sleep(100))
    expect([await tryPod(pod), await tryPod(privilegedPod)]).toEqual([201, 403]);
}

/** With no kubelet, no rollout ends by itself. */
async function reportRollout(updatedReplicas) {
  const { generation } = (await cluster.send("GET", DEPLOYMENT)).body.metadata;
  const status = { observedGeneration: generation, replicas: 2, updatedReplicas };
  expect((await cluster.send("PATCH", `${DEPLOYMENT}/status`, { status }, MERGE)).status).toBe(200);
}

async function replaceAgent() {
  await guarded.agent.stop();
  await guarded.startAgent();
}

test("running install again prints the same, and makes no token", async () => {
  const first = guarded.installed.objects;
  await guarded.install();
  expect(guarded.installed.objects).toEqual(first);
  expect(await liveTokens()).toHaveLength(1);
  await expectGuardedThroughout();
});

test("replicas and memory can be set, and a flag that is left out is pointed out", async () => {
  await guarded.install("--replicas=3", "--memory=1Gi");
  expect((await cluster.send("GET", DEPLOYMENT)).body.spec).toMatchObject({
    replicas: 3,
    template: { spec: { containers: [{ resources: { requests: { memory: "1Gi" }, limits: { memory: "1Gi" } } }] } },
  });
  await guarded.install();
  expect(guarded.installed.notes).toContain(
    "This changes --replicas from 3 to 2.\nThis changes --memory from 1Gi to 512Mi.",
  );
});

test("a certificate is renewed with no gap, and the old one is trusted until the Pods have rolled", async () => {
  const old = served();
  await reportRollout(2);
  await guarded.install("--renew-certificate");
  const renewed = served();
  expect(renewed).not.toBe(old);
  expect(guarded.installed.objects[0].kind).toBe("ValidatingWebhookConfiguration");
  await expectGuardedThroughout();

  await reportRollout(1);
  await guarded.install();
  expect(trusted()).toEqual(certificatesIn(renewed + old));
  await replaceAgent();
  await expectGuardedThroughout();

  await reportRollout(2);
  await guarded.install();
  expect(trusted()).toEqual(certificatesIn(renewed));
  await expectGuardedThroughout();
});

test("a cluster that is named and cannot be read stops install before it makes a token", async () => {
  const { status, stdout, stderr } = await runAsync(
    ["install", "--cluster=east", `--kubeconfig=${guarded.agent.folder}/kubeconfig`],
    { env },
  );
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining("forbidden")]);
  expect(await liveTokens()).toHaveLength(1);
});

test("the key of the cluster that happens to be the current context is not printed for another", async () => {
  await call("PUT", "/v1/clusters/west", { profile: "own" });
  const { status, stdout, stderr } = await runAsync(["install", "--cluster=west"], { env });
  expect([status, stderr]).toEqual([0, expect.stringContaining("The current context is the cluster east.")]);
  expect(stdout).not.toContain(printed("Secret", "kubeverdict-tls").data["tls.key"]);
});

test("an installation of 9476066 keeps its certificate and its token, and its copy of the profile opens", async () => {
  await guarded.agent.stop();
  const { objects, token, port } = guarded.installed;
  const items = objects.filter(({ kind }) => kind !== "Namespace");
  await kubectl(cluster, ["delete", "--filename=-"], { apiVersion: "v1", kind: "List", items });
  const { certificate, key } = await selfSigned(["kubeverdict.kubeverdict.svc", "127.0.0.1"]);
  const values = {
    CERTIFICATE: btoa(certificate),
    KEY: btoa(key),
    TOKEN: btoa(token),
    DIGEST: digestOf(certificate),
    WEBHOOK: `https://127.0.0.1:${port}/admit`,
    SERVER: relay.url,
  };
  const released = (name) => readFileSync(join(import.meta.dirname, "released", name), "utf8");
  const earlier = loadAll(released("installation.yaml").replace(/\$([A-Z]+)/g, (_, name) => values[name]));
  expect(await guarded.apply(earlier)).toMatchObject({ status: 0 });
  const binaryData = { "profile.json.gz": gzipSync(released("profile.txt")).toString("base64") };
  await cluster.send("PATCH", "/api/v1/namespaces/kubeverdict/configmaps/kubeverdict-profile", { binaryData }, MERGE);

  await guarded.install();
  expect([served(), trusted(), guarded.installed.token]).toEqual([certificate, certificatesIn(certificate), token]);
  relay.intercept = hang;
  await guarded.startAgent();
  await soon(async () =>
    expect((await guarded.apply(change(deployment, { "spec.replicas": 4 }), "--dry-run=server")).stderr).toContain(
      "[own/replicas]",
    ),
  );
  relay.intercept = undefined;
  await expectHealthy(env);
});

test("with no service, policies of more than 256 KiB are applied, hold, and pass status", async () => {
  const images = Array.from({ length: 8000 }, (_, index) => `registry.example.com/team/application-${index}:1.0`);
  const rule = { name: "listed", each: "Container", fields: { image: { enum: images } } };
  const folder = folderWith({
    "module.json": moduleWith([rule]),
    "profile.json": profileWith({ modules: [{ use: "own" }] }),
  });
  expect(readFileSync(join(folder, "module.json")).length).toBeGreaterThan(256 * 1024);
  const flags = [`--profile=${folder}/profile.json`, `--policy=${folder}/module.json`];
  const alone = { KUBECONFIG: cluster.kubeconfig };
  guarded.installed = await installAgent(cluster, flags, alone, guarded.installed);
  await replaceAgent();
  expect([await tryPod(pod), await tryPod(change(pod, { "spec.containers[0].image": images[7999] }))]).toEqual([
    403, 201,
  ]);
  await expectHealthy(alone);

  const withNoise = (bytes) => {
    writeFileSync(join(folder, "noise.yaml"), `# ${randomBytes(bytes).toString("base64")}\n`);
    return runAsync(["install", "--offline", ...flags, `--policy=${folder}/noise.yaml`]);
  };
  const large = await withNoise(400_000);
  expect(large.stderr).toContain("need kubectl apply --server-side");
  const policy = loadAll(large.stdout).find(({ metadata }) => metadata.name === "kubeverdict-policy");
  expect(await guarded.apply(policy, "--server-side")).toMatchObject({ status: 0 });
  expect(await withNoise(1_100_000)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("1 MiB") });
});

test("the commands of the runbook remove everything", async () => {
  await guarded.agent.stop();
  const commands = /## Uninstall\n.*?```sh\n(.*?)```/s.exec(readFileSync("docs/cluster.md", "utf8"))[1];
  cluster.runControllers(["namespace"]);
  for (const [, args] of commands.matchAll(/^kubectl (.*)/gm))
    expect((await kubectl(cluster, args.split(" "))).status).toBe(0);
  const kinds = new Set(guarded.installed.objects.map(({ kind }) => kind));
  const left = await kubectl(cluster, [
    "get",
    [...kinds].join(),
    "-A",
    "-l",
    "app.kubernetes.io/name=kubeverdict",
    "-o",
    "name",
  ]);
  expect(left).toMatchObject({ status: 0, stdout: "" });
  expect(await tryPod(privilegedPod)).toBe(201);
  await expectFaults(env, /^agent: .*no Deployment/);
});
