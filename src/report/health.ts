import { describeFactNeed } from "../engine/missing-needs.ts";
import { DAY } from "../policy/exceptions.ts";
import { count, enumerate } from "../primitives/wording.ts";
import {
  type AgentContact,
  type AgentReport,
  type ClusterView,
  type NamedReport,
  SILENCE_SECONDS,
} from "./agent-report.ts";
import { describeProfile } from "./plain.ts";

/** Less than the 30 days at which cert-manager renews a certificate of its usual life. */
const CERTIFICATE_NOTICE = 14 * DAY;

/** A line of `kubeverdict status`. */
export interface Check {
  readonly check: "agent" | "webhook" | "facts" | "certificate" | "canary" | "break-glass" | "service";
  readonly ok: boolean;
  readonly message: string;
  readonly agent?: string;
}

export const ok = (check: Check["check"], message: string): Check => ({ check, ok: true, message });
export const fault = (check: Check["check"], message: string): Check => ({ check, ok: false, message });

const silenceOf = ({ lastContactAt }: AgentContact, { time }: ClusterView): number =>
  Math.round((Date.parse(time) - Date.parse(lastContactAt)) / 1000);

const profileOf = ({ profile }: AgentReport): string => (profile ? describeProfile(profile) : "no profile");

/** The last word of each agent. One that is silent and whose Pod is gone has been replaced, if another is left. */
export function reportsOf(view: ClusterView | undefined, pods: readonly string[], canary?: NamedReport): NamedReport[] {
  const all = view?.agents ?? [];
  const present = all.filter((each) => (view && silenceOf(each, view) <= SILENCE_SECONDS) || pods.includes(each.name));
  if (!canary) return present.length > 0 ? present : all;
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

export const describeMissing = (missing: readonly string[]): string =>
  `The profile has rules for ${enumerate(missing, "and")}, which the webhook is not sent. Run install again.`;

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

export function switchChecks(messages: readonly string[]): Check[] {
  return messages.length > 0 ? messages.map((each) => fault("break-glass", each)) : [ok("break-glass", "It is off.")];
}

/** The checks that rest on what agents say of themselves. */
export function reportChecks(
  reports: readonly NamedReport[],
  pods: readonly string[],
  view: ClusterView | undefined,
  now: number,
): Check[] {
  return [
    ...agentChecks(reports, pods, view),
    webhookCheck(reports),
    ...(view ? [factsCheck(view)] : []),
    certificateCheck(reports, now),
  ];
}

/** A cluster with the checks that the service can make. */
export interface Health extends ClusterView {
  readonly ok: boolean;
  readonly checks: readonly Check[];
}

/** The service cannot reach the cluster, so it takes the agents' word for the canary and for break-glass. */
export function healthOf(view: ClusterView): Health {
  const reports = reportsOf(view, []);
  const switches = reports.flatMap(({ breakGlass }) => (breakGlass ? [breakGlass] : []));
  const checks = [
    ...reportChecks(reports, [], view, Date.parse(view.time)),
    ...(switches.length > 0 ? switchChecks([...new Set(switches.flat())]) : []),
  ];
  const agents = view.agents.filter((agent) => reports.includes(agent));
  return { ...view, agents, ok: checks.every((check) => check.ok), checks };
}
