import type { Command } from "commander";
import { ask, route } from "../../client/client.ts";
import { parseLooseDuration } from "../../primitives/duration.ts";
import type { Decision } from "../../report/decision.ts";
import { describeObject } from "../../report/plain.ts";
import { table } from "../../report/table.ts";
import { parseCount } from "../options.ts";
import { type ServiceOptions, serviceCommand, serviceOf } from "../service.ts";

const PAGE = 1000;

type DecisionOptions = ServiceOptions &
  Partial<Record<"verdict" | "rule" | "user" | "kind" | "namespace" | "name" | "since", string>> & { limit: number };

function startOf(since: string | undefined): string | undefined {
  const nanoseconds = /^\d+[a-z]/.test(since ?? "") ? parseLooseDuration(since ?? "") : undefined;
  return nanoseconds === undefined ? since : new Date(Date.now() - Number(nanoseconds / 1_000_000n)).toISOString();
}

function rulesOf({ findings, exempted = [], omitted = [] }: Decision): string {
  const rules = [
    ...findings.map(({ rule }) => rule),
    ...exempted.map(({ rule }) => `${rule} (exempted)`),
    ...omitted.map(({ rule, action }) => (action === "exempted" ? `${rule} (exempted)` : rule)),
  ];
  return [...new Set(rules)].join(", ");
}

async function decisions(cluster: string, { server, json, limit, since, ...filter }: DecisionOptions): Promise<void> {
  const found: Decision[] = [];
  const start = startOf(since);
  for (let cursor: string | null | undefined; cursor !== null && found.length < limit; ) {
    const query = { ...filter, since: start, cursor, limit: String(Math.min(PAGE, limit - found.length)) };
    const page: { decisions: Decision[]; next: string | null } = await ask(
      serviceOf({ server }),
      "GET",
      route`/v1/clusters/${cluster}/decisions`,
      { query },
    );
    found.push(...page.decisions);
    cursor = page.next;
  }
  if (json) return console.log(JSON.stringify({ decisions: found }, null, 2));
  const rows = found.map((each) => [
    each.time,
    each.verdict,
    each.user,
    `${each.operation} ${describeObject(each)}${each.dryRun ? " (dry run)" : ""}`,
    rulesOf(each),
  ]);
  console.log(
    rows.length > 0 ? table([["TIME", "VERDICT", "USER", "REQUEST", "RULES"], ...rows]) : "No decision matches.",
  );
}

export const command: Command = serviceCommand("decisions", "show what a cluster's admission found, newest first")
  .argument("<cluster>")
  .option("--verdict <verdict>", "deny, warn, or allow for those with only audit or exempted findings")
  .option("--rule <name>", "a rule, or a module")
  .option("--user <name>")
  .option("--kind <kind>")
  .option("-n, --namespace <name>")
  .option("--name <name>")
  .option("--since <time>", "such as 2h, 7d or 2030-03-01")
  .option("--limit <number>", "how many to show", parseCount, 50)
  .addHelpText("after", "\nExample:\n  kubeverdict decisions production --verdict deny --since 24h")
  .action(decisions);
