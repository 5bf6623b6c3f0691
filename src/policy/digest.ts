import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { canonicalJson, type Json } from "../primitives/json.ts";
import { utf8 } from "../primitives/text.ts";

/** A digest of content, not of text: comments, layout and the order of keys do not count. */
export function digestOf(content: unknown): string {
  return `sha256:${bytesToHex(sha256(utf8(canonicalJson(content as Json))))}`;
}
