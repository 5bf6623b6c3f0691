import { hashOf } from "../primitives/hash.ts";
import { type Decision, rulesNamedIn } from "../report/decision.ts";
import type { Database } from "./database.ts";
import type { Key, Logged, Sign } from "./log-entry.ts";

/** One step of a search passes at most this many entries of the index. */
const STRIDE = 2000;
const FIELDS = ["verdict", "dryRun", "user", "kind", "namespace", "name"] as const;
const ENTRIES = "FROM terms AS own WHERE term = ? AND (time, position) < (?, ?) AND (time, position) >= (?, ?)";
const NEWEST_FIRST = "ORDER BY time DESC, position DESC";

export interface Criteria extends Partial<Pick<Decision, (typeof FIELDS)[number]>> {
  /** A rule, or a module. */
  readonly rule?: string | undefined;
  /** The name of the object, or of its owner. */
  readonly workload?: string | undefined;
}

/** Two texts may share a term, so what the index finds is checked with `matches`. This is a storage format. */
const termOf = (field: string, value: unknown): number => Number.parseInt(hashOf(`${field} ${value}`).slice(2, 14), 16);

/** `a/b` is found as `a` too. */
const prefixesOf = (rule: string): string[] =>
  rule.split("/").map((_, last, parts) => parts.slice(0, last + 1).join("/"));

const rulesAndModulesOf = (decision: Decision): Set<string> => new Set(rulesNamedIn(decision).flatMap(prefixesOf));

function termsOf(decision: Decision): number[] {
  return [
    ...FIELDS.map((field) => termOf(field, decision[field])),
    ...(decision.owner ? [termOf("name", decision.owner.name)] : []),
    ...Array.from(rulesAndModulesOf(decision), (rule) => termOf("rule", rule)),
  ];
}

export function termsFor(criteria: Criteria): number[] {
  return Object.entries(criteria).flatMap(([field, value]) =>
    value === undefined ? [] : termOf(field === "workload" ? "name" : field, value),
  );
}

export function matches(decision: Decision, { rule, workload, ...fields }: Criteria): boolean {
  return (
    FIELDS.every((field) => fields[field] === undefined || decision[field] === fields[field]) &&
    (workload === undefined || decision.name === workload || decision.owner?.name === workload) &&
    (rule === undefined || rulesAndModulesOf(decision).has(rule))
  );
}

/** For each value that the log can be searched by, the decisions that have it. */
export class DecisionIndex {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  change(entries: readonly Logged[], sign: Sign): void {
    const rows = entries.flatMap(({ decision, time, position }) =>
      termsOf(decision).map((term) => [term, time, position]),
    );
    // Without the casts, a deletion would use only the first column of the key.
    const given = `SELECT ${[0, 1, 2].map((index) => `CAST(value ->> ${index} AS INTEGER)`)} FROM json_each(?)`;
    this.database.runOver(
      sign > 0
        ? `INSERT OR IGNORE INTO terms ${given}`
        : `DELETE FROM terms WHERE (term, time, position) IN (${given})`,
      rows,
    );
  }

  /**
   * One step back from a key: the decisions that have all the terms, and where to go on. It follows the term that is
   * rarest here, so a search costs what its most selective criterion finds.
   */
  step(terms: readonly number[], before: Key, since: number, most: number): { keys: Key[]; next: Key | undefined } {
    const reachOf = (term: number): Key | undefined =>
      this.database.one(
        `SELECT time, position ${ENTRIES} ${NEWEST_FIRST} LIMIT 1 OFFSET ${STRIDE}`,
        ...[term, before.time, before.position, since, 0],
      );
    const { term, reach } = terms
      .map((each) => ({ term: each, reach: reachOf(each) }))
      .reduce((rarest, each) => ((each.reach?.time ?? 0) < (rarest.reach?.time ?? 0) ? each : rarest));
    const others = terms.filter((other) => other !== term);
    const hasOther = "AND EXISTS (SELECT 1 FROM terms WHERE term = ? AND time = own.time AND position = own.position) ";
    const keys = this.database.all<Key>(
      `SELECT time, position ${ENTRIES} ${hasOther.repeat(others.length)} ${NEWEST_FIRST} LIMIT ?`,
      ...[term, before.time, before.position, reach?.time ?? since, reach?.position ?? 0, ...others, most],
    );
    return { keys, next: keys[most - 1] ?? reach };
  }

  clear(): void {
    this.database.run("DELETE FROM terms");
  }
}
