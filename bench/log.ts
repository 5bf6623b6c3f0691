import { type Service, send } from "../src/client/client.ts";
import { DAY } from "../src/policy/exceptions.ts";
import type { Decision } from "../src/report/decision.ts";

const BATCH = 1000;
const SPAN = 29 * DAY;
const [RULES, WORKLOADS, TEAMS] = [60, 2000, 20];

/** The same numbers from 0 to 1 in each run. */
const scattered = (seed: number): number => Math.abs(Math.sin(seed) * 1e6) % 1;

/** A Pod with a name of its own and three findings. A few rules find most, and each team keeps to its namespace. */
function decisionAt(index: number, time: number): Decision {
  const workload = Math.floor(scattered(index + 0.1) * WORKLOADS);
  const verdict = scattered(index + 0.2) < 0.1 ? "deny" : "warn";
  const findings = [0.3, 0.4, 0.5].map((offset) => {
    const rule = Math.floor(scattered(index + offset) ** 3 * RULES);
    const texts = { path: "spec.containers[0].image", message: "It is not as it should be.", fix: "Make it so." };
    return { rule: `module-${rule % 10}/rule-${rule}`, action: verdict, ...texts } as const;
  });
  return {
    id: String(index),
    time: new Date(time).toISOString(),
    verdict,
    user: `user-${workload % TEAMS}`,
    operation: "CREATE",
    kind: "Pod",
    namespace: `team-${workload % TEAMS}`,
    name: `app-${workload}-${index}`,
    owner: { kind: "Deployment", name: `app-${workload}` },
    subresource: "",
    dryRun: scattered(index + 0.6) < 0.2,
    profile: "default",
    judgedBy: "agent",
    findings,
  };
}

/** Hands in decisions as an agent does, spread over the last month. */
export async function fillLog(service: Service, cluster: string, size: number): Promise<void> {
  const start = Date.now() - SPAN;
  for (let first = 0; first < size; first += BATCH) {
    const indexes = Array.from({ length: BATCH }, (_, index) => first + index);
    const decisions = indexes.map((index) => decisionAt(index, start + (index / size) * SPAN));
    await send(service, "POST", `/v1/clusters/${cluster}/decisions`, {
      body: JSON.stringify({ decisions, passes: [] }),
    });
  }
}
