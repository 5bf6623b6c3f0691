import { Boxed } from "../cel/values.ts";
import { metadataOf } from "../kubernetes/identity.ts";
import { decodeBase64 } from "../primitives/base64.ts";
import { isObject, type Json, type JsonObject, objectOrEmpty, omit, stringOrEmpty } from "../primitives/json.ts";
import { Unknowable } from "./expression.ts";

/** What stands for a blanked value in text. Any value of a Secret's data is base64, and so is this. */
const BLANK = "KHJlZGFjdGVkKQ==";
/** Annotations in which tools keep a copy of the object, or of a token. */
const COPIES = /last-applied|\/original$|\/applied$|token-secret\.value$/;
/** A shorter value is too likely to be in an annotation by chance. */
const SHORTEST_SOUGHT = 6;
const MOST_SOUGHT = 64;

const isSecret = ({ apiVersion, kind }: JsonObject): boolean => kind === "Secret" && apiVersion === "v1";

function mapSecret(secret: JsonObject, change: (value: Json, annotation?: string) => Json): JsonObject {
  const mapped = (map: Json | undefined, isAnnotations: boolean): Json =>
    Object.fromEntries(
      Object.entries(objectOrEmpty(map)).map(([key, value]) => [key, change(value, isAnnotations ? key : undefined)]),
    );
  const { data, stringData } = secret;
  const { annotations } = metadataOf(secret);
  return {
    ...secret,
    ...(data !== undefined && { data: mapped(data, false) }),
    ...(stringData !== undefined && { stringData: mapped(stringData, false) }),
    metadata: { ...metadataOf(secret), ...(annotations !== undefined && { annotations: mapped(annotations, true) }) },
  };
}

/** A copy that may leave the cluster: a Secret keeps its keys and loses its values, and nothing keeps managedFields. */
export function redact(object: JsonObject): JsonObject {
  const lean = isObject(object.metadata) ? { ...object, metadata: omit(object.metadata, ["managedFields"]) } : object;
  if (!isSecret(object)) return lean;
  const encoded = Object.values(objectOrEmpty(object.data)).slice(0, MOST_SOUGHT).map(stringOrEmpty);
  const sought = [
    ...encoded,
    ...encoded.map((text) => new TextDecoder().decode(decodeBase64(text))),
    ...Object.values(objectOrEmpty(object.stringData)).slice(0, MOST_SOUGHT).map(stringOrEmpty),
  ].filter((text) => text.length >= SHORTEST_SOUGHT);
  return mapSecret(lean, (value, annotation) => {
    const isCopy =
      annotation === undefined || COPIES.test(annotation) || sought.some((text) => stringOrEmpty(value).includes(text));
    return isCopy ? BLANK : value;
  });
}

const SECRET = { reason: "redacted", message: "The rule needs a value of a Secret, and those stay in the cluster." };

/** A value that was blanked, or is still to come. Whatever looks into it is skipped. */
export class Redacted extends Boxed {
  private readonly cause: typeof SECRET;

  constructor(cause: { readonly reason: string; readonly message: string } = SECRET) {
    super();
    this.cause = cause;
  }

  get kind(): never {
    throw new Unknowable(this.cause.reason, this.cause.message);
  }

  identity(): never {
    return this.kind;
  }
}

/** Throws `Unknowable` if a blanked value is at, or anywhere below, this one. */
export function requireReadable(value: Json | undefined): void {
  if (value instanceof Redacted) value.identity();
  if (typeof value === "object" && value !== null) for (const member of Object.values(value)) requireReadable(member);
}

/** Makes the blanks of a redacted object known to rules. */
export function markBlanks<T extends JsonObject | null>(object: T): T {
  if (!object || !isSecret(object)) return object;
  return mapSecret(object, (value) => (value === BLANK ? (new Redacted() as unknown as Json) : value)) as T;
}
