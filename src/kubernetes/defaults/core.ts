import { encodeBase64 } from "../../primitives/base64.ts";
import { isObject, listOrEmpty, objectOrEmpty, setOwn } from "../../primitives/json.ts";
import { metadataOf } from "../identity.ts";
import { type Defaulter, type Defaults, ensure, fill, fillEmpty } from "./defaulter.ts";
import { fillAmounts, rounding } from "./resources.ts";

const serviceSpec: Defaulter = (self) => {
  fill(self, { type: "ClusterIP", sessionAffinity: "None" });
  if (self.sessionAffinity === "None") delete self.sessionAffinityConfig;
  if (self.sessionAffinity === "ClientIP")
    ensure(ensure(self, "sessionAffinityConfig"), "clientIP").timeoutSeconds ??= 10_800;
  const hasNodePorts = self.type === "NodePort" || self.type === "LoadBalancer";
  if (hasNodePorts || self.type === "ClusterIP") self.internalTrafficPolicy ??= "Cluster";
  if (hasNodePorts || (self.type === "ClusterIP" && listOrEmpty(self.externalIPs).length > 0)) {
    self.externalTrafficPolicy ??= "Cluster";
  }
  if (self.type === "LoadBalancer") self.allocateLoadBalancerNodePorts ??= true;
};

const secret: Defaulter = (self) => {
  self.type ??= "Opaque";
  if (!isObject(self.stringData)) return;
  for (const [key, text] of Object.entries(self.stringData)) {
    setOwn(ensure(self, "data"), key, typeof text === "string" ? encodeBase64(text) : "");
  }
  delete self.stringData;
};

const replicationController: Defaulter = (self) => {
  const spec = objectOrEmpty(self.spec);
  const { labels } = metadataOf(objectOrEmpty(spec.template));
  fill(spec, { replicas: 1, selector: labels });
  fill(metadataOf(self), { labels });
};

const limitRangeItem: Defaulter = (self, release) => {
  rounding("max", "min", "default", "defaultRequest", "maxLimitRequestRatio")(self, release);
  if (self.type !== "Container") return;
  fillAmounts(self, "default", self.max);
  fillAmounts(self, "defaultRequest", self.default);
  fillAmounts(self, "defaultRequest", self.min);
};

export const coreDefaults: Defaults = {
  ServiceSpec: serviceSpec,
  ServicePort: (self) => {
    self.protocol ??= "TCP";
    fillEmpty(self, "targetPort", self.port ?? 0);
  },
  EndpointPort: { protocol: "TCP" },
  Secret: secret,
  ReplicationController: replicationController,
  LimitRangeItem: limitRangeItem,
  ResourceQuotaSpec: rounding("hard"),
  Namespace: (self) => {
    const metadata = metadataOf(self);
    if (metadata.name) ensure(metadata, "labels")["kubernetes.io/metadata.name"] = metadata.name;
  },
  NamespaceStatus: { phase: "Active" },
  NodeSpec: (self) => {
    const [first] = listOrEmpty(self.podCIDRs);
    if (self.podCIDR && self.podCIDR !== first) self.podCIDRs = [self.podCIDR];
    else if (first) self.podCIDR = first;
  },
  NodeStatus: (self, release) => {
    rounding("capacity", "allocatable")(self, release);
    fill(self, { allocatable: self.capacity });
  },
  PersistentVolumeSpec: (self, release) => {
    fill(self, { persistentVolumeReclaimPolicy: "Retain", volumeMode: "Filesystem" });
    rounding("capacity")(self, release);
  },
  PersistentVolumeStatus: { phase: "Pending" },
  PersistentVolumeClaimSpec: { volumeMode: "Filesystem" },
  PersistentVolumeClaimStatus: { phase: "Pending" },
  VolumeResourceRequirements: rounding("limits", "requests"),
};
