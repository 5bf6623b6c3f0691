import type { FieldPath } from "../primitives/field-path.ts";
import type { Json } from "../primitives/json.ts";
import type { Release } from "../primitives/release.ts";

export interface FeatureGate {
  readonly name: string;
  /** The first release that has it on by default. */
  readonly onSince: Release;
  /** For a gate that drops the field only from some of the values of its type. */
  readonly reaches?: (path: FieldPath, release: Release, value: Json | undefined) => boolean;
  /** Up to this release the field stays where it is, even with the gate off. */
  readonly keptUntil?: Release;
  /** What holds the field is dropped too, if it holds nothing else. */
  readonly dropsEmptyHolder?: boolean;
}

const NOT_YET = Infinity;
export const IMAGE_VOLUMES_SINCE: Release = 35;
export const SHARED_DEVICES_SINCE: Release = 36;

/** While its gate is off, the server accepts a field and drops it without a word. */
const GATES: readonly (readonly [name: string, onSince: Release, fields: string])[] = [
  ["AppArmorFields", 30, "PodSecurityContext.appArmorProfile SecurityContext.appArmorProfile"],
  ["ClusterTrustBundleProjection", NOT_YET, "VolumeProjection.clusterTrustBundle"],
  ["ContainerRestartRules", 35, "Container.restartPolicyRules EphemeralContainer.restartPolicyRules"],
  ["ContainerStopSignals", NOT_YET, "Lifecycle.stopSignal"],
  ["CustomResourceFieldSelectors", 31, "CustomResourceDefinitionVersion.selectableFields"],
  [
    "DRAConsumableCapacity",
    36,
    "ExactDeviceRequest.capacity DeviceSubRequest.capacity DeviceConstraint.distinctAttribute",
  ],
  ["DRAConsumableCapacity", SHARED_DEVICES_SINCE, "Device.allowMultipleAllocations DeviceCapacity.requestPolicy"],
  ["DRADeviceBindingConditions", 36, "Device.bindsToNode Device.bindingConditions Device.bindingFailureConditions"],
  ["DRADeviceTaints", 36, "ExactDeviceRequest.tolerations DeviceSubRequest.tolerations Device.taints"],
  ["DRAExtendedResource", 36, "DeviceClassSpec.extendedResourceName"],
  ["DRAListTypeAttributes", NOT_YET, "DeviceAttribute.bools DeviceAttribute.ints"],
  ["DRAListTypeAttributes", NOT_YET, "DeviceAttribute.strings DeviceAttribute.versions"],
  ["DRANodeAllocatableResources", NOT_YET, "Device.nodeAllocatableResourceMappings"],
  ["DRAPartitionableDevices", 36, "ResourceSliceSpec.sharedCounters ResourceSliceSpec.perDeviceNodeSelection"],
  ["DRAPartitionableDevices", 36, "Device.consumesCounters Device.nodeName Device.nodeSelector Device.allNodes"],
  ["DynamicResourceAllocation", 34, "PodSpec.resourceClaims ResourceRequirements.claims"],
  ["CoordinatedLeaderElection", NOT_YET, "LeaseSpec.strategy LeaseSpec.preferredHolder"],
  ["EnvFiles", 35, "EnvVarSource.fileKeyRef"],
  ["GenericWorkload", NOT_YET, "PodSpec.workloadRef PodSpec.schedulingGroup"],
  ["HostnameOverride", 35, "PodSpec.hostnameOverride"],
  ["HPAConfigurableTolerance", 35, "HPAScalingRules.tolerance"],
  ["ImageVolume", IMAGE_VOLUMES_SINCE, "Volume.image"],
  ["InPlacePodVerticalScaling", 33, "Container.resizePolicy EphemeralContainer.resizePolicy"],
  ["JobManagedBy", 32, "JobSpec.managedBy"],
  ["JobSuccessPolicy", 31, "JobSpec.successPolicy"],
  ["MatchLabelKeysInPodAffinity", 31, "PodAffinityTerm.matchLabelKeys PodAffinityTerm.mismatchLabelKeys"],
  ["MaxUnavailableStatefulSet", NOT_YET, "RollingUpdateStatefulSetStrategy.maxUnavailable"],
  ["MutableCSINodeAllocatableCount", 35, "CSIDriverSpec.nodeAllocatableUpdatePeriodSeconds"],
  ["PodCertificateRequest", NOT_YET, "VolumeProjection.podCertificate"],
  ["PodLevelResources", 34, "PodSpec.resources"],
  ["PodLifecycleSleepAction", 30, "LifecycleHandler.sleep"],
  ["PreferSameTrafficDistribution", 34, "EndpointHints.forNodes"],
  ["ProcMountType", 33, "SecurityContext.procMount"],
  ["RecursiveReadOnlyMounts", 31, "VolumeMount.recursiveReadOnly"],
  ["SELinuxChangePolicy", 33, "PodSecurityContext.seLinuxChangePolicy"],
  ["ServiceTrafficDistribution", 31, "ServiceSpec.trafficDistribution"],
  ["SupplementalGroupsPolicy", 33, "PodSecurityContext.supplementalGroupsPolicy"],
  ["UserNamespacesSupport", 33, "PodSpec.hostUsers"],
  [
    "VolumeAttributesClass",
    34,
    "PersistentVolumeClaimSpec.volumeAttributesClassName PersistentVolumeSpec.volumeAttributesClassName",
  ],
  ["VolumeLimitScaling", NOT_YET, "CSIDriverSpec.preventPodSchedulingIfMissing"],
];

/** By the field's name. */
const PECULIARITIES: Readonly<Record<string, Partial<FeatureGate>>> = {
  distinctAttribute: { keptUntil: 34 },
  tolerations: { keptUntil: 34 },
  // The whole volume is omitted, and is found by this field.
  image: { keptUntil: Infinity },
  stopSignal: { dropsEmptyHolder: true },
};

const gatedFields = new Map<string, [field: string, gate: FeatureGate][]>();
for (const [name, onSince, fields] of GATES) {
  for (const [type = "", field = ""] of fields.split(" ").map((place) => place.split("."))) {
    gatedFields.set(type, [...(gatedFields.get(type) ?? []), [field, { name, onSince, ...PECULIARITIES[field] }]]);
  }
}
// Earlier releases refuse the restart policy of a main container, and an init container may always have one.
gatedFields.get("Container")?.push([
  "restartPolicy",
  {
    name: "ContainerRestartRules",
    onSince: 35,
    reaches: (path, release, value) => release === 34 && (path.at(-2) === "containers" || value !== "Always"),
  },
]);

export function gatedFieldsOf(typeName: string): readonly (readonly [field: string, gate: FeatureGate])[] {
  return gatedFields.get(typeName) ?? [];
}
