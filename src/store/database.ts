export type Row = Record<string, SqlStorageValue>;

/** A write that the stored state does not allow. It crosses to the caller as data, which an error's class would not. */
export interface Conflict {
  readonly conflict: string;
}

class ConflictError extends Error {}

/** Undoes the transaction that is running. */
export function conflict(message: string): never {
  throw new ConflictError(message);
}

export interface Page {
  readonly rows: readonly Row[];
  /** Where the next page starts. Absent after the last. */
  readonly next?: number | undefined;
}

/** A bound value can take 2 MB. */
const ROWS_AT_ONCE = 150;
const PAGE_CHARACTERS = 2_000_000;
/** Reviews wait while a page of an export is made. */
export const EXPORT_PAGE_CHARACTERS = 400_000;

/** The SQLite database of a Durable Object. */
export class Database {
  private readonly storage: DurableObjectStorage;

  /** Runs the migrations that are new to this database. A released one is never edited: its number is its place. */
  constructor(storage: DurableObjectStorage, migrations: readonly string[]) {
    this.storage = storage;
    storage.transactionSync(() => {
      this.run("CREATE TABLE IF NOT EXISTS migrations (number INTEGER PRIMARY KEY)");
      const applied = this.value<number>("SELECT count(*) FROM migrations") ?? 0;
      if (applied > migrations.length) throw new Error("A newer release of kubeverdict has written this data.");
      for (const [index, migration] of migrations.slice(applied).entries()) {
        this.run(migration);
        this.run("INSERT INTO migrations VALUES (?)", applied + index + 1);
      }
    });
  }

  /** Says whether it wrote anything. */
  run(query: string, ...values: SqlStorageValue[]): boolean {
    const cursor = this.storage.sql.exec(query, ...values);
    cursor.toArray();
    return cursor.rowsWritten > 0;
  }

  /** Runs a statement that reads rows from `json_each(?)`. That is several times as quick as a statement for each. */
  runOver(query: string, rows: readonly (readonly unknown[])[]): void {
    for (let first = 0; first < rows.length; first += ROWS_AT_ONCE)
      this.run(query, JSON.stringify(rows.slice(first, first + ROWS_AT_ONCE)));
  }

  all<T>(query: string, ...values: SqlStorageValue[]): T[] {
    return this.storage.sql.exec(query, ...values).toArray() as T[];
  }

  one<T>(query: string, ...values: SqlStorageValue[]): T | undefined {
    return this.all<T>(query, ...values)[0];
  }

  value<T>(query: string, ...values: SqlStorageValue[]): T | undefined {
    return (Object.values(this.one<Row>(query, ...values) ?? {})[0] ?? undefined) as T | undefined;
  }

  /** All of it is stored, or none. */
  transaction<T>(work: () => T): T | Conflict {
    try {
      return this.storage.transactionSync(work);
    } catch (error) {
      if (error instanceof ConflictError) return { conflict: error.message };
      throw error;
    }
  }

  /** The rows of a query that gives an ascending `position` first, up to a size that one call can carry. */
  page(query: string, after: number, characters = PAGE_CHARACTERS): Page {
    const rows: Row[] = [];
    let size = 0;
    for (const { position, ...row } of this.storage.sql.exec(query, after)) {
      rows.push(row);
      for (const value of Object.values(row)) size += String(value).length + 16;
      if (size > characters) return { rows, next: Number(position) };
    }
    return { rows };
  }

  /** The names of tables and columns must come from the code. */
  insert(table: string, row: Row, onConflict: "ABORT" | "IGNORE" | "REPLACE" = "ABORT"): boolean {
    const columns = Object.keys(row);
    const marks = columns.map(() => "?");
    return this.run(`INSERT OR ${onConflict} INTO ${table} (${columns}) VALUES (${marks})`, ...Object.values(row));
  }

  holds(table: string, row: Row): boolean {
    const conditions = Object.keys(row).map((column) => `${column} IS ?`);
    return this.one(`SELECT 1 FROM ${table} WHERE ${conditions.join(" AND ")}`, ...Object.values(row)) !== undefined;
  }
}
