import { type Decision, HOUR } from "../report/decision.ts";

/** Orders the rows of a table: a time in milliseconds, and then the rowid. */
export interface Key {
  readonly time: number;
  readonly position: number;
}

export interface Logged extends Key {
  readonly decision: Decision;
}

/** Whether rows are being added to the log, or taken from it. */
export type Sign = 1 | -1;

/** What of the log a question is about. */
export interface Span {
  /** In milliseconds. */
  readonly since: number;
  /** Only dry runs, or none of them. */
  readonly dryRun?: boolean | undefined;
}

export const hourOf = (time: number): number => Math.floor(time / HOUR);
export const timeOfHour = (hour: number): string => new Date(hour * HOUR).toISOString();

export const cursorOf = ({ time, position }: Key): string => `${new Date(time).toISOString()}_${position}`;

/** With no cursor, a key that is past all others. */
export function keyOf(cursor = "9999-12-31T23:59:59.999Z_0"): Key {
  const [time = "", position] = cursor.split("_");
  return { time: Date.parse(time) || 0, position: Number(position) };
}
