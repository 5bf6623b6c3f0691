import { randomUUID } from "node:crypto";
import { route, type Service, ServiceError, send } from "../client/client.ts";
import { readReview, type Submitted } from "../engine/admit.ts";
import { NAMESPACE_KIND } from "../engine/context.ts";
import type { Reading } from "../engine/fact-trail.ts";
import { isAuthReview } from "../engine/review.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { redact } from "../policy/redaction.ts";
import type { Selection } from "../policy/selection.ts";
import { isObject, type Json } from "../primitives/json.ts";
import { type AdmissionResponse, admissionResponse, unjudgedResponse } from "../report/admission.ts";
import { DecisionQueue } from "../report/decision-queue.ts";
import type { BreakGlass, Switch } from "./break-glass.ts";
import { type Current, CurrentJudge, NotReady } from "./current-ruling.ts";
import { log } from "./log.ts";
import type { Mirror } from "./mirror.ts";

/** After a failure, reviews do not wait for the service again for this long. */
const REST = 5000;
/** The service has a newer profile, which reads facts that were not sent. */
const LACKS_FACTS = 409;
/** Of the time that the API server waits. The service gets half of it. */
const READING_SHARE = 0.4;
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

/** The Namespace goes with a review. Other facts can be many, and the service's copy of them is behind the agent's. */
const isPortable = ({ ruling, readings }: Current): boolean =>
  ruling.trail.isWithin(readings.filter(({ kind }) => kind === NAMESPACE_KIND));

/** Answers reviews: by the service while it answers in time and has what it takes, and else by the same engine here. */
export class Reviewer {
  selection: Selection | undefined;
  /** Those that were made here. */
  readonly decisions: DecisionQueue = new DecisionQueue(QUEUED_DECISIONS);
  private readonly upstream: Upstream | undefined;
  private readonly local: CurrentJudge;
  private readonly breakGlass: BreakGlass;
  private restingUntil = 0;

  constructor(upstream: Upstream | undefined, mirror: Mirror, breakGlass: BreakGlass) {
    this.breakGlass = breakGlass;
    this.upstream = upstream;
    this.local = new CurrentJudge(mirror);
  }

  /** `deadline` is how long the API server waits, in milliseconds. */
  async review(text: string, deadline: number): Promise<Reviewed> {
    const submitted = redacted(readReview(text));
    if (isAuthReview(submitted.review)) return { answer: unjudgedResponse(submitted.review), judgedBy: "agent" };
    const thrown = this.breakGlass.switchFor(submitted.review);
    try {
      return await this.judge(submitted, thrown, deadline);
    } catch (error) {
      if (!thrown) throw error;
      return { answer: this.breakGlass.excuseFailure(submitted.review, thrown, error as Error), judgedBy: "agent" };
    }
  }

  private async judge(submitted: Submitted, thrown: Switch | undefined, deadline: number): Promise<Reviewed> {
    // Only judging shows which facts a review needs.
    const own = this.selection && (await this.local.rule(submitted, this.selection, deadline * READING_SHARE));
    // The service knows nothing of the switch, and would log a denial that never took place.
    const isForService = !thrown && (!own || isPortable(own));
    const answer = isForService ? await this.askService(submitted, own?.readings, deadline) : undefined;
    if (answer) return { answer, judgedBy: "service" };
    if (!own) throw new NotReady("The agent has no profile yet.");
    const ruling = thrown ? this.breakGlass.excuse(own.ruling, thrown) : own.ruling;
    this.decisions.record(ruling, new Date(), "agent", randomUUID);
    return { answer: admissionResponse(ruling), judgedBy: "agent" };
  }

  private async askService(
    { review, isTooDeep }: Submitted,
    readings: readonly Reading[] | undefined,
    deadline: number,
  ): Promise<AdmissionResponse | undefined> {
    if (!this.upstream || isTooDeep || (Date.now() < this.restingUntil && this.selection)) return undefined;
    const { service, cluster, timeout } = this.upstream;
    const { apiVersion, kind, whole, redacted, decisionId } = review;
    try {
      const body = toJsonText({ apiVersion, kind, request: whole, redacted, decisionId, readings });
      const reply = await send(service, "POST", route`/v1/clusters/${cluster}/admit`, {
        body,
        timeout: Math.floor(Math.min(timeout, deadline / 2)),
      });
      const answer: AdmissionResponse = JSON.parse(reply.text);
      if (answer.response.uid === review.request.uid && typeof answer.response.allowed === "boolean") return answer;
      throw new ServiceError("The service answered another review.");
    } catch (error) {
      if (error instanceof ServiceError && error.status === LACKS_FACTS) return undefined;
      const cause = error instanceof ServiceError ? error.message : "The service did not answer with a review.";
      if (Date.now() >= this.restingUntil) log("warn", `Judging locally. ${cause}`);
      this.restingUntil = Date.now() + REST;
      return undefined;
    }
  }
}
