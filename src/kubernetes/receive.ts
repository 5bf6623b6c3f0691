import type { JsonObject } from "../primitives/json.ts";
import { serverSideApply } from "./apply.ts";
import { placeInNamespace, prepareCreation } from "./creation.ts";
import { decodeCustom } from "./custom/decode.ts";
import { type Decoded, type DecodeOptions, decode } from "./decode.ts";
import type { Kind } from "./kinds.ts";
import { isExported, prepareUpdate, previouslyApplied } from "./update.ts";

export interface Reception extends DecodeOptions {
  /** For an object that names none. */
  readonly namespace: string;
  /** In RFC 3339. */
  readonly now: string;
}

export interface Received extends Decoded {
  readonly oldObject: JsonObject | null;
}

const ANY_RESOURCE = { "x-kubernetes-preserve-unknown-fields": true };

export function decodeAs(source: JsonObject, kind: Kind, options: DecodeOptions): Decoded {
  if (kind.origin === "built-in" || kind.origin === "retired") return decode(source, kind.struct, options);
  return decodeCustom(source, kind.origin === "custom" ? kind.served.schema : ANY_RESOURCE, options.release);
}

/** The object that a cluster holds once it has accepted this manifest. */
export function asStored(source: JsonObject, kind: Kind, reception: Reception): JsonObject {
  const { object } = decodeAs(source, kind, reception);
  placeInNamespace(object, kind, reception.namespace);
  if (isExported(source)) return object;
  const { status } = object;
  prepareCreation(object, kind, reception.release, reception.now);
  // A manifest only has a status when it describes what a controller has written since.
  if (source.status && status) object.status = status;
  return object;
}

/** The object as the server's validation and its validating webhooks would see it. */
export function receive(
  source: JsonObject,
  previous: JsonObject | undefined,
  kind: Kind,
  reception: Reception,
): Received {
  const decoded = decodeAs(source, kind, reception);
  const { object: created, problems, differsForValidation } = decoded;
  if (!previous) {
    placeInNamespace(created, kind, reception.namespace);
    const warnings = prepareCreation(created, kind, reception.release, reception.now);
    const { omissions } = decoded;
    return { object: created, oldObject: null, problems: problems.concat(warnings), differsForValidation, omissions };
  }
  const oldObject = asStored({ ...previous, apiVersion: source.apiVersion ?? "" }, kind, reception);
  // A custom resource gets its defaults anew on each read, so nothing of the old one lingers.
  const merges = kind.origin === "built-in" && previous.apiVersion === source.apiVersion;
  const merged = merges && serverSideApply(oldObject, previouslyApplied(previous), source, kind.struct);
  const { object, omissions } = merged ? decodeAs(merged, kind, reception) : decoded;
  placeInNamespace(object, kind, reception.namespace);
  prepareUpdate(object, oldObject, kind);
  return { object, oldObject, problems, differsForValidation, omissions };
}
