import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { Cluster } from "../../scripts/cluster/cluster.ts";
import { folderWith, runAsync, serve } from "../support/cli.ts";
import { eventually, kubectl } from "../support/cluster.ts";
import { change, deployment, pod, privilegedPod, resource } from "../support/objects.ts";
import { ADMIN, profileUsing } from "../support/service.ts";

const cluster = await Cluster.start();
const service = await serve([`--tls-cert=${cluster.certificate}`, `--tls-key=${cluster.certificateKey}`], {
  KUBEVERDICT_ADMIN_TOKEN: ADMIN,
});
afterAll(async () => {
  await service.stop();
  cluster.stop();
});

const PODS = "/api/v1/namespaces/default/pods";
const named = (object, name) => change(object, { "metadata.name": name });
const violating = change(deployment, { "spec.template.spec": privilegedPod.spec });
const apply = (object, ...flags) => kubectl(cluster, ["apply", "--filename=-", ...flags], object);

test("an API server calls the service directly, with a token in the path", async () => {
  for (const object of [named(violating, "older"), named(privilegedPod, "older")]) await apply(object);
  const cwd = folderWith({ "profile.yaml": profileUsing("pod-security-baseline") });
  const env = { KUBEVERDICT_URL: service.url, KUBEVERDICT_TOKEN: ADMIN, NODE_EXTRA_CA_CERTS: cluster.certificate };
  const say = async (line) => (await runAsync(line.split(" "), { cwd, env })).stdout.trim();
  await say("profile apply profile.yaml");
  await say("cluster apply east --profile own");
  const token = await say("token create server --scope admit --cluster east");
  const webhook = {
    name: "admit.kubeverdict.example",
    clientConfig: {
      url: `${service.url}/v1/clusters/east/admit/${token}`,
      caBundle: readFileSync(cluster.certificate, "base64"),
    },
    rules: [{ apiGroups: ["", "apps"], apiVersions: ["*"], operations: ["*"], resources: ["pods/*", "deployments/*"] }],
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
  };
  await apply(
    resource("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "kubeverdict", {
      webhooks: [webhook],
    }),
  );
  await eventually(async () => (await apply(violating, "--dry-run=server")).status !== 0);

  expect((await apply(violating)).stderr).toContain(
    '[pod-security-baseline/privileged] spec.template.spec.containers[0].securityContext.privileged: Container "web" is privileged',
  );
  for (const good of [deployment, pod]) expect(await apply(good)).toMatchObject({ status: 0, stderr: "" });
  expect(await say("decisions east")).toContain("CREATE Deployment default/web");
});

test("an older violating Deployment can be updated with a warning, scaled and deleted", async () => {
  const updated = change(named(violating, "older"), { "spec.template.spec.containers[0].image": "nginx:1.28" });
  expect(await apply(updated)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/^Warning: \[pod-security-baseline\/privileged\]/),
  });
  expect(await kubectl(cluster, ["scale", "deployment/older", "--replicas=3"])).toMatchObject({
    status: 0,
    stderr: "",
  });
  expect(await kubectl(cluster, ["delete", "deployment/older"])).toMatchObject({ status: 0, stderr: "" });
});

test("a violating Pod can be bound, report its status and be evicted", async () => {
  const binding = resource("v1", "Binding", "older", { target: { kind: "Node", name: "node-1" } });
  expect((await cluster.send("POST", `${PODS}/older/binding`, binding)).status).toBe(201);
  const patch = ["patch", "pod/older", "--subresource=status", '--patch={"status":{"phase":"Running"}}'];
  expect(await kubectl(cluster, patch)).toMatchObject({ status: 0, stderr: "" });
  expect(
    (await cluster.send("POST", `${PODS}/older/eviction`, resource("policy/v1", "Eviction", "older"))).status,
  ).toBe(201);
});
