import type { Mend } from "../../primitives/edit.ts";
import type { JsonObject } from "../../primitives/json.ts";
import {
  accessReview,
  alphaPolicyBinding,
  alphaRoleBinding,
  priorityLevel,
  signingRequest,
  webhooks,
} from "./access.ts";
import { firstBetaAutoscaler } from "./autoscaling.ts";
import { definition } from "./definitions.ts";
import { resourceClaim, resourceClaimTemplate, resourceSlice } from "./devices.ts";
import { endpointSlice, ingress } from "./networking.ts";
import { type Conversion, Rewrite } from "./rewrite.ts";
import {
  disruptionBudget,
  extensionsDeployment,
  firstBetaDeployment,
  labelsFromTemplate,
  updatedOnDelete,
} from "./workloads.ts";

/** The retired versions that differ from their successors in shape or in defaults. */
const CONVERSIONS = new Map<string, Conversion>([
  ["admissionregistration.k8s.io/v1alpha1/ValidatingAdmissionPolicyBinding", alphaPolicyBinding],
  ["admissionregistration.k8s.io/v1beta1/MutatingWebhookConfiguration", webhooks],
  ["admissionregistration.k8s.io/v1beta1/ValidatingWebhookConfiguration", webhooks],
  ["apiextensions.k8s.io/v1beta1/CustomResourceDefinition", definition],
  ["apps/v1beta1/Deployment", firstBetaDeployment],
  ["apps/v1beta1/StatefulSet", updatedOnDelete],
  ["authorization.k8s.io/v1beta1/LocalSubjectAccessReview", accessReview],
  ["authorization.k8s.io/v1beta1/SubjectAccessReview", accessReview],
  ["autoscaling/v2beta1/HorizontalPodAutoscaler", firstBetaAutoscaler],
  ["certificates.k8s.io/v1beta1/CertificateSigningRequest", signingRequest],
  ["discovery.k8s.io/v1beta1/EndpointSlice", endpointSlice],
  ["events.k8s.io/v1beta1/Event", (object) => object.remove("series.state")],
  ["extensions/v1beta1/DaemonSet", updatedOnDelete],
  ["extensions/v1beta1/Deployment", extensionsDeployment],
  ["extensions/v1beta1/Ingress", ingress],
  ["extensions/v1beta1/ReplicaSet", labelsFromTemplate],
  ["flowcontrol.apiserver.k8s.io/v1beta1/PriorityLevelConfiguration", priorityLevel],
  ["flowcontrol.apiserver.k8s.io/v1beta2/PriorityLevelConfiguration", priorityLevel],
  ["flowcontrol.apiserver.k8s.io/v1beta3/PriorityLevelConfiguration", priorityLevel],
  ["networking.k8s.io/v1beta1/Ingress", ingress],
  ["policy/v1beta1/PodDisruptionBudget", disruptionBudget],
  ["rbac.authorization.k8s.io/v1alpha1/ClusterRoleBinding", alphaRoleBinding],
  ["rbac.authorization.k8s.io/v1alpha1/RoleBinding", alphaRoleBinding],
  ["resource.k8s.io/v1beta1/ResourceClaim", resourceClaim],
  ["resource.k8s.io/v1beta1/ResourceClaimTemplate", resourceClaimTemplate],
  ["resource.k8s.io/v1beta1/ResourceSlice", resourceSlice],
]);

/** Moves an object of a retired type to its successor. That is safe when nothing but `apiVersion` has to change. */
export function conversionOf(object: JsonObject, typeId: string, apiVersion: string): Mend | undefined {
  const progress = { object, edits: [], isStuck: false };
  const rewrite = new Rewrite(progress);
  rewrite.set("apiVersion", apiVersion);
  CONVERSIONS.get(typeId)?.(rewrite);
  return progress.isStuck ? undefined : { safe: progress.edits.length === 1, edits: progress.edits };
}
