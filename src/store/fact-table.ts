import type { Coverage } from "../engine/cluster-facts.ts";
import { LIMITS } from "../primitives/limits.ts";
import { conflict, type Database } from "./database.ts";

/** A null object is a deletion. */
export interface FactRow {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly object: string | null;
}

export interface FactUpdate {
  readonly facts: readonly FactRow[];
  /** What the update vouches for. */
  readonly coverage: readonly Coverage[];
  /** Within that, a stored fact that is not among `facts` is gone. */
  readonly replaces: boolean;
}

export interface FactChanges {
  readonly facts: readonly FactRow[];
  readonly coverage: readonly Coverage[];
  /** What to ask from next. */
  readonly sequence: number;
  readonly hasMore: boolean;
  /** A copy from before this sequence has missed deletions, and must be loaded anew. */
  readonly horizon: number;
}

/** Deletions are kept for the isolates that have yet to hear of them. */
const KEPT_DELETIONS = 10_000;

/** A cluster's facts. Each write gets the next sequence number, so that a copy can ask for what it lacks. */
export class FactTable {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  /** Must run in a transaction. */
  update({ facts, coverage, replaces }: FactUpdate): void {
    const { database } = this;
    const given = new Set(facts.map(({ kind, namespace, name }) => `${kind} ${namespace} ${name}`));
    for (const entry of coverage) {
      const query =
        "SELECT kind, namespace, name FROM facts WHERE kind = ?1 AND ?2 IN ('', namespace) AND object NOT NULL";
      const stored = replaces ? database.all<Omit<FactRow, "object">>(query, entry.kind, entry.namespace) : [];
      for (const old of stored)
        if (!given.has(`${old.kind} ${old.namespace} ${old.name}`)) this.put({ ...old, object: null });
      database.insert("coverage", { ...entry }, "REPLACE");
    }
    for (const fact of facts) this.put(fact);
    if ((database.value<number>("SELECT size FROM ledger") ?? 0) > LIMITS.factCharacters) {
      conflict(
        `A cluster's facts can take ${LIMITS.factCharacters / 2 ** 20} MiB. Declare fewer kinds, or narrow them to namespaces.`,
      );
    }
    this.forgetOldDeletions();
  }

  since(sequence: number): FactChanges {
    const { database } = this;
    const query =
      "SELECT sequence AS position, kind, namespace, name, object FROM facts WHERE sequence > ? ORDER BY sequence";
    const { rows, next } = database.page(query, sequence);
    const horizon = database.value<number>("SELECT horizon FROM ledger") ?? 0;
    return {
      facts: rows as unknown as FactRow[],
      coverage: database.all("SELECT * FROM coverage"),
      sequence: next ?? Math.max(horizon, database.value<number>("SELECT max(sequence) FROM facts") ?? 0),
      hasMore: next !== undefined,
      horizon,
    };
  }

  clear(): void {
    const query = "SELECT kind, namespace, name, NULL AS object FROM facts WHERE object NOT NULL";
    for (const fact of this.database.all<FactRow>(query)) this.put(fact);
    this.database.run("DELETE FROM coverage");
  }

  private put(fact: FactRow): void {
    const query = "SELECT object FROM facts WHERE kind = ? AND namespace = ? AND name = ?";
    const old = this.database.value<string>(query, fact.kind, fact.namespace, fact.name) ?? null;
    if (old === fact.object) return;
    this.database.insert("facts", { ...fact }, "REPLACE");
    this.database.run("UPDATE ledger SET size = size + ?", (fact.object?.length ?? 0) - (old?.length ?? 0));
  }

  private forgetOldDeletions(): void {
    const { database } = this;
    const horizon = (database.value<number>("SELECT max(sequence) FROM facts") ?? 0) - KEPT_DELETIONS;
    if (database.run("DELETE FROM facts WHERE object IS NULL AND sequence <= ?", horizon)) {
      database.run("UPDATE ledger SET horizon = ?", horizon);
    }
  }
}
