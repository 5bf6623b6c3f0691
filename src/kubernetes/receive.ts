import { type JsonObject, objectOrEmpty } from "../primitives/json.ts";
import { serverSideApply } from "./apply.ts";
import { placeInNamespace, prepareCreation, runPodPlugins } from "./creation.ts";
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

/** Stands for mutating admission. It gives the object itself, or a copy that shares nothing with it. */
export type Admit = (object: JsonObject, oldObject: JsonObject | null) => JsonObject;

const ANY_RESOURCE = { "x-kubernetes-preserve-unknown-fields": true };

export function decodeAs(source: JsonObject, kind: Kind, options: DecodeOptions): Decoded {
  if (kind.origin === "built-in" || kind.origin === "retired") return decode(source, kind.struct, options);
  const schema = kind.origin === "custom" ? kind.served.schema : ANY_RESOURCE;
  return decodeCustom(
    source,
    schema,
    options.release,
    kind.origin !== "custom" || kind.definition.catalog === undefined,
  );
}

function admitNew(object: JsonObject, kind: Kind, admit: Admit | undefined): JsonObject {
  if (!admit) return object;
  if (kind.groupKind === "core/Pod") runPodPlugins(objectOrEmpty(object.spec));
  return admit(object, null);
}

/** The object that a cluster holds once it has accepted this manifest. */
export function asStored(source: JsonObject, kind: Kind, reception: Reception, admit?: Admit): JsonObject {
  const { object: decoded } = decodeAs(source, kind, reception);
  placeInNamespace(decoded, kind, reception.namespace);
  if (isExported(source)) return decoded;
  const object = admitNew(decoded, kind, admit);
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
  admit?: Admit,
): Received {
  const decoded = decodeAs(source, kind, reception);
  const { problems, differsForValidation } = decoded;
  if (!previous) {
    placeInNamespace(decoded.object, kind, reception.namespace);
    const created = admitNew(decoded.object, kind, admit);
    const warnings = prepareCreation(created, kind, reception.release, reception.now);
    const { omissions } = decoded;
    return { object: created, oldObject: null, problems: problems.concat(warnings), differsForValidation, omissions };
  }
  const oldObject = asStored({ ...previous, apiVersion: source.apiVersion ?? "" }, kind, reception, admit);
  // A custom resource gets its defaults anew on each read, so nothing of the old one lingers.
  const merges = kind.origin === "built-in" && previous.apiVersion === source.apiVersion;
  const merged = merges && serverSideApply(oldObject, previouslyApplied(previous), source, kind.struct);
  const { object, omissions } = merged ? decodeAs(merged, kind, reception) : decoded;
  placeInNamespace(object, kind, reception.namespace);
  prepareUpdate(object, oldObject, kind);
  const admitted = admit?.(object, oldObject) ?? object;
  if (admitted !== object) prepareUpdate(admitted, oldObject, kind);
  return { object: admitted, oldObject, problems, differsForValidation, omissions };
}
