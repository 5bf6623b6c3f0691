import { PolicyError } from "../policy/errors.ts";
import { InputError, LimitError } from "../primitives/errors.ts";

const TITLES = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  409: "Conflict",
  412: "Precondition Failed",
  413: "Content Too Large",
  500: "Internal Server Error",
  503: "Service Unavailable",
} as const;

/** A refusal that is answered as RFC 9457 describes. */
export class Problem extends Error {
  readonly status: keyof typeof TITLES;
  readonly headers: Readonly<Record<string, string>>;

  constructor(status: Problem["status"], detail: string, headers: Problem["headers"] = {}) {
    super(detail);
    this.status = status;
    this.headers = headers;
  }
}

function asProblem(error: Error): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof InputError) return new Problem(400, error.message);
  if (error instanceof LimitError) return new Problem(413, error.message);
  console.error(error);
  return new Problem(500, "kubeverdict failed on this request. That is a bug: please report it.");
}

export function problemResponse(error: Error): Response {
  const { status, message, headers } = asProblem(error);
  const place = error instanceof PolicyError && { file: error.source.name, ...error.position };
  const body = { type: "about:blank", title: TITLES[status], status, detail: message, ...place };
  return Response.json(body, { status, headers: { ...headers, "content-type": "application/problem+json" } });
}
