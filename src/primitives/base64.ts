import { toBase64 } from "@exodus/bytes/base64.js";
import { utf8 } from "./text.ts";

export function isBase64(text: string): boolean {
  return text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text);
}

/** Go's decoder passes over line breaks, and no other white space. */
export function withoutLineBreaks(text: string): string {
  return text.replace(/[\r\n]/g, "");
}

export function decodeBase64(text: string): Uint8Array | undefined {
  const joined = withoutLineBreaks(text);
  return isBase64(joined) ? Uint8Array.from(atob(joined), (char) => char.charCodeAt(0)) : undefined;
}

export function encodeBase64(text: string): string {
  return toBase64(utf8(text));
}
