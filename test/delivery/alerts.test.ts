import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { folderWith } from "../support/cli.ts";

const FILES = ["agent", "service"].map((name) => resolve(`examples/alerts/${name}.yaml`));
const ALERTS = FILES.flatMap((file) => load(readFileSync(file, "utf8")).groups[0].rules.map(({ alert }) => alert));

// Series in promtool's notation: half an hour, with a sample a minute and a clock that starts at 0.
const always = (value) => `${value}+0x30`;
const NOW = "0+60x30";
const GROWING = "0+1x30";

const HEALTHY = {
  canary_timestamp_seconds: NOW,
  review_failures_total: always(3),
  certificate_expiry_timestamp_seconds: always(15 * 86_400),
  webhook_missing_resources: always(0),
  last_contact_timestamp_seconds: NOW,
  profile_current: always(1),
  facts_fresh: always(1),
  facts_fresh_in_service: always(1),
  task_failing: always(0),
  decisions_lost: always(3),
  service_storage_healthy: always(1),
  service_cluster_readable: always(1),
  'service_agent_last_contact_timestamp_seconds{cluster="east",agent="new"}': NOW,
  'service_agent_faults{cluster="east",agent="new"}': always(0),
  'service_agent_last_contact_timestamp_seconds{cluster="east",agent="replaced"}': always(0),
  'service_agent_faults{cluster="east",agent="replaced"}': always(1),
  service_facts_fresh: always(1),
  service_decisions_lost_total: always(3),
};

const FAULTS = [
  ["NoAgent", { canary_timestamp_seconds: "0 stale" }],
  ["CanaryLost", { canary_timestamp_seconds: always(0) }],
  ["ReviewsFailing", { review_failures_total: GROWING }],
  ["CertificateExpiring", { certificate_expiry_timestamp_seconds: always(13 * 86_400) }],
  ["WebhookIncomplete", { webhook_missing_resources: always(1) }],
  ["OutOfContact", { last_contact_timestamp_seconds: always(0) }],
  ["ProfileBehind", { profile_current: always(0) }],
  ["FactsStale", { facts_fresh: always(0) }],
  ["FactsStale", { facts_fresh_in_service: always(0) }],
  ["TaskFailing", { task_failing: always(1) }],
  ["DecisionsLost", { decisions_lost: GROWING }],
  ["GlassBroken", { break_glass_expiry_timestamp_seconds: always(3600) }],
  ["ServiceDown", { service_storage_healthy: "1 stale" }],
  ["StorageFailing", { service_storage_healthy: always(0) }],
  ["StorageFailing", { service_cluster_readable: always(0) }],
  ["ClusterSilent", { 'service_agent_last_contact_timestamp_seconds{cluster="west"}': always(0) }],
  ["AgentFaulty", { 'service_agent_faults{cluster="east",agent="new"}': always(1) }],
  ["ServiceFactsStale", { service_facts_fresh: always(0) }],
  ["ServiceDecisionsLost", { service_decisions_lost_total: GROWING }],
];

function expectFiring(alerts, changes) {
  const series = Object.entries({ ...HEALTHY, ...changes });
  const scenario = {
    interval: "1m",
    input_series: series.map(([name, values]) => ({ series: `kubeverdict_${name}`, values })),
    promql_expr_test: [
      {
        expr: 'group by (alertname) (ALERTS{alertstate="firing"})',
        eval_time: "30m",
        exp_samples: alerts.map((name) => ({ labels: `{alertname="Kubeverdict${name}"}`, value: 1 })),
      },
    ],
  };
  const cwd = folderWith({ "test.json": { rule_files: FILES, tests: [scenario] } });
  const { status, stderr, error } = spawnSync("promtool", ["test", "rules", "test.json"], { cwd, encoding: "utf8" });
  expect(status, error?.message ?? stderr).toBe(0);
}

test("nothing fires while all is well", () => expectFiring([], {}));

test("nothing fires for a new Pod that is not ready yet", () =>
  expectFiring([], {
    canary_timestamp_seconds: "_x29 0 0",
    last_contact_timestamp_seconds: "_x29 0 0",
    facts_fresh: "_x29 0 0",
    decisions_lost: "3+0x28 0 0",
  }));

test.each(FAULTS)("%s alone fires for %j", (alert, changes) => expectFiring([alert], changes));

test("each alert is tested, and is in the runbook", () => {
  expect([...new Set(FAULTS.map(([name]) => `Kubeverdict${name}`))]).toEqual(ALERTS);
  expect(readFileSync("docs/cluster.md", "utf8").match(/(?<=^\| `)Kubeverdict\w+/gm)).toEqual(ALERTS);
});
