import type { Release } from "../primitives/release.ts";

/** A version of an API that was, or will be, removed. */
export interface Retirement {
  readonly since: Release;
  readonly deprecated: Release;
  /** The first release that does not serve it. */
  readonly removed: Release;
  /** The `apiVersion` to move to, or what to do when there is none. */
  readonly replacement: string;
}

type Row = readonly [
  apiVersion: string,
  kinds: string,
  since: Release,
  deprecated: Release,
  removed: Release,
  replacement: string,
];

const WEBHOOKS = "MutatingWebhookConfiguration ValidatingWebhookConfiguration";
const POLICIES = "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding";
const RBAC = "ClusterRole ClusterRoleBinding Role RoleBinding";
const REVIEWS = "LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview";
const FLOW_CONTROL = "FlowSchema PriorityLevelConfiguration";
const DEVICES = "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice";
const POD_SECURITY = "Pod Security Admission";

/** From the lifecycle markers of k8s.io/api. Releases before 1.16 are not told apart. */
const RETIREMENTS: readonly Row[] = [
  ["extensions/v1beta1", "DaemonSet Deployment ReplicaSet", 0, 9, 16, "apps/v1"],
  ["extensions/v1beta1", "NetworkPolicy", 0, 9, 16, "networking.k8s.io/v1"],
  ["extensions/v1beta1", "PodSecurityPolicy", 0, 11, 16, POD_SECURITY],
  ["extensions/v1beta1", "Ingress", 0, 14, 22, "networking.k8s.io/v1"],
  ["apps/v1beta1", "ControllerRevision Deployment StatefulSet", 0, 8, 16, "apps/v1"],
  ["apps/v1beta2", "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet", 0, 9, 16, "apps/v1"],
  ["admissionregistration.k8s.io/v1beta1", WEBHOOKS, 0, 16, 22, "admissionregistration.k8s.io/v1"],
  ["admissionregistration.k8s.io/v1alpha1", POLICIES, 26, 29, 32, "admissionregistration.k8s.io/v1"],
  ["admissionregistration.k8s.io/v1beta1", POLICIES, 28, 31, 34, "admissionregistration.k8s.io/v1"],
  ["apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", 0, 16, 22, "apiextensions.k8s.io/v1"],
  ["apiregistration.k8s.io/v1beta1", "APIService", 0, 19, 22, "apiregistration.k8s.io/v1"],
  ["authentication.k8s.io/v1beta1", "TokenReview", 0, 19, 22, "authentication.k8s.io/v1"],
  ["authorization.k8s.io/v1beta1", REVIEWS, 0, 19, 22, "authorization.k8s.io/v1"],
  ["autoscaling/v2beta1", "HorizontalPodAutoscaler", 0, 22, 25, "autoscaling/v2"],
  ["autoscaling/v2beta2", "HorizontalPodAutoscaler", 0, 23, 26, "autoscaling/v2"],
  ["batch/v1beta1", "CronJob", 0, 21, 25, "batch/v1"],
  ["batch/v2alpha1", "CronJob", 0, 8, 21, "batch/v1"],
  ["certificates.k8s.io/v1beta1", "CertificateSigningRequest", 0, 19, 22, "certificates.k8s.io/v1"],
  ["coordination.k8s.io/v1beta1", "Lease", 0, 19, 22, "coordination.k8s.io/v1"],
  ["discovery.k8s.io/v1beta1", "EndpointSlice", 17, 21, 25, "discovery.k8s.io/v1"],
  ["events.k8s.io/v1beta1", "Event", 0, 22, 25, "events.k8s.io/v1"],
  ["flowcontrol.apiserver.k8s.io/v1beta1", FLOW_CONTROL, 20, 23, 26, "flowcontrol.apiserver.k8s.io/v1"],
  ["flowcontrol.apiserver.k8s.io/v1beta2", FLOW_CONTROL, 23, 26, 29, "flowcontrol.apiserver.k8s.io/v1"],
  ["flowcontrol.apiserver.k8s.io/v1beta3", FLOW_CONTROL, 26, 29, 32, "flowcontrol.apiserver.k8s.io/v1"],
  ["networking.k8s.io/v1beta1", "Ingress", 0, 19, 22, "networking.k8s.io/v1"],
  ["networking.k8s.io/v1beta1", "IngressClass", 18, 19, 22, "networking.k8s.io/v1"],
  ["networking.k8s.io/v1beta1", "IPAddress ServiceCIDR", 31, 34, 37, "networking.k8s.io/v1"],
  ["node.k8s.io/v1beta1", "RuntimeClass", 0, 22, 25, "node.k8s.io/v1"],
  ["policy/v1beta1", "PodDisruptionBudget", 0, 21, 25, "policy/v1"],
  ["policy/v1beta1", "PodSecurityPolicy", 0, 21, 25, POD_SECURITY],
  ["rbac.authorization.k8s.io/v1alpha1", RBAC, 0, 17, 23, "rbac.authorization.k8s.io/v1"],
  ["rbac.authorization.k8s.io/v1beta1", RBAC, 0, 17, 22, "rbac.authorization.k8s.io/v1"],
  ["resource.k8s.io/v1beta1", DEVICES, 32, 35, 38, "resource.k8s.io/v1"],
  ["resource.k8s.io/v1beta2", DEVICES, 33, 36, 39, "resource.k8s.io/v1"],
  ["scheduling.k8s.io/v1beta1", "PriorityClass", 0, 14, 22, "scheduling.k8s.io/v1"],
  ["storage.k8s.io/v1beta1", "CSIDriver StorageClass VolumeAttachment", 0, 19, 22, "storage.k8s.io/v1"],
  ["storage.k8s.io/v1beta1", "CSINode", 0, 17, 22, "storage.k8s.io/v1"],
  ["storage.k8s.io/v1beta1", "CSIStorageCapacity", 21, 24, 27, "storage.k8s.io/v1"],
  ["storage.k8s.io/v1beta1", "VolumeAttributesClass", 31, 34, 37, "storage.k8s.io/v1"],
  ["v1", "Endpoints", 0, 33, Infinity, "a discovery.k8s.io/v1 EndpointSlice"],
];

