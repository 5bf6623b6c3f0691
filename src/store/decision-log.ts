import { DAY } from "../policy/exceptions.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { type Decision, type Entries, HOUR } from "../report/decision.ts";
import type { Database } from "./database.ts";
import type { ClusterRow } from "./tables.ts";

const KEPT_DAYS = 30;
/** Of denials, and as many of all else, so that a flood of warnings or dry runs pushes out no denial. */
const KEPT_DECISIONS = 100_000;
/** Long work on the log stops after this many rows, because a review may be waiting for the same object's facts. */
const SLICE = 200;
const COLUMNS = { allow: "allowed", warn: "warned", deny: "denied" } as const;
const RULE_COLUMNS = { deny: "denied", warn: "warned", audit: "audited" } as const;
const TOP_RULES = 20;

export interface DecisionFilter extends Partial<Pick<Decision, "verdict" | "user" | "kind" | "namespace" | "name">> {
  /** A rule, or a module. */
  readonly rule?: string | undefined;
  readonly since?: string | undefined;
  readonly cursor?: string | undefined;
  readonly limit: number;
}

export interface DecisionPage {
  readonly decisions: readonly Decision[];
  /** The cursor of the page after this one. */
  readonly next: string | null;
}

/** Requests by their verdict. */
export type Totals = Omit<ClusterRow<"counts">, "hour">;

type RuleFigures = Record<(typeof RULE_COLUMNS)[keyof typeof RULE_COLUMNS], number>;

export interface Activity {
  readonly hours: readonly (Totals & { readonly time: string })[];
  readonly rules: readonly (RuleFigures & { readonly rule: string })[];
}

interface Found {
  readonly decision: Decision;
  readonly cursor: string;
}

/** Lets the requests that have arrived go first. */
const pause = (): Promise<void> => scheduler.wait(1);

const oldestKept = (): number => Date.now() - KEPT_DAYS * DAY;

/** What has expired may still be stored, since a read writes nothing: it must work on a full disk. */
const withinRetention = (since: string): number => Math.max(Date.parse(since) || 0, oldestKept());

function matches(decision: Decision, { rule, ...fields }: Omit<DecisionFilter, "since" | "cursor" | "limit">): boolean {
  const { findings, exempted = [] } = decision;
  return (
    Object.entries(fields).every(
      ([name, value]) => value === undefined || decision[name as keyof Decision] === value,
    ) &&
    (rule === undefined || [...findings, ...exempted].some((each) => `${each.rule}/`.startsWith(`${rule}/`)))
  );
}

/** What a cluster's admission found, and how many requests it saw. */
export class DecisionLog {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  /** A decision that arrives twice counts once. */
  append({ decisions, passes }: Entries): void {
    for (const { hour, count } of passes) this.count(hour, "allowed", count);
    const insert = "INSERT OR IGNORE INTO decisions (id, time, decision) VALUES (?, ?, ?)";
    const byHour = new Map<number, Map<Decision["verdict"], number>>();
    for (const { id, time, verdict, json } of decisions) {
      if (!this.database.run(insert, id, time, json)) continue;
      const tally = getOrCreate(byHour, Math.floor(Date.parse(time) / HOUR), () => new Map());
      tally.set(verdict, (tally.get(verdict) ?? 0) + 1);
    }
    for (const [hour, tally] of byHour) for (const [verdict, count] of tally) this.count(hour, COLUMNS[verdict], count);
    this.prune(decisions.length + SLICE);
  }

  async find({ limit, cursor, since = "", ...wanted }: DecisionFilter): Promise<DecisionPage> {
    const found: Found[] = [];
    for await (const slice of this.slices(since, cursor))
      if (found.push(...slice.filter(({ decision }) => matches(decision, wanted))) > limit) break;
    return {
      decisions: found.slice(0, limit).map(({ decision }) => decision),
      next: found.length > limit ? (found[limit - 1]?.cursor ?? null) : null,
    };
  }

