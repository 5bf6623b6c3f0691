import { distance } from "fastest-levenshtein";
import { quote } from "./wording.ts";

/** The same for two words that differ by swapped letters, which is one slip and not two. */
const lettersOf = (word: string): string => [...word.toLowerCase()].sort().join("");

/** So few edits that two names can hardly both be meant. */
export const SLIP = 2;

/** The candidate that a typo most likely meant, if any is close. */
export function nearest(typed: string, candidates: Iterable<string>, mostEdits: number = Infinity): string | undefined {
  if (typed.length > 256) return undefined;
  let best: string | undefined;
  let bestDistance = Math.min(mostEdits, Math.max(typed.length > 3 ? 2 : 1, Math.floor(typed.length / 3))) + 1;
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
