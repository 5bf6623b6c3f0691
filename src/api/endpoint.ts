import type { RouteConfig } from "@hono/zod-openapi";
import type { Handler, MiddlewareHandler } from "hono";
import type { AppEnvironment } from "./environment.ts";

/** A route together with its description in /openapi.json. */
export interface Endpoint extends Omit<RouteConfig, "middleware"> {
  readonly guards?: readonly MiddlewareHandler<AppEnvironment>[];
  readonly handle: Handler<AppEnvironment>;
}
