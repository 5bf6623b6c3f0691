import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { describeProfile } from "../report/plain.ts";
import type { BreakGlass } from "./break-glass.ts";
import { expiryOf } from "./certificate.ts";
import type { Reviewer } from "./reviewer.ts";
import type { SelfCheck } from "./self-check.ts";

export interface Metrics {
  readonly registry: Registry;
  readonly reviews: Histogram<"judged_by" | "allowed">;
  readonly failures: Counter;
}

type Sample = [labels: Record<string, string>, value: number];

/** A value that is not known has no sample. */
const single = (value: number | undefined): Sample[] => (value === undefined ? [] : [[{}, value]]);
const seconds = (time: number | Date): number => Math.floor(Number(time) / 1000);

export function createMetrics(reviewer: Reviewer, check: SelfCheck, breakGlass: BreakGlass): Metrics {
  const registry = new Registry();
  const registers = [registry];
  const gauge = (name: string, help: string, labelNames: string[], read: () => Sample[]): Gauge =>
    new Gauge({
      name: `kubeverdict_${name}`,
      help,
      labelNames,
      registers,
      collect() {
        this.reset();
        // Without labels, a reset leaves a zero.
        this.remove({});
        for (const [labels, value] of read()) this.set(labels, value);
      },
    });
  const { mirror, tasks, upstream, certificate } = check.agent;
  const perKind = (read: (objects: number, freshUntil: number) => number) => (): Sample[] =>
    [...mirror.reflectors.values()].map(({ need: { kind, namespace }, objects, freshUntil }) => [
      { kind, namespace },
      read(objects.size, freshUntil),
    ]);

  gauge(
    "facts",
    "Objects held as facts.",
    ["kind", "namespace"],
    perKind((objects) => objects),
  );
  gauge(
    "facts_fresh",
    "1 while the facts of a kind are fresh.",
    ["kind", "namespace"],
    perKind((_, until) => Number(until > Date.now())),
  );
  gauge("facts_fresh_in_service", "1 if the service's copy was fresh at the last contact.", ["kind", "namespace"], () =>
    (check.view?.facts ?? []).map(({ kind, namespace, fresh }) => [{ kind, namespace }, Number(fresh)]),
  );
  gauge("decisions_queued", "Decisions that wait for the service.", [], () => single(reviewer.decisions.size));
  gauge("decisions_lost", "Decisions that a full queue has dropped.", [], () => single(reviewer.decisions.lost));
  gauge("profile_revision", "The revision in force; 0 for a profile that is not stored.", ["profile"], () => {
    const profile = reviewer.selection?.profile;
    return profile ? [[{ profile: profile.name }, profile.revision ?? 0]] : [];
  });
  gauge("profile_current", "1 if the profile in force is the one that the service last named.", [], () => {
    const [own, wanted] = [reviewer.selection, check.view].map((each) => each && describeProfile(each.profile));
    return single(wanted === undefined ? undefined : Number(own === wanted));
  });
  gauge("last_contact_timestamp_seconds", "When the service last took a report; 0 for never.", [], () =>
    single(upstream && seconds(check.contactAt)),
  );
  gauge("webhook_missing_resources", "Resources that the profile has rules for and the webhook is not sent.", [], () =>
    single(check.missingRequests()?.length),
  );
  gauge("certificate_expiry_timestamp_seconds", "When the certificate that is served expires.", [], () =>
    single(seconds(expiryOf(certificate()))),
  );
  gauge("canary_timestamp_seconds", "When this agent's dry run last reached an agent; 0 for never.", [], () =>
    single(seconds(check.canaryAt)),
  );
  gauge("task_failing", "1 while a task fails. The log says why.", ["task"], () =>
    [...tasks.failures].map(([task, message]) => [{ task }, Number(message !== undefined)]),
  );
  gauge("break_glass_expiry_timestamp_seconds", "When a switch that is thrown ends.", ["scope"], () =>
    breakGlass.thrown.map(({ scope, until }) => [{ scope }, seconds(until)]),
  );
  new Counter({
    name: "kubeverdict_break_glass_requests_total",
    help: "Requests that break-glass let through.",
    registers,
    collect() {
      this.reset();
      this.inc(breakGlass.excused);
    },
  });
  return {
    registry,
    reviews: new Histogram({
      name: "kubeverdict_review_seconds",
      help: "Time to answer a review.",
      labelNames: ["judged_by", "allowed"],
      registers,
    }),
    failures: new Counter({
      name: "kubeverdict_review_failures_total",
      help: "Reviews that got no verdict.",
      registers,
    }),
  };
}
