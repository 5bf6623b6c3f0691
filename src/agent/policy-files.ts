import { LimitError } from "../primitives/errors.ts";
import type { JsonObject } from "../primitives/json.ts";
import { byteLength } from "../primitives/text.ts";
import { PACKED_POLICY } from "./names.ts";
import { pack } from "./packing.ts";

/** `kubectl apply` repeats an object in an annotation, and annotations hold 256 KiB. */
const ANNOTATION_BYTES = 255 * 1024;
const CONFIG_MAP_BYTES = 1024 * 1024;

/** Go writes each of these characters in six bytes. */
export const fitsClientSideApply = (files: JsonObject): boolean =>
  byteLength(JSON.stringify(files).replace(/[<>&\u2028\u2029]/g, "\\u0000")) <= ANNOTATION_BYTES;

/** Policies as the fields of a ConfigMap: readable where they fit, and otherwise compressed. */
export function policyFiles(text: string): JsonObject {
  const plain = { data: { "policy.yaml": text } };
  if (fitsClientSideApply(plain)) return plain;
  const packed = pack(text);
  if (Buffer.byteLength(packed, "base64") > CONFIG_MAP_BYTES)
    throw new LimitError("Even compressed, the policies are larger than the 1 MiB that a ConfigMap holds.");
  return { binaryData: { [PACKED_POLICY]: packed } };
}
