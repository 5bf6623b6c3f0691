import { lazy } from "./lazy.ts";

/** The only three-letter names in the IANA database. JavaScript knows more, such as PST. */
const ABBREVIATIONS = ["CET", "EET", "EST", "GMT", "HST", "MET", "MST", "PRC", "ROC", "ROK", "UCT", "UTC", "WET"];

/** These lack the aliases, but are known without the 25 ms that the first formatter takes. */
const canonicalNames = lazy(() => new Set(Intl.supportedValuesOf("timeZone")));

function resolve(name: string): string | undefined {
  try {
    return new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

/** A name in the IANA database. The server looks it up as a file, so its case matters. */
export function isTimeZone(name: string): boolean {
  if (name.length === 3) return ABBREVIATIONS.includes(name);
  if (canonicalNames().has(name)) return true;
  const resolved = /^(?!SystemV)[A-Z][\w+-]*(\/[A-Z][\w+-]*){0,2}$/.test(name) ? resolve(name) : undefined;
  // An alias resolves to another name, which tells nothing of its own case.
  return resolved !== undefined && (resolved === name || resolved.toLowerCase() !== name.toLowerCase());
}
