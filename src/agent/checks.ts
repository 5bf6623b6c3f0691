import type { ClusterView, NamedReport } from "../report/agent-report.ts";
import { type Check, fault, ok, reportChecks, reportsOf, switchChecks } from "../report/health.ts";
import { describeSwitch, type Switches } from "./break-glass.ts";

/** What could be learnt of a cluster. An error stands for what could not. */
export interface Evidence {
  /** Absent for agents with no service. */
  readonly view: ClusterView | Error | undefined;
  readonly canary: NamedReport | Error;
  readonly pods: readonly string[];
  readonly switches: Switches | Error;
}

export function checksOf(evidence: Evidence, now: number): Check[] {
  const { canary, pods, switches } = evidence;
  const view = evidence.view instanceof Error ? undefined : evidence.view;
  const reports = reportsOf(view, pods, canary instanceof Error ? undefined : canary);
  return [
    ...(evidence.view instanceof Error ? [fault("service", evidence.view.message)] : []),
    ...reportChecks(reports, pods, view, now),
    canary instanceof Error ? fault("canary", canary.message) : ok("canary", `A dry run reached ${canary.name}.`),
    ...switchChecks(
      switches instanceof Error ? [switches.message] : [...switches.thrown.map(describeSwitch), ...switches.mistakes],
    ),
  ];
}
