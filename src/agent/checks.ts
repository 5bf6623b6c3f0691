import { describeFactNeed } from "../engine/missing-needs.ts";
import { DAY } from "../policy/exceptions.ts";
import { count, enumerate } from "../primitives/wording.ts";
import { type AgentContact, type AgentReport, type ClusterView, SILENCE_SECONDS } from "../report/agent-report.ts";
import { describeProfile } from "../report/plain.ts";
import { describeSwitch, type Switches } from "./break-glass.ts";
import type { NamedReport } from "./canary.ts";
import { describeMissing } from "./self-check.ts";

/** Less than the 30 days at which cert-manager renews a certificate of its usual life. */
const CERTIFICATE_NOTICE = 14 * DAY;

/** A line of `kubeverdict status`. */
export interface Check {
  readonly check: "agent" | "webhook" | "facts" | "certificate" | "canary" | "break-glass" | "service";
  readonly ok: boolean;
  readonly message: string;
  readonly agent?: string;
}

/** What could be learnt of a cluster. An error stands for what could not. */
export interface Evidence {
  /** Absent for agents with no service. */
  readonly view: ClusterView | Error | undefined;
  readonly canary: NamedReport | Error;
  readonly pods: readonly string[];
  readonly switches: Switches | Error;
}

const ok = (check: Check["check"], message: string): Check => ({ check, ok: true, message });
export const fault = (check: Check["check"], message: string): Check => ({ check, ok: false, message });

const silenceOf = ({ lastContactAt }: AgentContact, { time }: ClusterView): number =>
  Math.round((Date.parse(time) - Date.parse(lastContactAt)) / 1000);

const profileOf = ({ profile }: AgentReport): string => (profile ? describeProfile(profile) : "no profile");

/** The last word of each agent. One that is silent and whose Pod is gone has been replaced, if another is left. */
function reportsOf({ canary, pods }: Evidence, view: ClusterView | undefined): NamedReport[] {
  const all = view?.agents ?? [];
  const present = all.filter((each) => (view && silenceOf(each, view) <= SILENCE_SECONDS) || pods.includes(each.name));
  if (canary instanceof Error) return present.length > 0 ? present : all;
  return [...present.filter(({ name }) => name !== canary.name), canary];
}

function contactCheck(report: NamedReport, view: ClusterView | undefined): Check {
  const summary = `Version ${report.version} judges by ${profileOf(report)}.`;
  if (!view) return report.profile ? ok("agent", summary) : fault("agent", summary);
  const contact = view.agents.find(({ name }) => name === report.name);
  if (!contact) return fault("agent", `${summary} The service has not heard from it.`);
  const [silence, wanted] = [silenceOf(contact, view), describeProfile(view.profile)];
  const heard = `${summary} Last contact ${silence} s ago, as ${contact.token}.`;
  if (silence > SILENCE_SECONDS) return fault("agent", `${heard} It is out of contact.`);
  return profileOf(report) === wanted ? ok("agent", heard) : fault("agent", `${heard} The service has ${wanted}.`);
}

function agentChecks(reports: readonly NamedReport[], pods: readonly string[], view: ClusterView | undefined): Check[] {
  const known = reports.flatMap((report) =>
    [
      contactCheck(report, view),
      ...report.faults.map(({ task, message }) => fault("agent", `${task}: ${message}`)),
    ].map((check) => ({ ...check, agent: report.name })),
  );
  const unheard = (view ? pods : [])
    .filter((pod) => !reports.some(({ name }) => name === pod))
    .map((agent) => ({ ...fault("agent", "Its Pod runs, but the service has not heard from it."), agent }));
  return known.length + unheard.length > 0
    ? [...known, ...unheard]
    : [fault("agent", "None has reported. One that runs may be too old to.")];
}

function webhookCheck(reports: readonly NamedReport[]): Check {
  const compared = reports.flatMap(({ missingRequests }) => (missingRequests ? [missingRequests] : []));
  if (compared.length === 0) return fault("webhook", "No agent has compared it with the profile.");
  const missing = [...new Set(compared.flat())];
  if (missing.length > 0) return fault("webhook", describeMissing(missing));
  return ok("webhook", "It is sent all that the profile has rules for.");
}

function factsCheck({ facts }: ClusterView): Check {
  const stale = facts.filter(({ fresh }) => !fresh).map(describeFactNeed);
  if (stale.length === 0) return ok("facts", `The service's copy of ${count(facts.length, "kind")} is fresh.`);
  return fault("facts", `The service has no fresh ${enumerate(stale, "or")}, so rules that read them are skipped.`);
}

function certificateCheck(reports: readonly NamedReport[], now: number): Check {
  const [first] = reports.map(({ certificateExpiresAt }) => certificateExpiresAt).sort();
  if (!first) return fault("certificate", "No agent has said which one it serves.");
  const left = Date.parse(first) - now;
  const message = `It ${left > 0 ? "expires" : "expired"} at ${first.replace(/\.\d+/, "")}.`;
  if (left > CERTIFICATE_NOTICE) return ok("certificate", message);
  return fault("certificate", `${message} Run install with --renew-certificate.`);
}

function switchChecks(switches: Switches | Error): Check[] {
  const messages =
    switches instanceof Error ? [switches.message] : [...switches.thrown.map(describeSwitch), ...switches.mistakes];
  return messages.length > 0 ? messages.map((each) => fault("break-glass", each)) : [ok("break-glass", "It is off.")];
}

export function checksOf(evidence: Evidence, now: number): Check[] {
  const { canary, pods, switches } = evidence;
  const view = evidence.view instanceof Error ? undefined : evidence.view;
  const reports = reportsOf(evidence, view);
  return [
    ...(evidence.view instanceof Error ? [fault("service", evidence.view.message)] : []),
    ...agentChecks(reports, pods, view),
    webhookCheck(reports),
    ...(view ? [factsCheck(view)] : []),
    certificateCheck(reports, now),
    canary instanceof Error ? fault("canary", canary.message) : ok("canary", `A dry run reached ${canary.name}.`),
    ...switchChecks(switches),
  ];
}
