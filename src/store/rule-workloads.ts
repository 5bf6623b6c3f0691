import { ACTIONS, type Action } from "../primitives/diagnostic.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import type { Impact, Workload } from "../report/activity.ts";
import { actionsByRule } from "../report/decision.ts";
import type { Database } from "./database.ts";
import { cursorOf, type Key, type Logged, type Sign } from "./log-entry.ts";

/** The objects in which each rule has found something. What a controller made counts for its owner. */
export class RuleWorkloads {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  change(entries: readonly Logged[], sign: Sign): void {
    const changes = new Map<
      string,
      { key: string[]; time: number; action: Action; requests: number; dryRuns: number }
    >();
    for (const { decision, time } of entries) {
      const { kind, name } = decision.owner ?? decision;
      for (const [rule, actions] of actionsByRule(decision)) {
        const key = [rule, decision.namespace, kind, name];
        const change = getOrCreate(changes, JSON.stringify(key), () => ({
          key,
          time: 0,
          action: "warn" as const,
          requests: 0,
          dryRuns: 0,
        }));
        change[decision.dryRun ? "dryRuns" : "requests"] += sign;
        if (sign > 0 && time >= change.time)
          Object.assign(change, { time, action: ACTIONS.find((each) => actions.has(each)) });
      }
    }
    this.database.runOver(
      `INSERT INTO rule_workloads
       SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6, value ->> 7
       FROM json_each(?) WHERE true ON CONFLICT DO UPDATE SET
         action = iif(excluded.time >= time, excluded.action, action), time = max(time, excluded.time),
         requests = requests + excluded.requests, dryRuns = dryRuns + excluded.dryRuns`,
      Array.from(changes.values(), ({ key, time, action, requests, dryRuns }) => [
        ...key,
        time,
        action,
        requests,
        dryRuns,
      ]),
    );
  }

  page(rule: string, since: number, before: Key, limit: number): Pick<Impact, "workloads" | "next"> {
    const rows = this.database.all<Omit<Workload, "lastSeen"> & Key>(
      `SELECT rowid AS position, kind, namespace, name, time, action, requests, dryRuns FROM rule_workloads
       WHERE rule = ? AND (time, rowid) < (?, ?) AND time >= ? ORDER BY time DESC, rowid DESC LIMIT ?`,
      ...[rule, before.time, before.position, since, limit + 1],
    );
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    return {
      workloads: rows
        .slice(0, limit)
        .map(({ position: _, time, ...workload }) => ({ ...workload, lastSeen: new Date(time).toISOString() })),
      next: last ? cursorOf(last) : null,
    };
  }

  clear(): void {
    this.database.run("DELETE FROM rule_workloads");
  }
}
