import type { FieldPath } from "../primitives/field-path.ts";
import { type JsonObject, objectsIn } from "../primitives/json.ts";
import { groupKindOf, groupVersionKind, metadataOf } from "./identity.ts";

const TEMPLATE = ["spec", "template"];

/** Where each built-in kind that makes Pods describes them. */
export const POD_TEMPLATES: ReadonlyMap<string, FieldPath> = new Map([
  ["core/Pod", []],
  ["core/ReplicationController", TEMPLATE],
  ["apps/DaemonSet", TEMPLATE],
  ["apps/Deployment", TEMPLATE],
  ["apps/ReplicaSet", TEMPLATE],
  ["apps/StatefulSet", TEMPLATE],
  ["batch/Job", TEMPLATE],
  ["batch/CronJob", ["spec", "jobTemplate", ...TEMPLATE]],
]);

/** The kind of the object that has made this one and speaks for it, such as `apps/Deployment` for a ReplicaSet. */
export function controllerKindOf(object: JsonObject): string | undefined {
  const owner = objectsIn(metadataOf(object).ownerReferences).find(({ controller }) => controller === true);
  return owner && groupKindOf(groupVersionKind(owner));
}