  async activity(since: string): Promise<Activity> {
    const query = "SELECT * FROM counts WHERE hour >= ? ORDER BY hour";
    const counts = this.database.all<ClusterRow<"counts">>(query, Math.floor(withinRetention(since) / HOUR));
    const byRule = new Map<string, RuleFigures>();
    for await (const slice of this.slices(since)) {
      for (const { decision } of slice) {
        const distinct = new Map(decision.findings.map((each) => [`${each.action} ${each.rule}`, each]));
        for (const { rule, action } of distinct.values())
          getOrCreate(byRule, rule, () => ({ denied: 0, warned: 0, audited: 0 }))[RULE_COLUMNS[action]]++;
      }
    }
    return {
      hours: counts.map(({ hour, ...figures }) => ({ time: new Date(hour * HOUR).toISOString(), ...figures })),
      rules: Array.from(byRule, ([rule, figures]) => ({ rule, ...figures }))
        .sort((left, right) => right.denied - left.denied || right.warned - left.warned || right.audited - left.audited)
        .slice(0, TOP_RULES),
    };
  }

  /** Unlike the hourly counts these never expire, so they can serve as counters. */
  totals(): Totals {
    return this.database.one("SELECT * FROM totals") as Totals;
  }

  async expire(): Promise<void> {
    while (this.prune(SLICE)) await pause();
  }

  async clear(): Promise<void> {
    while (this.removeOldest(SLICE, "true")) await pause();
    this.database.run("DELETE FROM counts; UPDATE totals SET allowed = 0, warned = 0, denied = 0");
  }

  /** Newest first. */
  private async *slices(since: string, start = "~"): AsyncGenerator<Found[]> {
    const oldest = new Date(withinRetention(since)).toISOString();
    for (let cursor: string | undefined = start; cursor !== undefined; ) {
      const [time = "", position = "0"]: string[] = cursor.split("_");
      const rows: { cursor: string; decision: string }[] = this.database.all(
        `SELECT time || '_' || rowid AS cursor, decision FROM decisions
         WHERE (time, rowid) < (?, ?) AND time >= ? ORDER BY time DESC, rowid DESC LIMIT ${SLICE}`,
        time,
        Number(position),
        oldest,
      );
      yield rows.map((row) => ({ cursor: row.cursor, decision: JSON.parse(row.decision) }));
      cursor = rows[SLICE - 1]?.cursor;
      if (cursor !== undefined) await pause();
    }
  }

  /** Removes some of what is past a limit. Says whether there was any. */
  private prune(most: number): boolean {
    const oldest = oldestKept();
    this.database.run("DELETE FROM counts WHERE hour < ?", Math.floor(oldest / HOUR));
    const hadExpired = this.removeOldest(most, "time < ?", new Date(oldest).toISOString());
    const query = "SELECT isDenial, size - ?1 AS excess FROM classes WHERE size > ?1";
    const overfull = this.database.all<{ isDenial: number; excess: number }>(query, KEPT_DECISIONS);
    for (const { isDenial, excess } of overfull) this.removeOldest(Math.min(excess, most), "isDenial = ?", isDenial);
    return hadExpired || overfull.length > 0;
  }

  private removeOldest(most: number, condition: string, ...values: SqlStorageValue[]): boolean {
    const oldest = `SELECT rowid FROM decisions WHERE ${condition} ORDER BY time LIMIT ?`;
    return this.database.run(`DELETE FROM decisions WHERE rowid IN (${oldest})`, ...values, most);
  }

  private count(hour: number, column: (typeof COLUMNS)[keyof typeof COLUMNS], more: number): void {
    this.database.insert("counts", { hour, allowed: 0, warned: 0, denied: 0 }, "IGNORE");
    this.database.run(`UPDATE counts SET ${column} = ${column} + ? WHERE hour = ?`, more, hour);
    this.database.run(`UPDATE totals SET ${column} = ${column} + ?`, more);
  }
}
