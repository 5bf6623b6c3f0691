import type { AgentContact } from "../report/agent-report.ts";
import type { Database } from "./database.ts";

const KEPT_FOR = 900_000;
const MOST_AGENTS = 100;

/** The last report of each of a cluster's agents. It is not exported, since the agents soon send it again. */
export class AgentTable {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  /** Only a report makes the table forget others, so that a cluster whose agents all fall silent stays in view. */
  note(contact: AgentContact): void {
    const time = Date.parse(contact.lastContactAt);
    this.database.insert("agents", { name: contact.name, time, contact: JSON.stringify(contact) }, "REPLACE");
    this.database.run(
      "DELETE FROM agents WHERE time < ? OR name NOT IN (SELECT name FROM agents ORDER BY time DESC LIMIT ?)",
      time - KEPT_FOR,
      MOST_AGENTS,
    );
  }

  all(): AgentContact[] {
    return this.database
      .all<{ contact: string }>("SELECT contact FROM agents ORDER BY name")
      .map(({ contact }) => JSON.parse(contact));
  }

  clear(): void {
    this.database.run("DELETE FROM agents");
  }
}
