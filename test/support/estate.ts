import { dump } from "js-yaml";
import { expect } from "vitest";
import { fillLog } from "./decisions.ts";
import { change, deployment, moduleWith, pod, privilegedPod, profileWith, review } from "./objects.ts";

const DAY = 86_400_000;
const inDays = (days) => new Date(Date.now() + days * DAY + 3_600_000).toISOString().replace(/\.\d+/, "");
const named = (object, name) => change(object, { "metadata.name": name });

export const LONG_NAME = `report-${"x".repeat(120)}`;

const own = moduleWith([
  {
    name: "registry",
    each: "Container",
    require: "!self.image.startsWith('docker.io/')",
    at: "image",
    reason: "Images come from our mirror.",
    message: "The image is not from our registry.",
    fix: "Mirror the image.",
  },
  {
    name: "team",
    each: "Deployment",
    action: "audit",
    require: "has(self.metadata.labels)",
    message: "It has no labels.",
    fix: "Add the label team.",
  },
  { name: "replicas", each: "DeploymentSpec", action: "warn", fields: { replicas: { max: 5 } } },
]);

/** A week in the life of a service: two revisions, three clusters, and a log for `east`. */
export async function fillEstate(call) {
  const put = async (path, body) => expect((await call("PUT", path, body)).status).toBeLessThan(300);
  const exceptions = [
    {
      rule: "own/registry",
      match: { namespace: "legacy" },
      reason: "The mirror lacks their images.",
      expires: inDays(3),
    },
    {
      rule: "pod-security-baseline/privileged",
      match: { name: "driver" },
      reason: "It is a driver.",
      expires: inDays(90),
    },
    {
      rule: "own/replicas",
      match: { kind: "Deployment", name: LONG_NAME },
      reason: "For the sale.",
      expires: inDays(-10),
    },
  ];
  const save = (...names) =>
    put("/v1/profiles/own", dump(profileWith({ modules: names.map((use) => ({ use })), exceptions })));
  await put("/v1/modules/own/1.0.0", own);
  await save("kubernetes", "own", "pod-security-baseline");
  await put("/v1/modules/own/1.1.0", change(own, { "metadata.version": "1.1.0" }));
  await save("kubernetes", "runnable", "own", "pod-security-baseline");
  await put("/v1/clusters/east", { profile: "own", kubernetes: "1.33" });
  await put("/v1/clusters/north", {});
  await put("/v1/clusters/west", { profile: "own@1" });
  await reportAgent(call, "east", 1);

  const earlier = (index) => ({
    time: new Date(Date.now() - DAY / 12 - (index ** 1.5 / 120 ** 1.5) * 6 * DAY).toISOString(),
    kind: "Deployment",
    name: `app-${index % 3}`,
    namespace: "batch",
    user: "system:serviceaccount:flux-system:kustomize-controller",
    findings: [{ rule: "own/replicas", action: "warn", path: "spec.replicas", message: "There are too many." }],
  });
  await fillLog(call, "east", 120, earlier);
  const crowded = Array.from({ length: 25 }, (_, index) => ({ name: `c${index}`, image: "docker.io/nginx" }));
  for (const [object, request] of [
    [change(pod, { "metadata.name": LONG_NAME, "spec.containers": crowded })],
    [pod],
    [named(deployment, "audited")],
    [named(privilegedPod, "driver")],
    [named(privilegedPod, "trial"), { dryRun: true }],
    [change(pod, { "spec.containers[0].image": "docker.io/nginx" }), { userInfo: { username: "ada" } }],
    [named(privilegedPod, "shell")],
  ])
    await call("POST", "/v1/clusters/east/admit", review(object, request));
}

export function reportAgent(call, cluster, revision) {
  return call("PUT", `/v1/clusters/${cluster}/agents/kubeverdict-5d8f-a`, {
    version: "0.1.0",
    profile: { name: "own", revision },
    certificateExpiresAt: inDays(300),
    missingRequests: [],
    breakGlass: [],
    faults: [],
  });
}
