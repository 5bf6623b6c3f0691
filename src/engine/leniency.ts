import { BUILT_IN_CONTROLLERS } from "../kubernetes/controllers.ts";
import { metadataOf } from "../kubernetes/identity.ts";
import { LAST_APPLIED } from "../kubernetes/update.ts";
import type { Selection } from "../policy/selection.ts";
import { childAt } from "../primitives/field-path.ts";
import { matchesGlob } from "../primitives/glob.ts";
import { type JsonObject, jsonEquals, listOrEmpty, objectOrEmpty, omit } from "../primitives/json.ts";
import type { Subject } from "./subject.ts";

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

export const isController = (username: string, { trustedControllers }: Selection): boolean =>
  BUILT_IN_CONTROLLERS.has(username) || trustedControllers.some((pattern) => matchesGlob(pattern, username));

/** An annotation makes the deployment controller copy an old template back, and no owner was judged for that. */
function isRollback({ kind, object, oldObject, username }: Subject): boolean {
  if (kind.groupKind !== "apps/Deployment" || !BUILT_IN_CONTROLLERS.has(username)) return false;
  return !jsonEquals(childAt(object?.spec, "template"), childAt(oldObject?.spec, "template"));
}

export function leniencyFor(subject: Subject, selection: Selection): Leniency {
  const { object, oldObject, operation, username } = subject;
  const { strict } = selection;
  if (!strict.controllers && isController(username, selection) && !isRollback(subject))
    return { reason: "a controller sent this for its owner.", excusesOld: false };
  if (operation !== "UPDATE" || !object || !oldObject) return { excusesOld: false };
  const isFinalizing = dropsFinalizer(object, oldObject);
  if (isFinalizing && jsonEquals(authored(object, ["finalizers"]), authored(oldObject, ["finalizers"])))
    return { reason: "this update removes a finalizer.", excusesOld: false };
  return { excusesOld: !strict.oldViolations || (isFinalizing && Boolean(metadataOf(oldObject).deletionTimestamp)) };
}
