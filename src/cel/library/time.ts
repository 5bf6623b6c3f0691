import { parseDuration, SECOND } from "../../primitives/duration.ts";
import { MAX_INT64, MIN_INT64 } from "../../primitives/json.ts";
import { formatTimestamp, nanosOf, parseTimestamp, secondsOf } from "../../primitives/timestamp.ts";
import { quote } from "../../primitives/wording.ts";
import { spend } from "../budget.ts";
import { fail } from "../errors.ts";
import { type Int, int, Opaque, type OpaqueType } from "../values.ts";
import { parseOrFail } from "./conversions.ts";
import type { Declaration, LiteralCheck } from "./declare.ts";

/** A timestamp or a duration, in nanoseconds. */
export type Time = Opaque<bigint>;

const TIMESTAMP: OpaqueType<bigint> = { name: "google.protobuf.Timestamp", identity: String };
const DURATION: OpaqueType<bigint> = { name: "google.protobuf.Duration", identity: String };
const YEAR_1 = -62_135_596_800n * SECOND;
const YEAR_10000 = 253_402_300_800n * SECOND;
const DAY_MS = 86_400_000;

/** A timestamp keeps the offset from UTC that it was written with, and shows it again as text. */
class Timestamp extends Opaque<bigint> {
  /** Such as `+02:00`. Empty for UTC. */
  readonly offset: string;

  constructor(nanos: bigint, offset: string) {
    super(TIMESTAMP, nanos);
    this.offset = offset;
  }
}

export function timestamp(nanos: bigint, offset = ""): Time {
  return nanos >= YEAR_1 && nanos < YEAR_10000 ? new Timestamp(nanos, offset) : fail("timestamp overflow");
}

export function readTimestamp(text: string): Time | undefined {
  const nanos = parseTimestamp(text);
  return nanos === undefined ? undefined : timestamp(nanos, /[-+](?!00:00)\d\d:\d\d$/.exec(text)?.[0]);
}

export function showTimestamp(time: Time): string {
  const { value, offset } = time as Timestamp;
  if (!offset) return formatTimestamp(value);
  return formatTimestamp(value + BigInt(offsetSeconds(offset, new Date(0))) * SECOND).replace("Z", offset);
}

const shifted = (time: Time, nanos: bigint): Time => timestamp(time.value + nanos, (time as Timestamp).offset);

export function duration(nanos: bigint): Time {
  return nanos >= MIN_INT64 && nanos <= MAX_INT64 ? new Opaque(DURATION, nanos) : fail("integer overflow");
}

export function formatDuration(nanos: bigint): string {
  const seconds = Number(nanos / SECOND) + Number(nanos % SECOND) / 1e9;
  return `${Math.abs(seconds) < 1e-6 ? seconds.toFixed(9).replace(/\.?0+$/, "") : seconds}s`;
}

function offsetSeconds(zone: string, instant: Date): number {
  let offset = zone;
  if (!zone.includes(":")) {
    // Building a formatter is slow.
    spend(500);
    try {
      const format = new Intl.DateTimeFormat("en", { timeZone: zone || "UTC", timeZoneName: "longOffset" });
      offset = format.format(instant).split("GMT")[1] || "0:0";
    } catch {
      fail(`unknown time zone ${quote(zone)}`);
    }
  }
  const [, sign, hours, minutes, seconds = "0"] =
    /^([-+]?)(\d{1,2}):(\d{1,2})(?::(\d\d))?$/.exec(offset) ?? fail(`unknown time zone ${quote(zone)}`);
  return (sign === "-" ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

/** A date whose UTC fields are the clock's in a zone. */
function clockIn({ value }: Time, zone: string | undefined): Date {
  const instant = new Date(secondsOf(value) * 1000 + Number(nanosOf(value) / 1_000_000n));
  return zone === undefined ? instant : new Date(instant.getTime() + offsetSeconds(zone, instant) * 1000);
}

const CLOCK_FIELDS: Readonly<Record<string, (clock: Date) => number>> = {
  getFullYear: (clock) => clock.getUTCFullYear(),
  getMonth: (clock) => clock.getUTCMonth(),
  getDayOfYear: (clock) => Math.round((clock.getTime() - new Date(clock).setUTCMonth(0, 1)) / DAY_MS),
  getDayOfMonth: (clock) => clock.getUTCDate() - 1,
  getDate: (clock) => clock.getUTCDate(),
  getDayOfWeek: (clock) => clock.getUTCDay(),
  getHours: (clock) => clock.getUTCHours(),
  getMinutes: (clock) => clock.getUTCMinutes(),
  getSeconds: (clock) => clock.getUTCSeconds(),
  getMilliseconds: (clock) => clock.getUTCMilliseconds(),
};

const DURATION_UNITS: Readonly<Record<string, bigint>> = {
  getHours: 3600n * SECOND,
  getMinutes: 60n * SECOND,
  getSeconds: SECOND,
  getMilliseconds: 1_000_000n,
};

function literal(what: string, parse: (text: string) => unknown): LiteralCheck {
  return { argument: 0, problem: (text) => (parse(text) === undefined ? `${quote(text)} is not ${what}.` : undefined) };
}

export const time: readonly Declaration[] = [
  [
    "timestamp(string): timestamp",
    (text: string) => parseOrFail(text, "an RFC 3339 time", readTimestamp),
    literal("an RFC 3339 time", parseTimestamp),
  ],
  ["timestamp(int): timestamp", (seconds: Int) => timestamp(BigInt(seconds) * SECOND)],
  ["timestamp(timestamp): timestamp", (value: Time) => value],
  [
    "duration(string): duration",
    (text: string) => duration(parseOrFail(text, "a duration", parseDuration)),
    literal("a duration", parseDuration),
  ],
  // The server declares this one, and cannot compute it.
  ["duration(int): duration", () => fail("no such overload: an int is not a duration")],
  ["duration(duration): duration", (value: Time) => value],
  ["int(timestamp): int", ({ value }: Time) => secondsOf(value)],
  ["int(duration): int", ({ value }: Time) => int(value)],
  ["string(timestamp): string", showTimestamp],
  ["string(duration): string", ({ value }: Time) => formatDuration(value)],

  ["+(timestamp, duration): timestamp", (a: Time, b: Time) => shifted(a, b.value)],
  ["+(duration, timestamp): timestamp", (a: Time, b: Time) => shifted(b, a.value)],
  ["+(duration, duration): duration", (a: Time, b: Time) => duration(a.value + b.value)],
  ["-(timestamp, duration): timestamp", (a: Time, b: Time) => shifted(a, -b.value)],
  ["-(timestamp, timestamp): duration", (a: Time, b: Time) => duration(a.value - b.value)],
  ["-(duration, duration): duration", (a: Time, b: Time) => duration(a.value - b.value)],

  ...Object.entries(CLOCK_FIELDS).flatMap(([name, read]): Declaration[] => {
    const run = (value: Time, zone?: string): number => read(clockIn(value, zone));
    return [
      [`<timestamp>.${name}(): int`, run],
      [`<timestamp>.${name}(string): int`, run],
    ];
  }),
  ...Object.entries(DURATION_UNITS).map(
    ([name, unit]): Declaration => [`<duration>.${name}(): int`, ({ value }: Time) => int(value / unit)],
  ),
];
