import * as z from "zod";
import { isAuthRequest } from "../kubernetes/auth-requests.ts";
import { nameOf } from "../kubernetes/identity.ts";
import type { Catalog } from "../kubernetes/kinds.ts";
import { Flaw, parseWith } from "../policy/errors.ts";
import { markBlanks } from "../policy/redaction.ts";
import { OPERATIONS } from "../policy/request.ts";
import { InputError } from "../primitives/errors.ts";
import { formatPath } from "../primitives/field-path.ts";
import { isObject, type JsonObject, omit } from "../primitives/json.ts";
import { lazy } from "../primitives/lazy.ts";
import { MOST_READINGS } from "./fact-trail.ts";
import type { Subject } from "./subject.ts";

const REVIEW_VERSIONS = ["admission.k8s.io/v1", "admission.k8s.io/v1beta1"] as const;

const reviewShape = lazy(() => {
  const object = z.custom<JsonObject>(isObject, "expected an object").nullish();
  const groupVersion = { group: z.string().default(""), version: z.string() };
  return z.object({
    apiVersion: z.enum(REVIEW_VERSIONS),
    kind: z.literal("AdmissionReview"),
    /** The agent adds these three. They stand outside `request`, where the author of an object has no say. */
    redacted: z.boolean().optional(),
    decisionId: z.string().max(64).optional(),
    readings: z
      .array(
        z.object({
          kind: z.string(),
          namespace: z.string(),
          name: z.string().optional(),
          objects: z.array(z.custom<JsonObject>(isObject, "expected an object")),
        }),
      )
      .max(MOST_READINGS)
      .optional(),
    request: z.object({
      uid: z.string(),
      kind: z.object({ ...groupVersion, kind: z.string() }),
      resource: z.object({ ...groupVersion, resource: z.string() }).optional(),
      subResource: z.string().default(""),
      name: z.string().default(""),
      namespace: z.string().default(""),
      operation: z.enum(OPERATIONS),
      dryRun: z.boolean().nullish(),
      userInfo: z.object({ username: z.string().default("") }).optional(),
      object,
      oldObject: object,
    }),
  });
});

export interface Review extends z.infer<ReturnType<typeof reviewShape>> {
  /** The request with all its fields, known or not. */
  readonly whole: JsonObject;
}

export function isReview({ apiVersion, kind }: JsonObject): boolean {
  return kind === "AdmissionReview" && REVIEW_VERSIONS.some((version) => version === apiVersion);
}

/** Whether it is about logging in, permissions or a token. Such a review is allowed unread. */
export function isAuthReview({ request: { kind, resource, subResource } }: Review): boolean {
  const name = [resource?.resource, subResource].filter(Boolean).join("/");
  return isAuthRequest(resource?.group ?? kind.group, name);
}

/** Throws an `InputError` that names the field at fault. */
export function parseReview(value: unknown): Review {
  try {
    const review = parseWith(reviewShape(), value);
    const { operation, object } = review.request;
    if (!object && (operation === "CREATE" || operation === "UPDATE")) {
      throw new Flaw(`object is required for ${operation}.`, ["request", "object"]);
    }
    return Object.assign(review, { whole: (value as { request: JsonObject }).request });
  } catch (error) {
    if (!(error instanceof Flaw)) throw error;
    const place = error.path.length > 1 ? ` (${formatPath(error.path)})` : "";
    throw new InputError(`This is not a valid AdmissionReview${place}: ${error.message}`);
  }
}

export function reviewSubject({ request, whole, redacted }: Review, catalog: Catalog): Subject {
  const kind = catalog.find(request.kind);
  const seen = (given: JsonObject | null = null): JsonObject | null => (redacted ? markBlanks(given) : given);
  const [object, oldObject] = [seen(request.object), seen(request.oldObject)];
  const isNamespace = kind.group === "" && kind.kind === "Namespace";
  return {
    kind,
    resource: request.resource ?? kind,
    subresource: request.subResource,
    operation: request.operation,
    // The request has no name when it deletes a collection.
    name: request.name || nameOf(object ?? oldObject ?? undefined),
    namespace: isNamespace ? "" : request.namespace,
    username: request.userInfo?.username ?? "",
    object,
    oldObject,
    isLive: true,
    request: lazy(() => omit(whole, ["uid", "object", "oldObject"])),
  };
}
