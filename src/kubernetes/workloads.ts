import type { FieldPath } from "../primitives/field-path.ts";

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
