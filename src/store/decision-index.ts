import { hashOf } from "../primitives/hash.ts";
import { type Decision, rulesNamedIn } from "../report/decision.ts";
import type { Database } from "./database.ts";
import type { Key, Logged, Sign } from "./log-entry.ts";

/** One step of a search passes at most this many entries of the index. */
const STRIDE = 3000;
/** A term is as rare as this many of its entries reach back. */
const SAMPLE = 200;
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

/** A Bloom filter of 52 bits. With it, a search passes over most entries that lack another term without looking that up. */
function signatureOf(terms: readonly number[]): number {
  const half = (divisor: number): number =>
    terms.reduce((bits, term) => bits | (1 << (Math.floor(term / divisor) % 26)), 0);
  return half(1) * 2 ** 26 + half(26);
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
    const rows = entries.flatMap(({ decision, time, position }) => {
      const terms = termsOf(decision);
      const signature = signatureOf(terms);
      return terms.map((term) => [term, time, position, signature]);
    });
    // Without the casts, a deletion would use only the first column of the key.
    const key = [0, 1, 2].map((index) => `CAST(value ->> ${index} AS INTEGER)`).join();
    this.database.runOver(
      sign > 0
        ? `INSERT OR IGNORE INTO terms SELECT ${key}, value ->> 3 FROM json_each(?)`
        : `DELETE FROM terms WHERE (term, time, position) IN (SELECT ${key} FROM json_each(?))`,
      rows,
    );
  }

  /** A search follows the first term, so that it costs what its most selective criterion finds. */
  rarestFirst(terms: readonly number[], before: Key, since: number): number[] {
    if (terms.length < 2) return [...terms];
    return terms
      .map((term) => ({ term, reach: this.reachOf(term, before, since, SAMPLE)?.time ?? 0 }))
      .sort((left, right) => left.reach - right.reach)
      .map(({ term }) => term);
  }

  /** One step back from a key: the decisions that have all the terms, and where to go on. */
  step(
    [term = 0, ...others]: readonly number[],
    before: Key,
    since: number,
    most: number,
  ): { keys: Key[]; next: Key | undefined } {
    const reach = this.reachOf(term, before, since, STRIDE);
    const signature = signatureOf(others);
    const hasOther = "AND EXISTS (SELECT 1 FROM terms WHERE term = ? AND time = own.time AND position = own.position) ";
    const keys = this.database.all<Key>(
      `SELECT time, position ${ENTRIES} AND signature & ? = ? ${hasOther.repeat(others.length)} ${NEWEST_FIRST} LIMIT ?`,
      ...[
        term,
        before.time,
        before.position,
        reach?.time ?? since,
        reach?.position ?? 0,
        signature,
        signature,
        ...others,
        most,
      ],
    );
    return { keys, next: keys[most - 1] ?? reach };
  }

  clear(): void {
    this.database.run("DELETE FROM terms");
  }

  private reachOf(term: number, before: Key, since: number, entries: number): Key | undefined {
    const query = `SELECT time, position ${ENTRIES} ${NEWEST_FIRST} LIMIT 1 OFFSET ?`;
    return this.database.one(query, term, before.time, before.position, since, 0, entries);
  }
}
