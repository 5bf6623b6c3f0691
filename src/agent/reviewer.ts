import { randomUUID } from "node:crypto";
import { route, type Service, ServiceError, send } from "../client/client.ts";
import { admit, readReview, type Submitted } from "../engine/admit.ts";
import type { ClusterFacts } from "../engine/cluster-facts.ts";
import { isAuthReview } from "../engine/review.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { redact } from "../policy/redaction.ts";
import type { Selection } from "../policy/selection.ts";
import { isObject, type Json } from "../primitives/json.ts";
import { type AdmissionResponse, admissionResponse, unjudgedResponse } from "../report/admission.ts";
import { DecisionQueue } from "../report/decision-queue.ts";
import type { BreakGlass, Switch } from "./break-glass.ts";
import { log } from "./log.ts";

/** After a failure, reviews do not wait for the service again for this long. */
const REST = 5000;
const QUEUED_DECISIONS = 10_000;

export interface Upstream {
  readonly service: Service;
  readonly cluster: string;
  /** In milliseconds. */
  readonly timeout: number;
}

export interface Reviewed {
  readonly answer: AdmissionResponse;
  readonly judgedBy: "service" | "agent";
}

/** Nothing can be judged yet. The webhook's failure policy decides. */
export class NotReady extends Error {}

/** The service and the agent both judge this, so both give one answer. */
function redacted({ review, ...rest }: Submitted): Submitted {
  const clean = <T extends Json | undefined>(object: T): T => (isObject(object) ? (redact(object) as T) : object);
  const objects = { object: clean(review.request.object ?? null), oldObject: clean(review.request.oldObject ?? null) };
  const request = { ...review.request, ...objects };
  return {
    ...rest,
    review: { ...review, request, whole: { ...review.whole, ...objects }, redacted: true, decisionId: randomUUID() },
  };
}

/** Answers reviews: by the service while it answers in time, and by the same engine here when it does not. */
export class Reviewer {
  selection: Selection | undefined;
  /** Those that were made here. */
  readonly decisions: DecisionQueue = new DecisionQueue(QUEUED_DECISIONS);
  private readonly upstream: Upstream | undefined;
  private readonly facts: () => ClusterFacts;
  private readonly breakGlass: BreakGlass;
  private restingUntil = 0;

  constructor(upstream: Upstream | undefined, facts: () => ClusterFacts, breakGlass: BreakGlass) {
    this.breakGlass = breakGlass;
    this.upstream = upstream;
    this.facts = facts;
  }

  /** `deadline` is how long the API server waits, in milliseconds. */
  async review(text: string, deadline: number): Promise<Reviewed> {
    const submitted = redacted(readReview(text));
    if (isAuthReview(submitted.review)) return { answer: unjudgedResponse(submitted.review), judgedBy: "agent" };
    // The service knows nothing of the switch, and would log a denial that never took place.
    const thrown = this.breakGlass.switchFor(submitted.review);
    const answer = thrown ? undefined : await this.askService(submitted, deadline);
    if (answer) return { answer, judgedBy: "service" };
    try {
      return { answer: await this.judge(submitted, thrown), judgedBy: "agent" };
    } catch (error) {
      if (!thrown) throw error;
      return { answer: this.breakGlass.excuseFailure(submitted.review, thrown, error as Error), judgedBy: "agent" };
    }
  }

  private async judge(submitted: Submitted, thrown: Switch | undefined): Promise<AdmissionResponse> {
    if (!this.selection) throw new NotReady("The agent has no profile yet.");
    const now = new Date();
    const strict = admit(submitted, { selection: this.selection, cluster: this.facts(), now });
    const ruling = thrown ? this.breakGlass.excuse(strict, thrown) : strict;
    this.decisions.record(ruling, now, "agent", randomUUID);
    return admissionResponse(ruling);
  }

  private async askService({ review, isTooDeep }: Submitted, deadline: number): Promise<AdmissionResponse | undefined> {
    if (!this.upstream || isTooDeep || (Date.now() < this.restingUntil && this.selection)) return undefined;
    const { service, cluster, timeout } = this.upstream;
    const { apiVersion, kind, whole, redacted, decisionId } = review;
    try {
      const body = toJsonText({ apiVersion, kind, request: whole, redacted, decisionId });
      const reply = await send(service, "POST", route`/v1/clusters/${cluster}/admit`, {
        body,
        timeout: Math.floor(Math.min(timeout, deadline / 2)),
      });
      const answer: AdmissionResponse = JSON.parse(reply.text);
      if (answer.response.uid === review.request.uid && typeof answer.response.allowed === "boolean") return answer;
      throw new ServiceError("The service answered another review.");
    } catch (error) {
      const cause = error instanceof ServiceError ? error.message : "The service did not answer with a review.";
      if (Date.now() >= this.restingUntil) log("warn", `Judging locally. ${cause}`);
      this.restingUntil = Date.now() + REST;
      return undefined;
    }
  }
}
