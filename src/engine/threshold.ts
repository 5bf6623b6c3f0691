import { InputError } from "../primitives/errors.ts";
import { quote } from "../primitives/wording.ts";
import type { Verdict } from "./verdict.ts";

const CONDITIONS = new Map<string, (verdict: Verdict) => boolean>([
  ["deny", ({ verdict }) => verdict === "deny"],
  ["warn", ({ verdict }) => verdict !== "allow"],
  ["skipped", ({ summary }) => summary.skipped > 0],
]);

/** Reads a `fail` list, such as `deny,skipped`, into a test of whether a verdict fails. */
export function parseThreshold(list: string): (verdict: Verdict) => boolean {
  const names = list.split(",").map((name) => name.trim());
  const conditions = names.filter(Boolean).map((name) => {
    const condition = CONDITIONS.get(name);
    if (!condition) throw new InputError(`fail takes deny, warn and skipped, not ${quote(name)}.`);
    return condition;
  });
  return (verdict) => conditions.some((condition) => condition(verdict));
}
