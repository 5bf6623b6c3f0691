import { getOrCreate } from "../primitives/lazy.ts";
import type { Activity } from "../report/activity.ts";
import type { Batch, Decision, Entry } from "../report/decision.ts";
import type { Database } from "./database.ts";
import { hourOf, type Span, timeOfHour } from "./log-entry.ts";
import type { ClusterRow } from "./tables.ts";

/** The second column of each counts the dry runs among the first. */
const COLUMNS = {
  allow: ["allowed", "dryAllowed"],
  warn: ["warned", "dryWarned"],
  deny: ["denied", "dryDenied"],
} as const;

/** Requests by their verdict. */
export type Totals = Pick<ClusterRow<"counts">, "allowed" | "warned" | "denied">;

type Count = Batch["passes"][number] & { verdict: Decision["verdict"] };

/** How many requests a cluster's admission saw, by hour. A decision that leaves the log still counts here. */
export class RequestCounts {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  add(entries: readonly Entry[], passes: Batch["passes"]): void {
    const counts = new Map<string, Required<Count>>();
    for (const { time, verdict, dryRun } of entries) {
      const hour = hourOf(Date.parse(time));
      const each = getOrCreate(counts, `${hour} ${verdict}`, () => ({ hour, verdict, count: 0, dryRuns: 0 }));
      each.count++;
      if (dryRun) each.dryRuns++;
    }
    for (const each of counts.values()) this.count(each);
    for (const each of passes) this.count({ ...each, verdict: "allow" });
  }

  /** An export of release 0.1.0 does not count dry runs, but has given its decisions by now. */
  restore({ hour, ...row }: ClusterRow<"counts">): boolean {
    const dryRuns = Object.entries(COLUMNS).map(([verdict, [, column]]) => [
      column,
      row[column] ??
        this.database.value(
          `SELECT count(*) FROM decisions
           WHERE time >= ? AND time < ? AND decision ->> 'dryRun' AND decision ->> 'verdict' = ?`,
          ...[timeOfHour(hour), timeOfHour(hour + 1), verdict],
        ),
    ]);
    return this.database.insert("counts", { hour, ...row, ...Object.fromEntries(dryRuns) }, "IGNORE");
  }

  hours({ since, dryRun }: Span): Activity["hours"] {
    const columns = Object.values(COLUMNS).map(
      ([all, dry]) => `${dryRun === undefined ? all : dryRun ? dry : `${all} - ${dry}`} AS ${all}`,
    );
    return this.database
      .all<Totals & { hour: number }>(
        `SELECT hour, ${columns} FROM counts WHERE hour >= ? ORDER BY hour`,
        hourOf(since),
      )
      .map(({ hour, ...figures }) => ({ time: timeOfHour(hour), ...figures }));
  }

  /** Unlike the hourly counts these never expire, so they can serve as counters. */
  totals(): Totals {
    return this.database.one("SELECT * FROM totals") as Totals;
  }

  removeBefore(time: number): void {
    this.database.run("DELETE FROM counts WHERE hour < ?", hourOf(time));
  }

  clear(): void {
    this.database.run("DELETE FROM counts; UPDATE totals SET allowed = 0, warned = 0, denied = 0");
  }

  private count({ hour, verdict, count, dryRuns = 0 }: Count): void {
    const [all, dry] = COLUMNS[verdict];
    this.database.insert("counts", { hour, allowed: 0, warned: 0, denied: 0 }, "IGNORE");
    this.database.run(
      `UPDATE counts SET ${all} = ${all} + ?, ${dry} = ${dry} + ? WHERE hour = ?`,
      count,
      dryRuns,
      hour,
    );
    this.database.run(`UPDATE totals SET ${all} = ${all} + ?`, count);
  }
}
