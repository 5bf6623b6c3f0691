import { metadataOf } from "../kubernetes/identity.ts";
import { LAST_APPLIED } from "../kubernetes/update.ts";
import type { Strictness } from "../policy/profile.ts";
import { type JsonObject, jsonEquals, listOrEmpty, objectOrEmpty, omit } from "../primitives/json.ts";
import type { Subject } from "./subject.ts";

/** The accounts of kube-controller-manager that write objects on behalf of an owner. */
const CONTROLLERS = new Set([
  "system:kube-controller-manager",
  ...[
    "cronjob-controller",
    "daemon-set-controller",
    "deployment-controller",
    "endpoint-controller",
    "endpointslice-controller",
    "endpointslicemirroring-controller",
    "ephemeral-volume-controller",
    "generic-garbage-collector",
    "job-controller",
    "replicaset-controller",
    "replication-controller",
    "resource-claim-controller",
    "root-ca-cert-publisher",
    "service-account-controller",
    "statefulset-controller",
  ].map((name) => `system:serviceaccount:kube-system:${name}`),
]);

const SERVER_WRITTEN = ["managedFields", "resourceVersion", "generation"];

/** An object without what the server writes, which differs after every update. */
export function authored(object: JsonObject, ignoredMetadata: readonly string[] = []): JsonObject {
  const metadata = omit(metadataOf(object), [...SERVER_WRITTEN, ...ignoredMetadata]);
  const annotations = omit(objectOrEmpty(metadata.annotations), [LAST_APPLIED]);
  return { ...omit(object, ["status"]), metadata: { ...metadata, annotations } };
}

function dropsFinalizer(object: JsonObject, old: JsonObject): boolean {
  const [kept, before] = [listOrEmpty(metadataOf(object).finalizers), new Set(listOrEmpty(metadataOf(old).finalizers))];
  return kept.length < before.size && kept.every((finalizer) => before.has(finalizer));
}

/** How far the denials of modules give way, so that they do not break what already runs. */
export interface Leniency {
  /** Why all of them only warn. */
  readonly reason?: string;
  readonly excusesOld: boolean;
}

export function leniencyFor({ object, oldObject, operation, username }: Subject, strict: Strictness): Leniency {
  if (!strict.controllers && CONTROLLERS.has(username))
    return { reason: "a controller sent this for its owner.", excusesOld: false };
  if (operation !== "UPDATE" || !object || !oldObject) return { excusesOld: false };
  const isFinalizing = dropsFinalizer(object, oldObject);
  if (isFinalizing && jsonEquals(authored(object, ["finalizers"]), authored(oldObject, ["finalizers"])))
    return { reason: "this update removes a finalizer.", excusesOld: false };
  return { excusesOld: !strict.oldViolations || (isFinalizing && Boolean(metadataOf(oldObject).deletionTimestamp)) };
}
