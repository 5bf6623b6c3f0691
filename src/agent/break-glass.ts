import type { ClusterApi } from "../cluster/api.ts";
import type { Ruling } from "../engine/admit.ts";
import type { Review } from "../engine/review.ts";
import { type Finding, outcomeOf } from "../engine/verdict.ts";
import { objectOrEmpty, textOf } from "../primitives/json.ts";
import { isDnsLabel } from "../primitives/names.ts";
import { parseTimestamp, secondsOf } from "../primitives/timestamp.ts";
import { quote } from "../primitives/wording.ts";
import type { AdmissionResponse } from "../report/admission.ts";
import { HOUR } from "../report/decision.ts";
import { describeObject } from "../report/plain.ts";
import { OwnConfigMap } from "./config-maps.ts";
import { log } from "./log.ts";
import { CONFIG_MAPS } from "./names.ts";

/** The key that stands for the whole cluster. No namespace can have this name. */
export const EVERYWHERE = "_all";
export const LONGEST_HOURS = 24;
/** The clock of whoever throws the switch may be ahead. */
const CLOCK_SKEW = 300_000;

/** An entry of the ConfigMap: `NAMESPACE: TIME REASON`. */
export interface Switch {
  readonly scope: string;
  readonly until: Date;
  readonly reason: string;
}

export interface Switches {
  /** Those that have not expired. */
  readonly thrown: readonly Switch[];
  /** Why an entry is ignored. */
  readonly mistakes: readonly string[];
}

const describeTime = (time: Date): string => time.toISOString().replace(/\.\d+/, "");

export const entryOf = ({ until, reason }: Switch): string => `${describeTime(until)} ${reason}`;

export const describeSwitch = ({ scope, until, reason }: Switch): string =>
  `Denials only warn in ${scope === EVERYWHERE ? "the whole cluster" : scope} until ${describeTime(until)}: ${reason}`;

export async function readSwitches(api: ClusterApi, namespace: string): Promise<Switches> {
  const { data } = await new OwnConfigMap(api, namespace, CONFIG_MAPS.breakGlass).read();
  const [thrown, mistakes, now]: [Switch[], string[], number] = [[], [], Date.now()];
  for (const [scope, value] of Object.entries(objectOrEmpty(data))) {
    const [time = "", ...words] = textOf(value).trim().split(/\s+/);
    const timestamp = parseTimestamp(time);
    const until = timestamp === undefined ? undefined : new Date(secondsOf(timestamp) * 1000);
    const ignore = (why: string): number => mistakes.push(`The entry ${quote(scope)} is ignored: ${why}.`);
    if (scope !== EVERYWHERE && !isDnsLabel(scope)) ignore(`its key is neither a namespace nor ${EVERYWHERE}`);
    else if (!until) ignore("it does not start with a time such as 2030-03-01T12:00:00Z");
    else if (until.getTime() > now + LONGEST_HOURS * HOUR + CLOCK_SKEW)
      ignore(`it ends more than ${LONGEST_HOURS} hours from now`);
    else if (until.getTime() > now) thrown.push({ scope, until, reason: words.join(" ") || "no reason was given" });
  }
  return { thrown, mistakes };
}

/** Turns denials into warnings, where a ConfigMap in the agent's own namespace says so. */
export class BreakGlass {
  /** How many requests were let through that would have been refused. */
  excused = 0;
  hasTried = false;
  private switches: readonly Switch[] = [];
  private readonly read: () => Promise<Switches>;

  constructor(api: ClusterApi, namespace: string) {
    this.read = () => readSwitches(api, namespace);
  }

  /** A switch expires on time even when the ConfigMap can no longer be read. */
  get thrown(): Switch[] {
    return this.switches.filter(({ until }) => until.getTime() > Date.now());
  }

  get isEverywhere(): boolean {
    return this.thrown.some(({ scope }) => scope === EVERYWHERE);
  }

  async refresh(): Promise<void> {
    try {
      const { thrown, mistakes } = await this.read();
      this.follow(thrown);
      if (mistakes.length > 0) throw new Error(mistakes.join(" "));
    } finally {
      this.follow(this.thrown);
      this.hasTried = true;
    }
  }

  switchFor({ request: { kind, namespace } }: Review): Switch | undefined {
    // The request for a Namespace names it as its namespace, but the labels on it rule what happens after the switch.
    const within = kind.group === "" && kind.kind === "Namespace" ? "" : namespace;
    return this.thrown.find(({ scope }) => scope === EVERYWHERE || scope === within);
  }

  excuse(ruling: Ruling, thrown: Switch): Ruling {
    const { review, result } = ruling;
    const denials = result.findings.filter(({ action }) => action === "deny");
    if (denials.length === 0) return ruling;
    this.note(review, thrown, { rules: [...new Set(denials.map(({ rule }) => rule))] });
    const findings = result.findings.map(
      (finding): Finding =>
        finding.action === "deny"
          ? { ...finding, action: "warn", message: `${prefixOf(thrown)} ${finding.message}` }
          : finding,
    );
    return { ...ruling, result: { ...result, findings, verdict: outcomeOf(findings) } };
  }

  /** With no verdict, a webhook that fails closed would refuse. */
  excuseFailure(review: Review, thrown: Switch, { message }: Error): AdmissionResponse {
    this.note(review, thrown, { failure: message });
    const warnings = [`${prefixOf(thrown)} The request could not be judged.`];
    const response = { uid: review.request.uid, allowed: true, warnings };
    return { apiVersion: review.apiVersion, kind: "AdmissionReview", response };
  }

  private note({ request }: Review, { reason }: Switch, cause: object): void {
    const { kind, namespace, name, operation, userInfo, dryRun } = request;
    const object = describeObject({ kind: kind.kind, namespace, name });
    const details = { user: userInfo?.username, operation, object, dryRun, reason, ...cause };
    log("warn", "Break-glass let a request through.", details);
    this.excused++;
  }

  private follow(thrown: readonly Switch[]): void {
    const known = this.switches.map(describeSwitch);
    for (const description of thrown.map(describeSwitch))
      if (!known.includes(description)) log("warn", `Break-glass is on. ${description}`);
    for (const { scope } of this.switches)
      if (!thrown.some((each) => each.scope === scope)) log("info", "Break-glass has ended.", { scope });
    this.switches = thrown;
  }
}

const prefixOf = ({ until }: Switch): string => `(Break-glass until ${describeTime(until)})`;
