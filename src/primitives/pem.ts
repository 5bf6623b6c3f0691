import { decodeBase64 } from "./base64.ts";

export interface PemBlock {
  /** Such as `CERTIFICATE`. */
  readonly label: string;
  readonly bytes: Uint8Array;
}

/** Whether the bytes are one DER sequence, whole. What is inside is not read. */
export function isDerSequence(bytes: Uint8Array): boolean {
  const [tag, first = 0] = bytes;
  const lengthBytes = first < 0x80 ? 0 : first - 0x80;
  const length =
    lengthBytes === 0 ? first : bytes.subarray(2, 2 + lengthBytes).reduce((sum, byte) => sum * 256 + byte, 0);
  return tag === 0x30 && bytes.length === 2 + lengthBytes + length;
}

/** The well-formed blocks of a PEM file. Other text is passed over. */
export function pemBlocks(text: string): PemBlock[] {
  const blocks = text.matchAll(/^-----BEGIN ([A-Z\d ]+)-----([^-]*)-----END \1-----/gm);
  return [...blocks].flatMap(([, label = "", body = ""]) => {
    const bytes = decodeBase64(body.replace(/[ \t]/g, ""));
    return bytes ? [{ label, bytes }] : [];
  });
}
