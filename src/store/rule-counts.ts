import { ACTIONS, type Action } from "../primitives/diagnostic.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import type { Activity, Figures, Impact } from "../report/activity.ts";
import { actionsByRule } from "../report/decision.ts";
import type { Database } from "./database.ts";
import { hourOf, type Logged, type Sign, type Span, timeOfHour } from "./log-entry.ts";

const DAY_HOURS = 24;
const SUMS = "sum(denied) AS denied, sum(warned) AS warned, sum(audited) AS audited";
const OF_CLASS = "isDryRun = coalesce(?, isDryRun)";

type Cell = [hours: number, start: number, rule: string, isDryRun: number];

const classOf = ({ dryRun }: Span): number | null => (dryRun === undefined ? null : Number(dryRun));

/** How many of the decisions in the log each rule has a finding in. Days are kept beside hours, for long periods. */
export class RuleCounts {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  change(entries: readonly Logged[], sign: Sign): void {
    const changes = new Map<string, { cell: Cell; by: Record<Action, number> }>();
    for (const { decision, time } of entries) {
      for (const [rule, actions] of actionsByRule(decision)) {
        for (const hours of [1, DAY_HOURS]) {
          const cell: Cell = [hours, hourOf(time) - (hourOf(time) % hours), rule, Number(decision.dryRun)];
          const { by } = getOrCreate(changes, cell.join(), () => ({ cell, by: { deny: 0, warn: 0, audit: 0 } }));
          for (const action of actions) by[action] += sign;
        }
      }
    }
    this.database.runOver(
      `INSERT INTO rule_counts
       SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6
       FROM json_each(?) WHERE true ON CONFLICT DO UPDATE SET
         denied = denied + excluded.denied, warned = warned + excluded.warned, audited = audited + excluded.audited`,
      Array.from(changes.values(), ({ cell, by }) => [...cell, ...ACTIONS.map((action) => by[action])]),
    );
  }

  top(span: Span, most: number): Activity["rules"] {
    const first = hourOf(span.since);
    const firstWholeDay = Math.ceil(first / DAY_HOURS) * DAY_HOURS;
    return this.database.all(
      `SELECT rule, ${SUMS} FROM (
         SELECT * FROM rule_counts WHERE hours = 1 AND start >= ? AND start < ?
         UNION ALL SELECT * FROM rule_counts WHERE hours = ${DAY_HOURS} AND start >= ?)
       WHERE ${OF_CLASS} GROUP BY rule ORDER BY 2 DESC, 3 DESC, 4 DESC, rule LIMIT ?`,
      ...[first, firstWholeDay, firstWholeDay, classOf(span), most],
    );
  }

  trend(rule: string, span: Span): Impact["hours"] {
    return this.database
      .all<Figures & { start: number }>(
        `SELECT start, ${SUMS} FROM rule_counts INDEXED BY rule_counts_by_rule
         WHERE rule = ? AND hours = 1 AND start >= ? AND ${OF_CLASS} GROUP BY start ORDER BY start`,
        ...[rule, hourOf(span.since), classOf(span)],
      )
      .map(({ start, ...figures }) => ({ time: timeOfHour(start), ...figures }));
  }

  clear(): void {
    this.database.run("DELETE FROM rule_counts");
  }
}
