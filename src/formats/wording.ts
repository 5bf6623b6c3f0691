import { distance } from "fastest-levenshtein";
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

/** The same for two words that differ by swapped letters, which is one slip and not two. */
const lettersOf = (word: string): string => [...word.toLowerCase()].sort().join("");

/** The candidate that a typo most likely meant, if any is close. */
export function nearest(typed: string, candidates: Iterable<string>): string | undefined {
  if (typed.length > 256) return undefined;
  let best: string | undefined;
  let bestDistance = Math.max(typed.length > 3 ? 2 : 1, Math.floor(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    let edits = distance(typed.toLowerCase(), candidate.toLowerCase());
    if (edits === 2 && lettersOf(typed) === lettersOf(candidate)) edits = 1;
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best;
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(typed: string, candidates: Iterable<string>): string {
  const suggestion = nearest(typed, candidates);
  return suggestion === undefined ? "" : ` Did you mean ${quote(suggestion)}?`;
}