/** Kinds that arrived after 1.16 and before the oldest generated schemas. */
const ARRIVALS: readonly (readonly [apiVersion: string, kinds: string, since: Release])[] = [
  ["storage.k8s.io/v1", "CSINode", 17],
  ["storage.k8s.io/v1", "CSIDriver", 18],
  ["certificates.k8s.io/v1", "CertificateSigningRequest", 19],
  ["events.k8s.io/v1", "Event", 19],
  ["networking.k8s.io/v1", "Ingress IngressClass", 19],
  ["node.k8s.io/v1", "RuntimeClass", 20],
  ["batch/v1", "CronJob", 21],
  ["discovery.k8s.io/v1", "EndpointSlice", 21],
  ["policy/v1", "PodDisruptionBudget", 21],
  ["autoscaling/v2", "HorizontalPodAutoscaler", 23],
  ["storage.k8s.io/v1", "CSIStorageCapacity", 24],
  ["authentication.k8s.io/v1", "SelfSubjectReview", 28],
  ["flowcontrol.apiserver.k8s.io/v1", FLOW_CONTROL, 29],
];

function typeIds(apiVersion: string, kinds: string): string[] {
  return kinds.split(" ").map((kind) => `${apiVersion === "v1" ? "core/v1" : apiVersion}/${kind}`);
}

export const retirements: ReadonlyMap<string, Retirement> = new Map(
  RETIREMENTS.flatMap(([apiVersion, kinds, since, deprecated, removed, replacement]) =>
    typeIds(apiVersion, kinds).map((id) => [id, { since, deprecated, removed, replacement }] as const),
  ),
);

export const arrivals: ReadonlyMap<string, Release> = new Map(
  ARRIVALS.flatMap(([apiVersion, kinds, since]) => typeIds(apiVersion, kinds).map((id) => [id, since] as const)),
);
