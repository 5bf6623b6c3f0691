import { isObject, type Json } from "../formats/json.ts";
import { readDocuments } from "./document.ts";
import { Source } from "./source.ts";

/** The digits come first, which lets the search skip ahead. */
const LONG_NUMBER = /\d\d\d\d\d\d\d\d\d{8}(?<=[:,[\s-]\d{16})/;

/** `JSON.parse`, but exact for integers above 2^53. */
export function fromJsonText(text: string): Json {
  const rounded = JSON.parse(text);
  if (!LONG_NUMBER.test(text)) return rounded;
  const [document] = readDocuments(new Source("", text));
  return document && "value" in document ? document.value : rounded;
}

function exactText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(exactText).join()}]`;
  if (!isObject(value)) return typeof value === "bigint" ? String(value) : JSON.stringify(value);
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${exactText(member)}`).join()}}`;
}

/** `JSON.stringify`, but also for those integers. */
export function toJsonText(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return exactText(value);
  }
}
