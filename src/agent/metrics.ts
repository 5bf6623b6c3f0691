import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Mirror } from "./mirror.ts";
import type { Reviewer } from "./reviewer.ts";

export interface Metrics {
  readonly registry: Registry;
  readonly reviews: Histogram<"judged_by" | "allowed">;
  readonly failures: Counter;
}

export function createMetrics(reviewer: Reviewer, mirror: Mirror): Metrics {
  const registry = new Registry();
  const registers = [registry];
  const gauge = (
    name: string,
    help: string,
    labelNames: string[],
    read: () => [Record<string, string>, number][],
  ): Gauge =>
    new Gauge({
      name: `kubeverdict_${name}`,
      help,
      labelNames,
      registers,
      collect() {
        this.reset();
        for (const [labels, value] of read()) this.set(labels, value);
      },
    });
  const perKind = (read: (objects: number, freshUntil: number) => number) => (): [Record<string, string>, number][] =>
    [...mirror.reflectors.values()].map(({ need, objects, freshUntil }) => [
      { ...need },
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
  gauge("decisions_queued", "Decisions that wait for the service.", [], () => [[{}, reviewer.decisions.size]]);
  gauge("decisions_lost", "Decisions that a full queue has dropped.", [], () => [[{}, reviewer.decisions.lost]]);
  gauge("profile_revision", "The revision in force; 0 for a profile that is not stored.", ["profile"], () => {
    const profile = reviewer.selection?.profile;
    return profile ? [[{ profile: profile.name }, profile.revision ?? 0]] : [];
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
