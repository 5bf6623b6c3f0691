import type { Coverage } from "../engine/cluster-facts.ts";
import { LIMITS } from "../primitives/limits.ts";
import { conflict, type Database } from "./database.ts";
import type { ClusterRow } from "./tables.ts";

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
  /** For a replacement of one kind that comes in parts, of which only the first has `replaces`. */
  readonly upload?: Upload | undefined;
}

interface Upload {
  readonly id: string;
  readonly hasMore: boolean;
}

export interface FactCount extends Omit<Coverage, "fields"> {
  readonly objects: number;
}

/** As `freshUntil`: objects or fields are missing, and only a replacement can make the kind fresh. */
export const INCOMPLETE = 0;

export interface FactChanges {
  readonly facts: readonly FactRow[];
  readonly coverage: readonly Coverage[];
  /** What to ask from next. */
  readonly sequence: number;
  readonly hasMore: boolean;
  /** The sequence of the last write. */
  readonly latest: number;
  /** A copy from before this sequence has missed deletions, and must be loaded anew. */
  readonly horizon: number;
}

/** Deletions are kept for the isolates that have yet to hear of them. */
const KEPT_DELETIONS = 10_000;

const scopeOf = ({ kind, namespace }: Coverage): string => `${kind} ${namespace}`;
const keyOf = ({ kind, namespace, name }: Omit<FactRow, "object">): string => `${kind} ${namespace} ${name}`;
const textOf = ({ fields }: Coverage): string | null => (fields ? JSON.stringify(fields) : null);

/** A cluster's facts. Each write gets the next sequence number, so that a copy can ask for what it lacks. */
export class FactTable {
  private readonly database: Database;
  /** The replacements that are under way, with the keys that each has brought. One that is lost starts again. */
  private readonly uploads = new Map<string, { readonly id: string | undefined; readonly keys: Set<string> }>();

  constructor(database: Database) {
    this.database = database;
  }

  /** Must run in a transaction. Writes nothing and gives false for a change that does not go on from what is stored. */
  update(update: FactUpdate): boolean {
    const { facts, coverage, replaces, upload } = update;
    if (!replaces && !coverage.every((entry) => this.goesOn(entry, upload))) return false;
    const sizeBefore = this.size;
    for (const fact of facts) this.put(fact);
    for (const entry of coverage) {
      if (replaces) this.begin(entry, upload);
      if (replaces || upload) this.replace(entry, update);
      else this.confirm(entry);
    }
    const isTooLarge = (): boolean => this.size > Math.max(sizeBefore, LIMITS.factCharacters);
    if (isTooLarge()) this.dropAbandoned();
    if (isTooLarge()) {
      conflict(
        `A cluster's facts can take ${LIMITS.factCharacters / 2 ** 20} MiB. Read fewer kinds or fields, or narrow them to namespaces.`,
      );
    }
    this.forgetOldDeletions();
    return true;
  }

  coverage(): Coverage[] {
    return this.database
      .all<ClusterRow<"coverage">>("SELECT * FROM coverage")
      .map(({ fields, ...entry }) => (fields === null ? entry : { ...entry, fields: JSON.parse(fields) }));
  }

  counts(): FactCount[] {
    return this.database.all(
      `SELECT kind, namespace, freshUntil, (
         SELECT count(*) FROM facts
         WHERE kind = coverage.kind AND coverage.namespace IN ('', namespace) AND object NOT NULL
       ) AS objects FROM coverage`,
    );
  }

  since(sequence: number): FactChanges {
    const { database } = this;
    const query =
      "SELECT sequence AS position, kind, namespace, name, object FROM facts WHERE sequence > ? ORDER BY sequence";
    const { rows, next } = database.page(query, sequence);
    const horizon = database.value<number>("SELECT horizon FROM ledger") ?? 0;
    const latest = Math.max(horizon, database.value<number>("SELECT max(sequence) FROM facts") ?? 0);
    return {
      facts: rows as unknown as FactRow[],
      coverage: this.coverage(),
      sequence: next ?? latest,
      latest,
      hasMore: next !== undefined,
      horizon,
    };
  }

  clear(): void {
    const query = "SELECT kind, namespace, name, NULL AS object FROM facts WHERE object NOT NULL";
    for (const fact of this.database.all<FactRow>(query)) this.put(fact);
    this.database.run("DELETE FROM coverage");
    this.uploads.clear();
  }

  /** In characters of JSON. */
  get size(): number {
    return this.database.value<number>("SELECT size FROM ledger") ?? 0;
  }

  private keepsSameFields(entry: Coverage): boolean {
    return this.database.holds("coverage", { kind: entry.kind, namespace: entry.namespace, fields: textOf(entry) });
  }

  /** Two replicas write, and for a moment they can follow different profiles. Whole objects fit any fields. */
  private goesOn(entry: Coverage, upload: Upload | undefined): boolean {
    if (upload && this.uploads.get(scopeOf(entry))?.id !== upload.id) return false;
    return !entry.fields || this.keepsSameFields(entry);
  }

  private cover(entry: Coverage): void {
    this.database.insert("coverage", { ...entry, fields: textOf(entry) }, "REPLACE");
  }

  /** A kind that keeps its fields stays fresh while it is replaced. */
  private begin(entry: Coverage, upload: Upload | undefined): void {
    this.uploads.set(scopeOf(entry), { id: upload?.id, keys: new Set() });
    if (!this.keepsSameFields(entry)) this.cover({ ...entry, freshUntil: INCOMPLETE });
    // Its objects take the place of those that a wider or a narrower entry vouches for.
    const overlapping = "kind = ?2 AND namespace != ?3 AND '' IN (namespace, ?3)";
    if (entry.fields)
      this.database.run(
        `UPDATE coverage SET freshUntil = ?1 WHERE ${overlapping}`,
        INCOMPLETE,
        entry.kind,
        entry.namespace,
      );
  }

  private replace(entry: Coverage, { facts, upload }: Pick<FactUpdate, "facts" | "upload">): void {
    const keys = this.uploads.get(scopeOf(entry))?.keys ?? new Set();
    for (const fact of facts) if (fact.kind === entry.kind) keys.add(keyOf(fact));
    if (upload?.hasMore) return;
    this.uploads.delete(scopeOf(entry));
    const query =
      "SELECT kind, namespace, name FROM facts WHERE kind = ?1 AND ?2 IN ('', namespace) AND object NOT NULL";
    for (const old of this.database.all<Omit<FactRow, "object">>(query, entry.kind, entry.namespace))
      if (!keys.has(keyOf(old))) this.put({ ...old, object: null });
    this.cover(entry);
  }

  /** An agent lets a kind go stale when the profile no longer reads it. */
  private dropAbandoned(): void {
    const [all, now] = [this.coverage(), Date.now()];
    const isInUse = (entry: Coverage): boolean =>
      !entry.fields || entry.freshUntil > now || this.uploads.has(scopeOf(entry));
    for (const entry of all) {
      if (all.some((other) => other.kind === entry.kind && isInUse(other))) continue;
      this.replace({ ...entry, freshUntil: INCOMPLETE }, { facts: [] });
    }
  }

  private confirm({ kind, namespace, freshUntil }: Coverage): void {
    this.database.run(
      `INSERT INTO coverage (kind, namespace, freshUntil) VALUES (?1, ?2, ?3)
       ON CONFLICT DO UPDATE SET freshUntil = ?3 WHERE freshUntil != ?4`,
      ...[kind, namespace, freshUntil, INCOMPLETE],
    );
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
