import type { RouteConfig } from "@hono/zod-openapi";
import type { Access, Caller } from "./authentication.ts";
import type { RequestContext } from "./environment.ts";

/** A route together with its description in /openapi.json. */
export interface Endpoint extends Omit<RouteConfig, "middleware"> {
  readonly access: Access | "anyone";
  /** When a request goes to the Worker for heavy work, where admission does not wait behind it. */
  readonly heavy?: "always" | "when large";
  handle(context: RequestContext, caller: Caller): Response | Promise<Response>;
}
