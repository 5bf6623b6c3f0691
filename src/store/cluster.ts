import { DurableObject } from "cloudflare:workers";
import type { Coverage } from "../engine/cluster-facts.ts";
import { DAY } from "../policy/exceptions.ts";
import type { Activity, Impact } from "../report/activity.ts";
import type { AgentContact } from "../report/agent-report.ts";
import type { Decision, Entries } from "../report/decision.ts";
import { AgentTable } from "./agent-table.ts";
import { type Conflict, Database, EXPORT_PAGE_CHARACTERS, type Page, type Row } from "./database.ts";
import type { Criteria } from "./decision-index.ts";
import { DecisionLog, type DecisionPage, type Paged } from "./decision-log.ts";
import { type FactChanges, type FactCount, type FactRow, FactTable, type FactUpdate } from "./fact-table.ts";
import type { Span } from "./log-entry.ts";
import { CLUSTER_MIGRATIONS } from "./migrations.ts";
import type { Totals } from "./request-counts.ts";
import { CLUSTER_TABLES, type ClusterRow, type ClusterTable } from "./tables.ts";

/** Decisions in one write, which an isolate makes each second. */
const BURST = 50;
/** A burst is over when nothing has come for this long. */
const LULL = 10_000;
/** The longest that a question waits for the index. */
const CATCH_UP = 8000;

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

  factSize(): number {
    return this.facts.size;
  }

  factsSince(sequence: number): FactChanges {
    return this.facts.since(sequence);
  }

  /** Indexing costs several times what storing does, so a burst of the service's own reviews leaves it for later. */
  async appendDecisions(batch: Entries, from: Decision["judgedBy"]): Promise<void> {
    const { length } = batch.decisions;
    this.database.transaction(() => {
      this.log.append(batch);
      if (from === "agent" || length < BURST) this.log.indexSome(length + BURST);
    });
    if (this.log.isBehind || (await this.ctx.storage.getAlarm()) === null) await this.scheduleUpkeep();
  }

  catchUp(): Promise<void> {
    return this.log.catchUp(CATCH_UP);
  }

  /** Retention also holds for a cluster that has gone quiet. */
  override async alarm(): Promise<void> {
    await this.log.expire();
    await this.catchUp();
    if (this.database.one("SELECT 1 FROM counts")) await this.scheduleUpkeep();
  }

  decisions(filter: Criteria & Paged): Promise<DecisionPage> {
    return this.log.find(filter);
  }

  activity(span: Span, mostRules: number): Activity {
    return this.log.activity(span, mostRules);
  }

  impact(rule: string, page: Paged): Impact {
    return this.log.impact(rule, page);
  }

  noteAgent(contact: AgentContact): void {
    this.contacts.note(contact);
  }

  agents(): AgentContact[] {
    return this.contacts.all();
  }

  totals(): Totals {
    return this.log.requests.totals();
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
        if (table === "counts") return this.log.requests.restore(row as ClusterRow<"counts">);
        if (table !== "facts") return this.database.insert(table, row, "IGNORE");
        const { object: _, ...key } = row;
        if (this.database.holds(table, key)) return false;
        this.facts.update({ facts: [row as unknown as FactRow], coverage: [], replaces: false });
        return true;
      });
      this.log.indexSome(added.length);
      return added.length;
    });
  }

  private scheduleUpkeep(): Promise<void> {
    return this.ctx.storage.setAlarm(Date.now() + (this.log.isBehind ? LULL : DAY));
  }
}
