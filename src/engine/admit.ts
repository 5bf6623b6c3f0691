import { type Json, nestsDeeperThan } from "../formats/json.ts";
import { InputError, LIMITS, LimitError } from "../formats/limits.ts";
import { type Circumstances, Context } from "./context.ts";
import { Judge } from "./judge.ts";
import { parseReview, type Review } from "./review.ts";
import type { Result } from "./verdict.ts";

export interface Decision {
  readonly review: Review;
  readonly result: Result;
}

/** A review wraps its objects in two levels of its own. */
const DEEPEST_REVIEW = LIMITS.nesting + 2;

function parseJson(text: string): Json {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`The body is not a JSON AdmissionReview: ${(error as Error).message}`);
  }
}

function refusal({ message }: LimitError): Result {
  const findings = [{ rule: "manifest/limit", action: "deny", path: "", message } as const];
  return { verdict: "deny", findings, exempted: [], skipped: [] };
}

/** Judges the text of an AdmissionReview. One past a limit is denied: an error would let it through a webhook that fails open. */
export function admit(text: string, circumstances: Omit<Circumstances, "size">): Decision {
  const body = parseJson(text);
  const review = parseReview(body);
  try {
    if (nestsDeeperThan(body, DEEPEST_REVIEW))
      throw new LimitError(`The object nests deeper than ${LIMITS.nesting} levels.`);
    return { review, result: new Judge(new Context({ ...circumstances, size: text.length })).review(review) };
  } catch (error) {
    if (error instanceof LimitError) return { review, result: refusal(error) };
    throw error;
  }
}
