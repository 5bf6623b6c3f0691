import type { FieldPath } from "../primitives/field-path.ts";
import { type Json, type JsonObject, objectOrEmpty, objectsIn, stringOrEmpty } from "../primitives/json.ts";
import { PLACEHOLDER_UID } from "./creation.ts";
import { labelsOf, metadataOf, nameOf, namespaceOf } from "./identity.ts";

/** The kinds that controllers make, by the type that describes one inside its owner. */
export const MADE_FROM: ReadonlyMap<string, { readonly apiVersion: string; readonly kind: string }> = new Map([
  ["DeploymentSpec", { apiVersion: "apps/v1", kind: "ReplicaSet" }],
  ["JobTemplateSpec", { apiVersion: "batch/v1", kind: "Job" }],
  ["PodTemplateSpec", { apiVersion: "v1", kind: "Pod" }],
  ["PersistentVolumeClaimTemplate", { apiVersion: "v1", kind: "PersistentVolumeClaim" }],
  ["ResourceClaimTemplateSpec", { apiVersion: "resource.k8s.io/v1", kind: "ResourceClaim" }],
]);

/** The account of the controller that makes objects for an owner of each kind. */
const MAKERS = new Map([
  ["CronJob", "cronjob-controller"],
  ["DaemonSet", "daemon-set-controller"],
  ["Deployment", "deployment-controller"],
  ["Job", "job-controller"],
  ["Pod", "ephemeral-volume-controller"],
  ["ReplicationController", "replication-controller"],
  ["ResourceClaimTemplate", "resource-claim-controller"],
  ["StatefulSet", "statefulset-controller"],
]);

const [HASH, SCHEDULED_MINUTE] = ["5d8f7c9b64", "29000000"];
const HASH_LABEL = "pod-template-hash";

export interface Owner {
  readonly kind: string;
  readonly name: string;
}

/** An object as its controller would send it. */
export interface Offspring {
  readonly object: JsonObject;
  /** Where in the owner it is described. */
  readonly at: FieldPath;
  /** The controller's service account in kube-system. */
  readonly account: string;
}

/** The object that directly owns what is made from a template. A Deployment and a CronJob work through another. */
function parentOf(owner: JsonObject, kind: string): Owner & { readonly apiVersion: Json } {
  const name = nameOf(owner);
  if (kind === "PersistentVolumeClaim") return { apiVersion: "v1", kind: "Pod", name };
  if (kind === "Pod" && owner.kind === "Deployment")
    return { apiVersion: "apps/v1", kind: "ReplicaSet", name: `${name}-${HASH}` };
  if (kind === "Pod" && owner.kind === "CronJob")
    return { apiVersion: "batch/v1", kind: "Job", name: `${name}-${SCHEDULED_MINUTE}` };
  return { apiVersion: owner.apiVersion ?? "", kind: stringOrEmpty(owner.kind), name };
}

/** What a controller adds to the metadata of a template. */
function additions({ kind, name }: Owner): { readonly name?: string; readonly labels?: JsonObject } {
  switch (kind) {
    case "Deployment":
      return { name: `${name}-${HASH}`, labels: { [HASH_LABEL]: HASH } };
    case "ReplicaSet":
      return { labels: name.endsWith(HASH) ? { [HASH_LABEL]: HASH } : {} };
    case "CronJob":
      return { name: `${name}-${SCHEDULED_MINUTE}` };
    case "Job":
      return { labels: { "job-name": name, "batch.kubernetes.io/job-name": name } };
    case "DaemonSet":
      return { labels: { "controller-revision-hash": HASH, "pod-template-generation": "1" } };
    case "StatefulSet": {
      const labels = { "controller-revision-hash": `${name}-${HASH}`, "apps.kubernetes.io/pod-index": "0" };
      return { name: `${name}-0`, labels: { ...labels, "statefulset.kubernetes.io/pod-name": `${name}-0` } };
    }
    default:
      return {};
  }
}

/** What a controller makes of a value of one of the types of `MADE_FROM`, at a path in its owner. */
export function offspringOf(owner: JsonObject, type: string, value: JsonObject, path: FieldPath): Offspring {
  const { apiVersion = "", kind = "" } = MADE_FROM.get(type) ?? {};
  const { replicas = 1, selector = null, template = null } = value;
  const metadata = { labels: labelsOf(objectOrEmpty(template)), annotations: metadataOf(owner).annotations ?? {} };
  const [source, at] =
    kind === "ReplicaSet" ? [{ metadata, spec: { replicas, selector, template } }, []] : [value, path];

  const parent = parentOf(owner, kind);
  const { name, labels } = additions(parent);
  const { annotations = {}, finalizers = [] } = metadataOf(source);
  const object = {
    apiVersion,
    kind,
    metadata: {
      ...(name && { name }),
      generateName: `${parent.name}-`,
      namespace: namespaceOf(owner),
      labels: { ...labelsOf(source), ...labels },
      annotations,
      finalizers,
      ownerReferences: [{ ...parent, uid: PLACEHOLDER_UID, controller: true, blockOwnerDeletion: true }],
    },
    spec: source.spec ?? {},
  };
  return { object, at, account: MAKERS.get(parent.kind) ?? "replicaset-controller" };
}

/** The workloads for which a controller may have made an object, as far as its owner and their names tell. */
export function ownersOf(object: JsonObject): Owner[] {
  const controller = objectsIn(metadataOf(object).ownerReferences).find((reference) => reference.controller === true);
  if (!controller && object.kind === "PersistentVolumeClaim") {
    // A StatefulSet's claim is named TEMPLATE-SET-INDEX.
    const words = nameOf(object).split("-").slice(1, -1);
    return words.map((_, index) => ({ kind: "StatefulSet", name: words.slice(index).join("-") }));
  }
  if (!controller) return [];
  const owner = { kind: stringOrEmpty(controller.kind), name: stringOrEmpty(controller.name) };
  const [, stem = "", suffix = ""] = /^(.+)-([^-]+)$/.exec(owner.name) ?? [];
  if (owner.kind === "ReplicaSet" && suffix === labelsOf(object)[HASH_LABEL])
    return [owner, { kind: "Deployment", name: stem }];
  return owner.kind === "Job" && /^\d{8,}$/.test(suffix) ? [owner, { kind: "CronJob", name: stem }] : [owner];
}
