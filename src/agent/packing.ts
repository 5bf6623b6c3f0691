import { gunzipSync, gzipSync } from "node:zlib";

/** Text as a value of a ConfigMap's `binaryData`. */
export const pack = (text: string): string => gzipSync(text).toString("base64");

export const unpack = (packed: string): string => gunzipSync(Buffer.from(packed, "base64")).toString();
