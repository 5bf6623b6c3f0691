import { DurableObject } from "cloudflare:workers";
import type { Coverage } from "../engine/cluster-facts.ts";
import { DAY } from "../policy/exceptions.ts";
import type { AgentContact } from "../report/agent-report.ts";
import type { Entries } from "../report/decision.ts";
import { AgentTable } from "./agent-table.ts";
import { type Conflict, Database, EXPORT_PAGE_CHARACTERS, type Page, type Row } from "./database.ts";
import { type Activity, type DecisionFilter, DecisionLog, type DecisionPage, type Totals } from "./decision-log.ts";
import { type FactChanges, type FactCount, type FactRow, FactTable, type FactUpdate } from "./fact-table.ts";
import { CLUSTER_MIGRATIONS } from "./migrations.ts";
import { CLUSTER_TABLES, type ClusterTable } from "./tables.ts";

/** One cluster's facts and decisions. */
export class ClusterStore extends DurableObject {
  private readonly database: Database = new Database(this.ctx.storage, CLUSTER_MIGRATIONS);
  private readonly facts: FactTable = new FactTable(this.database);
  private readonly log: DecisionLog = new DecisionLog(this.database);
  private readonly contacts: AgentTable = new AgentTable(this.database);

  updateFacts(update: FactUpdate): boolean | Conflict {
    return this.database.transaction(() => this.facts.update(update));
  }

  coverage(): Coverage[] {
    return this.facts.coverage();
  }

  factCounts(): FactCount[] {
    return this.facts.counts();
  }

  factsSince(sequence: number): FactChanges {
    return this.facts.since(sequence);
  }

  async appendDecisions(batch: Entries): Promise<void> {
    this.database.transaction(() => this.log.append(batch));
    if ((await this.ctx.storage.getAlarm()) === null) await this.ctx.storage.setAlarm(Date.now() + DAY);
  }

  /** Retention also holds for a cluster that has gone quiet. */
  override async alarm(): Promise<void> {
    await this.log.expire();
    if (this.database.one("SELECT 1 FROM counts")) await this.ctx.storage.setAlarm(Date.now() + DAY);
  }

  decisions(filter: DecisionFilter): Promise<DecisionPage> {
    return this.log.find(filter);
  }

  activity(since: string): Promise<Activity> {
    return this.log.activity(since);
  }

  noteAgent(contact: AgentContact): void {
    this.contacts.note(contact);
  }

  agents(): AgentContact[] {
    return this.contacts.all();
  }

  totals(): Totals {
    return this.log.totals();
  }

  async clear(): Promise<void> {
    this.contacts.clear();
    this.facts.clear();
    await this.log.clear();
  }

  dump(table: ClusterTable, after: number): Page {
    const columns = Object.keys(CLUSTER_TABLES[table].shape);
    const condition = table === "facts" ? "AND object NOT NULL" : "";
    return this.database.page(
      `SELECT rowid AS position, ${columns} FROM ${table} WHERE rowid > ? ${condition} ORDER BY rowid`,
      after,
      EXPORT_PAGE_CHARACTERS,
    );
  }

  /** What is already there stays: it is newer than any export. */
  restore(rows: readonly { table: ClusterTable; row: Row }[]): number | Conflict {
    return this.database.transaction(() => {
      const added = rows.filter(({ table, row }) => {
        if (table !== "facts") return this.database.insert(table, row, "IGNORE");
        const { object: _, ...key } = row;
        if (this.database.holds(table, key)) return false;
        this.facts.update({ facts: [row as unknown as FactRow], coverage: [], replaces: false });
        return true;
      });
      return added.length;
    });
  }
}
