import { configuration, mutating, patch, validating } from "./admission-policies.ts";
import { resource } from "./objects.ts";

const SECURITY = "pod-security.kubernetes.io";

const LABELS = {
  baseline: { [`${SECURITY}/enforce`]: "baseline", [`${SECURITY}/warn`]: "restricted" },
  pinned: { [`${SECURITY}/enforce`]: "restricted", [`${SECURITY}/enforce-version`]: "v1.18", hardened: "yes" },
  bounded: {},
  "pod-bounded": {},
  rationed: {},
  governed: { governed: "yes", [`${SECURITY}/enforce`]: "baseline" },
};

export const NAMESPACES = Object.keys(LABELS);

const within = (namespace, kind, name, rest) => ({
  ...resource("v1", kind, name, rest),
  metadata: { name, namespace },
});
const range = (namespace, ...limits) => within(namespace, "LimitRange", "bounds", { spec: { limits } });
const quota = (namespace, name, hard, rest = {}) =>
  within(namespace, "ResourceQuota", name, { spec: { hard, ...rest } });
const labelled = (label, binding = {}) => ({
  binding: { matchResources: { namespaceSelector: { matchLabels: { [label]: "yes" } } }, ...binding },
});

const WORKLOADS = ["deployments", "statefulsets", "daemonsets"];

/** What a cluster holds to guard `NAMESPACES`, each in another way. Each lets some objects in, and keeps some out. */
export const GUARDS = [
  ...Object.entries(LABELS).map(([name, labels]) => ({
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name, labels },
  })),

  range(
    "bounded",
    {
      type: "Container",
      min: { cpu: "20m" },
      max: { cpu: "1", memory: "1Gi" },
      default: { cpu: "200m", memory: "256Mi" },
      maxLimitRequestRatio: { cpu: "4" },
    },
    { type: "PersistentVolumeClaim", max: { storage: "5Gi" } },
  ),
  quota("bounded", "budget", { "limits.cpu": "1", "limits.memory": "700Mi" }),
  range("pod-bounded", {
    type: "Pod",
    min: { cpu: "50m" },
    max: { memory: "600Mi" },
    maxLimitRequestRatio: { memory: "3" },
  }),
  quota("rationed", "budget", { cpu: "500m", "requests.nvidia.com/gpu": "0" }),
  quota("rationed", "things", { "count/daemonsets.apps": "0", "requests.storage": "2Gi" }),
  quota(
    "rationed",
    "urgent",
    { pods: "0" },
    { scopeSelector: { matchExpressions: [{ scopeName: "PriorityClass", operator: "Exists" }] } },
  ),

  ...mutating(
    "harden",
    "pods",
    configuration(`Object{spec: Object.spec{
      securityContext: Object.spec.securityContext{runAsNonRoot: true},
      containers: object.spec.containers.map(c, Object.spec.containers{
        name: c.name, securityContext: Object.spec.containers.securityContext{allowPrivilegeEscalation: false}})}}`),
    { ...labelled("hardened"), reinvocationPolicy: "IfNeeded" },
  ),
  ...mutating(
    "sidecar",
    "pods",
    patch("op: 'add', path: '/spec/containers/0', value: Object.spec.containers{name: 'kv-proxy', image: 'proxy:1'}"),
    labelled("hardened"),
  ),
  ...mutating(
    "owner",
    WORKLOADS,
    configuration("Object{metadata: Object.metadata{labels: {'owner': params.data.owner}}}"),
    {
      ...labelled("governed", { paramRef: { name: "house-rules", parameterNotFoundAction: "Deny" } }),
      paramKind: { apiVersion: "v1", kind: "ConfigMap" },
    },
  ),
  within("governed", "ConfigMap", "house-rules", { data: { owner: "platform", replicas: "2" } }),
  within("governed", "ConfigMap", "unrelated", { data: { private: "not-for-a-snapshot" } }),
  ...validating(
    "house",
    WORKLOADS,
    "has(object.metadata.labels.owner) && object.spec.?replicas.orValue(1) <= int(params.data.replicas)",
    {
      ...labelled("governed", {
        paramRef: { name: "house-rules", namespace: "governed", parameterNotFoundAction: "Deny" },
      }),
      paramKind: { apiVersion: "v1", kind: "ConfigMap" },
    },
  ),
  ...validating("tagged", "pods", "object.spec.containers.all(c, c.imagePullPolicy != 'Always')", labelled("governed")),
];
