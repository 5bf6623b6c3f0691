import { DurableObject } from "cloudflare:workers";
import { type Conflict, conflict, Database, EXPORT_PAGE_CHARACTERS, type Page, type Row } from "./database.ts";
import { REGISTRY_MIGRATIONS } from "./migrations.ts";
import type { RegistryRow, RegistryTable } from "./tables.ts";

export type ModuleSummary = Omit<RegistryRow<"modules">, "files">;
export type RevisionRow = RegistryRow<"revisions">;
export type TokenRow = RegistryRow<"tokens">;
export type ClusterRecord = RegistryRow<"clusters">;

/** All that an isolate needs to judge and to know its callers. */
export interface Snapshot {
  /** Grows with every change. */
  readonly generation: number;
  readonly modules: readonly ModuleSummary[];
  readonly profiles: readonly Omit<RevisionRow, "source">[];
  readonly clusters: readonly ClusterRecord[];
  readonly tokens: readonly TokenRow[];
}

export interface NewRevision {
  readonly name: string;
  readonly resolution: string;
  readonly source: string;
  readonly contents: readonly RegistryRow<"contents">[];
  /** The revisions of which the latest must be one. 0 stands for there being none. */
  readonly expected: readonly number[] | undefined;
  readonly restores: number | null;
}

const now = (): string => new Date().toISOString();

/** The one object that holds modules, profiles, clusters and tokens. Each method is a transaction. */
export class Registry extends DurableObject {
  private readonly database: Database = new Database(this.ctx.storage, REGISTRY_MIGRATIONS);

  /** Nothing when the caller's generation is still the current one. */
  snapshot(known: number): Snapshot | undefined {
    const { database } = this;
    const generation = database.value<number>("SELECT max(rowid) FROM changes") ?? 0;
    if (generation === known) return undefined;
    return {
      generation,
      modules: database.all(
        "SELECT name, version, digest, description, publishedAt, publishedBy, deprecation FROM modules",
      ),
      profiles: database.all(
        "SELECT name, max(revision) AS revision, resolution, savedAt, savedBy, restores FROM revisions GROUP BY name",
      ),
      clusters: database.all("SELECT * FROM clusters ORDER BY name"),
      tokens: database.all("SELECT * FROM tokens ORDER BY rowid"),
    };
  }

  /** Fails unless a write reaches the disk. */
  probe(): void {
    this.ctx.storage.kv.put("probe", crypto.randomUUID());
  }

  content(digest: string): string | undefined {
    return this.database.value("SELECT content FROM contents WHERE digest = ?", digest);
  }

  files(name: string, version: string): string | undefined {
    return this.database.value("SELECT files FROM modules WHERE name = ? AND version = ?", name, version);
  }

  /** Says whether the version is new. */
  publish(module: Omit<RegistryRow<"modules">, "publishedAt" | "deprecation">, content: string): boolean | Conflict {
    const { name, version, digest, publishedBy } = module;
    return this.database.transaction(() => {
      const existing = this.database.value("SELECT digest FROM modules WHERE name = ? AND version = ?", name, version);
      if (existing === digest) return false;
      if (existing) conflict(`${name} ${version} is already published, with other content. Raise the version.`);
      this.database.insert("contents", { digest, content }, "IGNORE");
      this.database.insert("modules", { ...module, publishedAt: now() });
      this.log(publishedBy, "publish", `${name}@${version}`);
      return true;
    });
  }

  /** Null takes a deprecation back. Says whether the version exists. */
  deprecate(name: string, version: string, reason: string | null, actor: string): boolean {
    const exists = this.database.run(
      "UPDATE modules SET deprecation = ? WHERE name = ? AND version = ?",
      reason,
      name,
      version,
    );
    if (exists) this.log(actor, reason === null ? "undeprecate" : "deprecate", `${name}@${version}`);
    return exists;
  }

  saveRevision({ contents, expected, ...row }: NewRevision, actor: string): RevisionRow | Conflict {
    return this.database.transaction(() => {
      const latest = this.database.value<number>("SELECT max(revision) FROM revisions WHERE name = ?", row.name) ?? 0;
      if (expected && !expected.includes(latest)) {
        conflict(
          latest
            ? `The profile ${row.name} is now at revision ${latest}. Read it again.`
            : `There is no profile ${row.name} yet.`,
        );
      }
      for (const content of contents) this.database.insert("contents", content, "IGNORE");
      const saved = { ...row, revision: latest + 1, savedAt: now(), savedBy: actor };
      this.database.insert("revisions", saved);
      this.log(actor, row.restores ? "roll-back-profile" : "save-profile", `${row.name}@${saved.revision}`);
      return saved;
    });
  }

