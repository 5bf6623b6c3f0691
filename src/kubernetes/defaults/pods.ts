import { parseImageReference } from "../../primitives/image-reference.ts";
import {
  isInteger,
  isObject,
  type Json,
  type JsonObject,
  objectOrEmpty,
  objectsIn,
  stringOrEmpty,
} from "../../primitives/json.ts";
import { containersOf, type Defaulter, type Defaults, ensure, fill } from "./defaulter.ts";
import { combinedAmount, fillAmounts, rounding } from "./resources.ts";

const FILE_MODE = { defaultMode: 0o644 };

function pullPolicyFor(image: Json | undefined): string {
  const reference = parseImageReference(stringOrEmpty(image));
  const tag = reference && (reference.tag ?? (reference.digest ? undefined : "latest"));
  return tag === "latest" ? "Always" : "IfNotPresent";
}

const container: Defaulter = (self) => {
  self.imagePullPolicy ??= pullPolicyFor(self.image);
  self.terminationMessagePath ??= "/dev/termination-log";
  self.terminationMessagePolicy ??= "File";
};

const roundOverhead = rounding("overhead");

const podSpec: Defaulter = (self, release) => {
  self.dnsPolicy ??= "ClusterFirst";
  self.restartPolicy ??= "Always";
  self.securityContext ??= {};
  self.terminationGracePeriodSeconds ??= 30;
  self.schedulerName ??= "default-scheduler";
  const account = self.serviceAccountName ?? self.serviceAccount;
  if (account !== undefined) {
    self.serviceAccountName = account;
    self.serviceAccount = account;
  }
  roundOverhead(self, release);
};

function podLevelResources(spec: JsonObject, resources: JsonObject): void {
  const containerLimits = containersOf(spec).flatMap(({ resources }) =>
    Object.keys(objectOrEmpty(objectOrEmpty(resources).limits)),
  );
  if (!resources.limits && !resources.requests) return;
  for (const name of new Set(containerLimits.filter((resource) => resource.startsWith("hugepages-")))) {
    if (objectOrEmpty(resources.requests)[name] !== undefined) continue;
    fill(ensure(resources, "limits"), { [name]: combinedAmount(spec, "limits", name)?.toString() });
  }
  if (!isObject(resources.limits)) return;
  for (const name of ["cpu", "memory"]) {
    const combined = combinedAmount(spec, "requests", name);
    if (combined) fillAmounts(resources, "requests", { [name]: combined.toString() });
  }
  const supported = Object.entries(resources.limits).filter(([name]) => /^(cpu$|memory$|hugepages-)/.test(name));
  fillAmounts(resources, "requests", Object.fromEntries(supported));
}

/** Templates get none of these, so that a new default does not restart every workload. */
const pod: Defaulter = (self, release) => {
  const spec = objectOrEmpty(self.spec);
  spec.enableServiceLinks ??= true;
  const grace = spec.terminationGracePeriodSeconds;
  if (isInteger(grace) && grace < 0) spec.terminationGracePeriodSeconds = 1;
  for (const { resources, ports } of containersOf(spec)) {
    if (isObject(resources)) fillAmounts(resources, "requests", resources.limits);
    if (spec.hostNetwork !== true) continue;
    for (const port of objectsIn(ports)) fill(port, { hostPort: port.containerPort || undefined });
  }
  if (release >= 34 && isObject(spec.resources)) podLevelResources(spec, spec.resources);
};

const RBD = { pool: "rbd", user: "admin", keyring: "/etc/ceph/keyring" };
const SCALE_IO = { storageMode: "ThinProvisioned", fsType: "xfs" };

export const podDefaults: Defaults = {
  Pod: pod,
  PodSpec: podSpec,
  Container: container,
  EphemeralContainer: container,
  ContainerPort: { protocol: "TCP" },
  ResourceRequirements: rounding("limits", "requests"),
  Probe: { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 },
  HTTPGetAction: { path: "/", scheme: "HTTP" },
  GRPCAction: { service: "" },
  ObjectFieldSelector: { apiVersion: "v1" },
  FileKeySelector: { optional: false },

  Volume: (self, release) => {
    if (Object.keys(self).every((key) => key === "name")) self.emptyDir = {};
    if (release >= 35 && isObject(self.image)) self.image.pullPolicy ??= pullPolicyFor(self.image.reference);
  },
  SecretVolumeSource: FILE_MODE,
  ConfigMapVolumeSource: FILE_MODE,
  DownwardAPIVolumeSource: FILE_MODE,
  ProjectedVolumeSource: FILE_MODE,
  ServiceAccountTokenProjection: { expirationSeconds: 3600 },
  HostPathVolumeSource: { type: "" },
  ISCSIVolumeSource: { iscsiInterface: "default" },
  ISCSIPersistentVolumeSource: { iscsiInterface: "default" },
  RBDVolumeSource: RBD,
  RBDPersistentVolumeSource: RBD,
  ScaleIOVolumeSource: SCALE_IO,
  ScaleIOPersistentVolumeSource: SCALE_IO,
  AzureDiskVolumeSource: { cachingMode: "ReadWrite", kind: "Shared", fsType: "ext4", readOnly: false },
};
