import { metadataOf } from "../../kubernetes/identity.ts";
import type { Site } from "../../kubernetes/site.ts";
import { LAST_APPLIED } from "../../kubernetes/update.ts";
import type { Strictness } from "../../policy/profile.ts";
import {
  canonicalJson,
  isObject,
  type Json,
  type JsonObject,
  jsonEquals,
  listOrEmpty,
  omit,
} from "../../primitives/json.ts";
import { WAS_SO_BEFORE } from "../amend.ts";
import type { Observations } from "../observations.ts";
import type { Subject } from "../subject.ts";
import type { Violation } from "./run.ts";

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

function authoredMetadata(metadata: JsonObject): JsonObject {
  const { annotations } = metadata;
  return {
    ...omit(metadata, SERVER_WRITTEN),
    annotations: isObject(annotations) ? omit(annotations, [LAST_APPLIED]) : {},
  };
}

function authored(object: JsonObject, ignoredMetadata: readonly string[] = []): JsonObject {
  return { ...omit(object, ["status"]), metadata: omit(authoredMetadata(metadataOf(object)), ignoredMetadata) };
}

/** What the server writes differs after every update, and would make every violation look new. */
function comparableValue({ value, parent, step }: Site): Json | undefined {
  if (!isObject(value) || parent?.parent) return value;
  if (!parent) return authored(value);
  return step === "metadata" ? authoredMetadata(value) : value;
}

function identityOf({ rule, site, error }: Violation): string {
  return `${rule} ${error ?? false} ${site.identity} ${canonicalJson(comparableValue(site))}`;
}

function dropsFinalizer(object: JsonObject, old: JsonObject): boolean {
  const [kept, before] = [listOrEmpty(metadataOf(object).finalizers), new Set(listOrEmpty(metadataOf(old).finalizers))];
  return kept.length < before.size && kept.every((finalizer) => before.has(finalizer));
}

function asWarning(violation: Violation, reason: string): Violation {
  return violation.action === "deny"
    ? { ...violation, action: "warn", message: `${violation.message} (${reason})` }
    : violation;
}

/** Each old violation excuses one new one, so that a copy of a bad list item is still denied. */
function excuseOld(violations: readonly Violation[], old: readonly Violation[]): Violation[] {
  const unused = new Map<string, number>();
  for (const identity of old.map(identityOf)) unused.set(identity, (unused.get(identity) ?? 0) + 1);
  return violations.map((violation) => {
    const identity = identityOf(violation);
    const left = unused.get(identity) ?? 0;
    unused.set(identity, left - 1);
    return left > 0 ? asWarning(violation, WAS_SO_BEFORE) : violation;
  });
}

/** Turns into warnings the denials that would break what already runs. */
export function soften(
  found: Observations<Violation>,
  subject: Subject,
  strict: Strictness,
  violationsOf: (subject: Subject) => readonly Violation[],
): readonly Violation[] {
  const { items } = found;
  const { object, oldObject } = subject;
  if (!found.hasDenials) return items;
  if (!strict.controllers && CONTROLLERS.has(subject.username)) {
    return items.map((violation) => asWarning(violation, "Only a warning: a controller sent this for its owner."));
  }
  if (subject.operation !== "UPDATE" || !object || !oldObject) return items;

  const isFinalizing = dropsFinalizer(object, oldObject);
  if (isFinalizing && jsonEquals(authored(object, ["finalizers"]), authored(oldObject, ["finalizers"]))) {
    return items.map((violation) => asWarning(violation, "Only a warning: this update removes a finalizer."));
  }
  const isStrict = strict.oldViolations && !(isFinalizing && metadataOf(oldObject).deletionTimestamp);
  // A denial that was dropped from the list could be a new one.
  if (isStrict || found.droppedDenials) return items;
  return excuseOld(items, violationsOf({ ...subject, object: oldObject }));
}
