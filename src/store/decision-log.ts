import { DAY } from "../policy/exceptions.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { type Decision, type Entries, HOUR } from "../report/decision.ts";
import type { Database } from "./database.ts";
import type { ClusterRow } from "./tables.ts";

const KEPT_DAYS = 30;
const KEPT_DECISIONS = 100_000;
const COLUMNS = { allow: "allowed", warn: "warned", deny: "denied" } as const;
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

export interface Activity {
  readonly hours: readonly (Omit<ClusterRow<"counts">, "hour"> & { readonly time: string })[];
  readonly rules: readonly {
    readonly rule: string;
    readonly denied: number;
    readonly warned: number;
    readonly audited: number;
  }[];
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
    this.prune();
  }

  find({ limit, cursor = "~", since = "", rule, ...fields }: DecisionFilter): DecisionPage {
    this.prune();
    const [time = "", position = "0"] = cursor.split("_");
    const wanted = Object.entries(fields).filter(([, value]) => value !== undefined);
    const rows = this.database.all<{ position: number; time: string; decision: string }>(
      `SELECT rowid AS position, time, decision FROM decisions
       WHERE (time, rowid) < (?1, ?2) AND time >= ?3
         AND NOT EXISTS (SELECT 1 FROM json_each(?4) WHERE decision ->> key IS NOT value)
         AND (?5 IS NULL OR EXISTS (
           SELECT 1 FROM json_each(decision, '$.findings') WHERE instr((value ->> 'rule') || '/', ?5 || '/') = 1))
       ORDER BY time DESC, rowid DESC LIMIT ?6`,
      time,
      Number(position),
      since,
      JSON.stringify(Object.fromEntries(wanted)),
      rule ?? null,
      limit + 1,
    );
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    return {
      decisions: rows.slice(0, limit).map(({ decision }) => JSON.parse(decision)),
      next: last ? `${last.time}_${last.position}` : null,
    };
  }

  activity(since: string): Activity {
    const query = "SELECT * FROM counts WHERE hour >= ? ORDER BY hour";
    const counts = this.database.all<ClusterRow<"counts">>(query, Math.floor(Date.parse(since) / HOUR));
    const decisionsWith = (action: string): string =>
      `count(DISTINCT iif(value ->> 'action' = '${action}', decisions.id, NULL))`;
    return {
      hours: counts.map(({ hour, ...figures }) => ({ time: new Date(hour * HOUR).toISOString(), ...figures })),
      rules: this.database.all(
        `SELECT value ->> 'rule' AS rule, ${decisionsWith("deny")} AS denied, ${decisionsWith("warn")} AS warned,
           ${decisionsWith("audit")} AS audited
         FROM decisions, json_each(decision, '$.findings') WHERE time >= ?
         GROUP BY 1 ORDER BY denied DESC, warned DESC, audited DESC LIMIT ${TOP_RULES}`,
        since,
      ),
    };
  }

  prune(): void {
    const oldest = Date.now() - KEPT_DAYS * DAY;
    this.database.run("DELETE FROM decisions WHERE time < ?", new Date(oldest).toISOString());
    this.database.run("DELETE FROM decisions WHERE rowid <= (SELECT max(rowid) FROM decisions) - ?", KEPT_DECISIONS);
    this.database.run("DELETE FROM counts WHERE hour < ?", Math.floor(oldest / HOUR));
  }

  clear(): void {
    this.database.run("DELETE FROM decisions; DELETE FROM counts");
  }

  private count(hour: number, column: (typeof COLUMNS)[keyof typeof COLUMNS], more: number): void {
    this.database.insert("counts", { hour, allowed: 0, warned: 0, denied: 0 }, "IGNORE");
    this.database.run(`UPDATE counts SET ${column} = ${column} + ? WHERE hour = ?`, more, hour);
  }
}
