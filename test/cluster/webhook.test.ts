import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Cluster } from "../../scripts/cluster/cluster.ts";
import { serve } from "../support/cli.ts";
import { eventually, kubectl } from "../support/cluster.ts";
import { change, deployment, pod, privilegedPod, profileWith, resource } from "../support/objects.ts";

const PODS = "/api/v1/namespaces/default/pods";
const named = (object, name) => change(object, { "metadata.name": name });
const violating = change(deployment, { "spec.template.spec.containers[0].securityContext.privileged": true });

let cluster: Cluster;
let service: Awaited<ReturnType<typeof serve>>;
const apply = (object, ...flags) => kubectl(cluster, ["apply", "--filename=-", ...flags], object);

beforeAll(async () => {
  cluster = await Cluster.start();
  for (const object of [
    named(violating, "older"),
    named(privilegedPod, "older"),
    named(privilegedPod, "drained"),
    pod,
  ]) {
    expect(apply(object).stderr).toBe("");
  }
  const profile = join(cluster.folder, "profile.json");
  writeFileSync(profile, JSON.stringify(profileWith({ modules: [{ use: "pod-security-baseline" }] })));
  service = await serve([
    `--policy=${profile}`,
    `--tls-cert=${cluster.certificate}`,
    `--tls-key=${cluster.certificateKey}`,
  ]);
  const webhook = {
    name: "admit.kubeverdict.example",
    clientConfig: { url: `${service.url}/v1/admit`, caBundle: readFileSync(cluster.certificate, "base64") },
    rules: [{ apiGroups: ["", "apps"], apiVersions: ["*"], operations: ["*"], resources: ["pods/*", "deployments/*"] }],
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    failurePolicy: "Fail",
  };
  apply(
    resource("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "kubeverdict", {
      webhooks: [webhook],
    }),
  );
  await eventually(() => apply(violating, "--dry-run=server").status !== 0);
});

afterAll(async () => {
  await service?.stop();
  cluster?.stop();
});

test("kubectl apply of a violating Deployment is refused with our message", () => {
  const { status, stderr } = apply(violating);
  expect(status).toBe(1);
  expect(stderr).toContain(
    '[pod-security-baseline/privileged] spec.template.spec.containers[0].securityContext.privileged: Container "web" is privileged',
  );
});

test("a good Deployment passes", () => {
  expect(apply(deployment)).toMatchObject({ status: 0, stderr: "" });
});

test("a violating Pod can be evicted", async () => {
  const eviction = await cluster.send("POST", `${PODS}/drained/eviction`, resource("policy/v1", "Eviction", "drained"));
  expect(eviction.status).toBe(201);
  expect((await cluster.send("GET", `${PODS}/drained`)).status).toBe(404);
});

test("an older violating Deployment can be updated with a warning, scaled and deleted", () => {
  const updated = change(named(violating, "older"), { "spec.template.spec.containers[0].image": "nginx:1.28" });
  expect(apply(updated)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^Warning: \[pod-security-baseline\/privileged\]/),
  });
  expect(kubectl(cluster, ["scale", "deployment/older", "--replicas=3"])).toMatchObject({ status: 0, stderr: "" });
  expect(kubectl(cluster, ["delete", "deployment/older"])).toMatchObject({ status: 0, stderr: "" });
});

test("a violating Pod can be bound and report its status", async () => {
  const binding = resource("v1", "Binding", "older", { target: { kind: "Node", name: "node-1" } });
  expect((await cluster.send("POST", `${PODS}/older/binding`, binding)).status).toBe(201);
  const patch = ["patch", "pod/older", "--subresource=status", '--patch={"status":{"phase":"Running"}}'];
  expect(kubectl(cluster, patch)).toMatchObject({ status: 0, stderr: "" });
});

test("a privileged debug container is refused", () => {
  const { stderr } = kubectl(cluster, [
    "debug",
    "pod/web",
    "--image=busybox",
    "--profile=sysadmin",
    "--container=debug",
  ]);
  expect(stderr).toContain('Container "debug" is privileged');
});
