import { type JsonObject, listOrEmpty, stringOrEmpty } from "../../primitives/json.ts";
import { type Defaulter, type Defaults, fill, fillEmpty } from "./defaulter.ts";

const RBAC = "rbac.authorization.k8s.io";
const SERVICE_PORT = { port: 443 };

const matchesEverything = (): JsonObject => ({
  matchPolicy: "Equivalent",
  namespaceSelector: {},
  objectSelector: {},
});

const webhook: Defaulter = (self) => fill(self, { ...matchesEverything(), failurePolicy: "Fail", timeoutSeconds: 10 });

const deviceRequest: Defaulter = (self) => {
  self.allocationMode ??= "ExactCount";
  if (self.allocationMode === "ExactCount") self.count ??= 1;
};

/** The defaults of the smaller API groups. */
export const clusterDefaults: Readonly<Record<string, Defaults>> = {
  "admissionregistration.k8s.io": {
    ValidatingWebhook: webhook,
    MutatingWebhook: (self, release) => {
      webhook(self, release);
      self.reinvocationPolicy ??= "Never";
    },
    RuleWithOperations: { scope: "*" },
    NamedRuleWithOperations: { scope: "*" },
    ServiceReference: SERVICE_PORT,
    ValidatingAdmissionPolicySpec: { failurePolicy: "Fail" },
    MutatingAdmissionPolicySpec: { failurePolicy: "Fail" },
    MatchResources: (self) => fill(self, matchesEverything()),
  },
  "apiextensions.k8s.io": {
    CustomResourceDefinitionSpec: (self) => fill(self, { conversion: { strategy: "None" } }),
    CustomResourceDefinitionNames: (self) => {
      const kind = stringOrEmpty(self.kind);
      if (kind) fill(self, { singular: kind.toLowerCase(), listKind: `${kind}List` });
    },
    ServiceReference: SERVICE_PORT,
  },
  "apiregistration.k8s.io": { ServiceReference: SERVICE_PORT },
  "discovery.k8s.io": { EndpointPort: { name: "", protocol: "TCP" } },
  "flowcontrol.apiserver.k8s.io": {
    FlowSchemaSpec: (self) => fillEmpty(self, "matchingPrecedence", 1000),
    ExemptPriorityLevelConfiguration: { nominalConcurrencyShares: 0, lendablePercent: 0 },
    LimitedPriorityLevelConfiguration: { nominalConcurrencyShares: 30, lendablePercent: 0 },
    QueuingConfiguration: (self) => {
      for (const [key, value] of Object.entries({ queues: 64, handSize: 8, queueLengthLimit: 50 }))
        fillEmpty(self, key, value);
    },
  },
  "networking.k8s.io": {
    NetworkPolicyPort: { protocol: "TCP" },
    NetworkPolicySpec: (self) => {
      self.policyTypes ??= listOrEmpty(self.egress).length > 0 ? ["Ingress", "Egress"] : ["Ingress"];
    },
    IngressClassParametersReference: { scope: "Cluster" },
  },
  [RBAC]: {
    RoleRef: (self) => fillEmpty(self, "apiGroup", RBAC),
    Subject: (self) => {
      if (self.kind === "User" || self.kind === "Group") self.apiGroup ??= RBAC;
    },
  },
  "resource.k8s.io": {
    ExactDeviceRequest: deviceRequest,
    DeviceSubRequest: deviceRequest,
    DeviceToleration: { operator: "Equal" },
  },
  "scheduling.k8s.io": { PriorityClass: { preemptionPolicy: "PreemptLowerPriority" } },
  "storage.k8s.io": {
    StorageClass: { reclaimPolicy: "Delete", volumeBindingMode: "Immediate" },
    CSIDriverSpec: (self) =>
      fill(self, {
        attachRequired: true,
        podInfoOnMount: false,
        storageCapacity: false,
        requiresRepublish: false,
        seLinuxMount: false,
        fsGroupPolicy: "ReadWriteOnceWithFSType",
        volumeLifecycleModes: ["Persistent"],
      }),
  },
};