  /** Newest first, from the one below `before`. */
  revisions(name: string, before: number, limit: number): RevisionRow[] {
    const query = "SELECT * FROM revisions WHERE name = ? AND revision < ? ORDER BY revision DESC LIMIT ?";
    return this.database.all(query, name, before, limit);
  }

  /** Where a rollback goes by itself: to no revision that one has left, and to none that says the same as the latest. */
  fallback(name: string): number | undefined {
    const history = this.database.all<Pick<RevisionRow, "revision" | "restores"> & { differs: number }>(
      `SELECT revision, restores,
         resolution != (SELECT resolution FROM revisions WHERE name = ?1 ORDER BY revision DESC LIMIT 1) AS differs
       FROM revisions WHERE name = ?1 ORDER BY revision`,
      name,
    );
    // A rollback unwinds this trail, as a browser's back button does. Each step is known by its first revision.
    const trail: typeof history = [];
    const firsts = new Map<number | null, (typeof history)[number]>();
    for (const row of history) {
      const first = firsts.get(row.restores) ?? row;
      firsts.set(row.revision, first);
      const place = first === row ? -1 : trail.indexOf(first);
      if (place === -1) trail.push(first);
      else trail.length = place + 1;
    }
    return trail.findLast(({ differs }) => differs)?.revision;
  }

  /** Says whether the cluster is new. */
  saveCluster(cluster: ClusterRecord, actor: string): boolean {
    const isNew = !this.database.holds("clusters", { name: cluster.name });
    this.database.insert("clusters", cluster, "REPLACE");
    this.log(actor, "save-cluster", `${cluster.name} (${cluster.profile})`);
    return isNew;
  }

  noteRelease(name: string, kubernetes: string, actor: string): ClusterRecord | undefined {
    const query = "UPDATE clusters SET kubernetes = ?1 WHERE name = ?2 AND kubernetes IS NOT ?1";
    if (this.database.run(query, kubernetes, name)) this.log(actor, "report-release", `${name} (${kubernetes})`);
    return this.database.one("SELECT * FROM clusters WHERE name = ?", name);
  }

  /** Its tokens go with it, so that none opens a later cluster of the same name. */
  deleteCluster(name: string, actor: string): void {
    this.database.run("DELETE FROM clusters WHERE name = ?", name);
    this.database.run("UPDATE tokens SET revokedAt = ? WHERE cluster = ? AND revokedAt IS NULL", now(), name);
    this.log(actor, "delete-cluster", name);
  }

  createToken(token: Omit<TokenRow, "createdAt" | "revokedAt">): TokenRow {
    const row = { ...token, createdAt: now(), revokedAt: null };
    this.database.insert("tokens", row);
    this.log(token.createdBy, "create-token", `${token.name} (${token.id})`);
    return row;
  }

  revokeToken(id: string, actor: string): TokenRow | undefined {
    const wasValid = this.database.run("UPDATE tokens SET revokedAt = ? WHERE id = ? AND revokedAt IS NULL", now(), id);
    const token = this.database.one<TokenRow>("SELECT * FROM tokens WHERE id = ?", id);
    if (wasValid) this.log(actor, "revoke-token", `${token?.name} (${id})`);
    return token;
  }

  /** Newest first. */
  changes(before: number, limit: number): (RegistryRow<"changes"> & { position: number })[] {
    return this.database.all(
      "SELECT rowid AS position, * FROM changes WHERE rowid < ? ORDER BY rowid DESC LIMIT ?",
      before,
      limit,
    );
  }

  dump(table: RegistryTable, after: number): Page {
    const query = `SELECT rowid AS position, * FROM ${table} WHERE rowid > ? ORDER BY rowid`;
    return this.database.page(query, after, EXPORT_PAGE_CHARACTERS);
  }

  /** A row that is already there is passed over, so an import can be run again. One that differs stops it. */
  restore(rows: readonly { table: RegistryTable; row: Row }[], actor: string): number | Conflict {
    return this.database.transaction(() => {
      const added = rows.filter(({ table, row }) => {
        if (this.database.insert(table, row, "IGNORE")) return true;
        if (table === "contents" || this.database.holds(table, row)) return false;
        return conflict(
          `This service has its own entry for ${row.name ?? row.id} among its ${table}. Import into an empty one.`,
        );
      });
      if (added.length > 0) this.log(actor, "import", `${added.length} rows`);
      return added.length;
    });
  }

  private log(actor: string, action: string, subject: string): void {
    this.database.insert("changes", { id: crypto.randomUUID(), time: now(), actor, action, subject });
  }
}
