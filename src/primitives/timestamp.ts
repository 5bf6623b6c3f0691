import { SECOND } from "./duration.ts";

// Go also takes a one-digit hour, and a comma before the fraction.
const RFC_3339 = /^(\d{4}-\d\d-\d\d)T(\d\d?):([0-5]\d):([0-5]\d)(?:[.,](\d+))?(?:Z|([+-])(\d\d):(\d\d))$/;

/** Nanoseconds from the epoch to the start of a day such as `2024-02-29`. */
export function parseDate(text: string): bigint | undefined {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return undefined;
  const date = new Date(`${text}T00:00:00Z`);
  // Date rolls 30 February over into March.
  return date.getUTCDate() === Number(text.slice(8)) ? BigInt(date.getTime()) * 1_000_000n : undefined;
}

/** Nanoseconds since the epoch. */
export function parseTimestamp(text: string): bigint | undefined {
  const match = RFC_3339.exec(text);
  if (!match) return undefined;
  const [, date = "", hour, minute, second, fraction = "", sign, zoneHours = "0", zoneMinutes = "0"] = match;
  const midnight = parseDate(date);
  if (midnight === undefined || Number(hour) > 23 || Number(zoneHours) > 24 || Number(zoneMinutes) > 60) {
    return undefined;
  }
  const offset = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  const seconds = (Number(hour) * 60 + Number(minute) - offset) * 60 + Number(second);
  return midnight + BigInt(seconds) * SECOND + BigInt(fraction.slice(0, 9).padEnd(9, "0"));
}

/** The part of a timestamp below one second; never negative. */
export function nanosOf(timestamp: bigint): bigint {
  return ((timestamp % SECOND) + SECOND) % SECOND;
}

export function secondsOf(timestamp: bigint): number {
  return Number((timestamp - nanosOf(timestamp)) / SECOND);
}

/** RFC 3339 in UTC. The fraction has `digits` digits, or as many as it needs. */
export function formatTimestamp(timestamp: bigint, digits?: number): string {
  const nanos = nanosOf(timestamp).toString().padStart(9, "0");
  const fraction = digits === undefined ? nanos.replace(/0+$/, "") : nanos.slice(0, digits);
  return new Date(secondsOf(timestamp) * 1000).toISOString().replace(".000", fraction && `.${fraction}`);
}

/** OpenAPI's `date-time`, which the server checks more loosely than it parses. */
export function isDateTime(text: string): boolean {
  const [date = "", time = ""] = text.toLowerCase().split("t");
  return parseDate(date) !== undefined && /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)$/.test(time);
}
