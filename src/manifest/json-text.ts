import { isObject, type Json, nestsDeeperThan, setOwn } from "../primitives/json.ts";
import { LIMITS } from "../primitives/limits.ts";
import { resolvePlain } from "./scalar.ts";

/** The digits come first, which lets the search skip ahead. */
const LONG_NUMBER = /\d\d\d\d\d\d\d\d\d{8}(?<=[:,[\s-]\d{16})/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[-+.\w]*/g;
const LONG_INTEGER = /^-?\d{16,19}$/;

/** `quoted` is the same value with its long integers as strings. */
function restoreIntegers(rounded: Json, quoted: Json): Json {
  if (typeof rounded === "number") return typeof quoted === "string" ? resolvePlain(quoted) : rounded;
  if (typeof rounded !== "object" || rounded === null) return rounded;
  const [members, texts] = [rounded, quoted] as [Record<string, Json>, Record<string, Json>];
  for (const key of Object.keys(members))
    setOwn(members, key, restoreIntegers(members[key] ?? null, texts[key] ?? null));
  return rounded;
}

/** `JSON.parse`, but exact for integers above 2^53. */
export function fromJsonText(text: string, rounded: Json = JSON.parse(text)): Json {
  if (!LONG_NUMBER.test(text) || nestsDeeperThan(rounded, 2 * LIMITS.nesting)) return rounded;
  const quoted = text.replace(STRING_OR_NUMBER, (token) => (LONG_INTEGER.test(token) ? `"${token}"` : token));
  return quoted.length === text.length ? rounded : restoreIntegers(rounded, JSON.parse(quoted));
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
