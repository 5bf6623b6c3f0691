import project from "../../package.json" with { type: "json" };
import { ask, route } from "../client/client.ts";
import type { ClusterApi } from "../cluster/api.ts";
import { describeFactNeed, missingRequests } from "../engine/missing-needs.ts";
import { type RequestRule, requestNeeds } from "../engine/request-needs.ts";
import { DEFINITION_KIND } from "../kubernetes/kinds.ts";
import type { Selection } from "../policy/selection.ts";
import { enumerate, truncate } from "../primitives/wording.ts";
import {
  type ClusterView,
  clusterViewShape,
  LONGEST_FAULT,
  MOST_FAULTS,
  type NamedReport,
} from "../report/agent-report.ts";
import { describeMissing } from "../report/health.ts";
import { type BreakGlass, describeSwitch } from "./break-glass.ts";
import { sendCanary } from "./canary.ts";
import { expiryOf } from "./certificate.ts";
import { repeat, type Tasks } from "./loop.ts";
import type { Mirror } from "./mirror.ts";
import type { Upstream } from "./reviewer.ts";
import { readWebhook } from "./webhook-configuration.ts";

const PAUSE = 3000;
const REPORT_PAUSE = 5000;
const REPORT_TIMEOUT = 3000;
const CANARY_EVERY = 30_000;

export interface Checked {
  readonly name: string;
  readonly api: ClusterApi;
  readonly namespace: string;
  readonly upstream: Upstream | undefined;
  readonly mirror: Mirror;
  readonly breakGlass: BreakGlass;
  readonly tasks: Tasks;
  isReady(): boolean;
  selection(): Selection | undefined;
  certificate(): string;
}

/** Looks for the faults under which reviews would go on quietly, and tells the service. */
export class SelfCheck {
  /** The service's last answer. */
  view: ClusterView | undefined;
  /** These two are in milliseconds since the epoch, and zero before the first time. */
  contactAt = 0;
  canaryAt = 0;
  readonly agent: Checked;
  private sent: readonly RequestRule[] | undefined;
  private needs: { readonly of: Selection; readonly definitions?: number; readonly rules: RequestRule[] } | undefined;

  constructor(agent: Checked) {
    this.agent = agent;
  }

  start(): void {
    const { api, namespace, upstream, tasks, isReady } = this.agent;
    void tasks.run("Reading the webhook", PAUSE, async () => {
      this.sent = (await readWebhook(api, namespace)).rules;
    });
    void repeat("Matching the webhook to the profile", PAUSE, tasks.signal, () => {
      const missing = this.missingRequests() ?? [];
      if (missing.length > 0) throw new Error(describeMissing(missing));
    });
    void repeat("Sending the canary", PAUSE, tasks.signal, async () => {
      if (!isReady() || Date.now() < this.canaryAt + CANARY_EVERY) return;
      await sendCanary(api, namespace);
      this.canaryAt = Date.now();
    });
    if (upstream) void tasks.run("Reporting to the service", REPORT_PAUSE, () => this.reportTo(upstream));
  }

  /** Nothing until both the webhook and the profile are known. */
  missingRequests(): string[] | undefined {
    const selection = this.agent.selection();
    if (!selection || !this.sent || !this.agent.isReady()) return undefined;
    const { mirror } = this.agent;
    // A new CRD can bring a plural that was guessed wrong before.
    const definitions = [...mirror.reflectors.values()].find(({ need }) => need.kind === DEFINITION_KIND)?.objects.size;
    if (this.needs?.of !== selection || this.needs.definitions !== definitions)
      this.needs = { of: selection, definitions, rules: requestNeeds(selection, mirror.facts().catalog()) };
    return missingRequests(this.needs.rules, this.sent);
  }

  report(): NamedReport {
    const { name, mirror, breakGlass, tasks, selection, certificate } = this.agent;
    const unread = [...mirror.reflectors.values()]
      .filter(({ hasTried, freshUntil }) => hasTried && freshUntil <= Date.now())
      .map(({ need }) => describeFactNeed(need));
    const failures = [...tasks.failures];
    if (unread.length > 0)
      failures.push(["Watching facts", `It has no fresh ${enumerate(unread, "or")}. Its log says why.`]);
    return {
      name,
      version: project.version,
      profile: selection()?.profile,
      certificateExpiresAt: expiryOf(certificate()).toISOString(),
      missingRequests: this.missingRequests()?.slice(0, MOST_FAULTS),
      breakGlass: breakGlass.thrown.slice(0, MOST_FAULTS).map((each) => truncate(describeSwitch(each), LONGEST_FAULT)),
      faults: failures.flatMap(([task, message]) =>
        message === undefined ? [] : { task, message: truncate(message, LONGEST_FAULT) },
      ),
    };
  }

  private async reportTo({ service, cluster }: Upstream): Promise<void> {
    const { name, ...report } = this.report();
    const call = { body: JSON.stringify(report), timeout: REPORT_TIMEOUT };
    const answer = await ask(service, "PUT", route`/v1/clusters/${cluster}/agents/${name}`, call);
    const { data } = clusterViewShape.safeParse(answer);
    if (!data) throw new Error("The answer is not kubeverdict's.");
    [this.view, this.contactAt] = [data, Date.now()];
  }
}
