import { canonicalJson, type Json } from "./json.ts";

const LONGEST_QUOTE = 80;

export function truncate(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

/** A user's value as a message shows it: as JSON, and short. */
export function quote(value: Json | undefined): string {
  if (typeof value === "string") return JSON.stringify(truncate(value, LONGEST_QUOTE));
  return truncate(canonicalJson(value), LONGEST_QUOTE);
}

/** `a, b or c` */
export function enumerate(items: readonly string[], conjunction: "and" | "or"): string {
  if (items.length <= 1) return items.join("");
  return `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Ends a text that another sentence is to follow. */
export const asSentence = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`);
