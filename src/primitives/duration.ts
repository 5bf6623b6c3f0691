import { MAX_INT64, MIN_INT64 } from "./json.ts";

export const SECOND = 1_000_000_000n;

const UNITS: Readonly<Record<string, bigint>> = {
  ns: 1n,
  us: 1_000n,
  µs: 1_000n,
  μs: 1_000n,
  ms: 1_000_000n,
  s: SECOND,
  m: 60n * SECOND,
  h: 3600n * SECOND,
};

/** Nanoseconds in a Go duration such as `1h30m` or `-1.5s`. */
export function parseDuration(text: string): bigint | undefined {
  const terms = text.replace(/^[+-]/, "");
  if (terms === "0") return 0n;
  if (terms === "" || terms.length > 1024) return undefined;
  const term = /(?=\.?\d)(\d*)(?:\.(\d*))?([nu\u00b5\u03bcm]s|[smh])/y;
  let total = 0n;
  while (term.lastIndex < terms.length) {
    const match = term.exec(terms);
    if (!match) return undefined;
    const [, whole = "", fraction = "", unit = ""] = match;
    total += (BigInt(whole + fraction) * (UNITS[unit] ?? 0n)) / 10n ** BigInt(fraction.length);
  }
  const nanos = text.startsWith("-") ? -total : total;
  return nanos >= MIN_INT64 && nanos <= MAX_INT64 ? nanos : undefined;
}

/** Each unit's exact spellings, and the start of its long ones. */
const LOOSE_UNITS: readonly (readonly [RegExp, bigint])[] = [
  [/^(ns$|nano)/, 1n],
  [/^([u\u00b5]s$|micro)/, 1_000n],
  [/^(ms$|milli)/, 1_000_000n],
  [/^(s$|sec)/, SECOND],
  [/^(m$|min)/, 60n * SECOND],
  [/^(hr?$|hour)/, 3600n * SECOND],
  [/^(d$|day)/, 86_400n * SECOND],
  [/^(wk?$|week)/, 604_800n * SECOND],
];

/** OpenAPI's `duration`: a Go duration, or any text in which something like `3 days` appears. */
export function parseLooseDuration(text: string): bigint | undefined {
  let total = parseDuration(text);
  if (total !== undefined || text.length > 1024) return total;
  for (const [, amount = "", unit = ""] of text.matchAll(/(\d+)\s*([A-Za-z\u00b5]+)/g)) {
    const nanos = LOOSE_UNITS.find(([spelling]) => spelling.test(unit.toLowerCase()))?.[1];
    if (nanos !== undefined) total = (total ?? 0n) + BigInt(amount) * nanos;
  }
  return total;
}
