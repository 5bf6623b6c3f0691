import { DEFINITION_KIND } from "../kubernetes/kinds.ts";
import { Allowance } from "../manifest/allowance.ts";
import { scanJson } from "../manifest/json-scan.ts";
import { fromJsonText } from "../manifest/json-text.ts";
import type { Selection } from "../policy/selection.ts";
import { InputError, LimitError } from "../primitives/errors.ts";
import { type Json, nestsDeeperThan } from "../primitives/json.ts";
import { LIMITS } from "../primitives/limits.ts";
import { type Circumstances, Context } from "./context.ts";
import { FactTrail } from "./fact-trail.ts";
import { Inspector } from "./inspector.ts";
import { Judge } from "./judge.ts";
import { parseReview, type Review } from "./review.ts";
import type { Result } from "./verdict.ts";

/** An AdmissionReview that has been read. */
export interface Submitted {
  readonly review: Review;
  readonly size: number;
  readonly isTooDeep: boolean;
}

export interface Ruling {
  readonly review: Review;
  readonly result: Result;
  readonly selection: Selection;
  /** Newer facts among these could give another result. */
  readonly trail: FactTrail;
}

/** A review wraps its objects in two levels of its own. */
const DEEPEST_REVIEW = LIMITS.nesting + 2;

function parseJson(text: string): Json {
  try {
    return fromJsonText(text);
  } catch {
    // The parser's message would quote the body, which may be a Secret.
    throw new InputError("The body is not a JSON AdmissionReview.");
  }
}

export function readReview(text: string): Submitted {
  // A value takes at least two characters, so most reviews need no counting.
  if (text.length > 2 * LIMITS.reviewValues) new Allowance(LIMITS.reviewValues).require(scanJson(text, 0).values);
  const body = parseJson(text);
  return { review: parseReview(body), size: text.length, isTooDeep: nestsDeeperThan(body, DEEPEST_REVIEW) };
}

function refusal({ message }: LimitError, { request }: Review): Result {
  const findings = [{ rule: "manifest/limit", action: "deny", path: "", message } as const];
  const { kind, name, namespace } = request;
  return { kind: kind.kind, name, namespace, verdict: "deny", findings, exempted: [], skipped: [] };
}

/** A CRD says which lists are keyed and which versions are served, so a custom resource is judged by it. */
function noteDefinition({ request }: Review, { catalog, trail }: Context): void {
  const kind = catalog.find(request.kind);
  if (kind.origin === "built-in" || kind.origin === "retired" || !kind.group.includes(".")) return;
  trail?.note({ kind: DEFINITION_KIND, namespace: "", name: `${(request.resource ?? kind).resource}.${kind.group}` });
}

/** A review past a limit is denied: an error would let it through a webhook that fails open. */
export function admit({ review, size, isTooDeep }: Submitted, circumstances: Omit<Circumstances, "size">): Ruling {
  const [{ selection }, trail] = [circumstances, new FactTrail()];
  try {
    if (isTooDeep) throw new LimitError(`The object nests deeper than ${LIMITS.nesting} levels.`);
    const context = new Context({ size, trail, ...circumstances });
    noteDefinition(review, context);
    const result = new Judge(new Inspector(context)).review(review);
    return { review, selection, result, trail };
  } catch (error) {
    if (error instanceof LimitError) return { review, selection, result: refusal(error, review), trail };
    throw error;
  }
}
