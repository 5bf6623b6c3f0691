import type { MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import type { AppEnvironment } from "./environment.ts";
import { Problem } from "./problem.ts";

const unauthorized = (detail: string): Problem => new Problem(401, detail, { "www-authenticate": "Bearer" });

/** Lets in the holder of the admin token and, on a public service, callers with no token. A wrong token never passes. */
export const authenticate: MiddlewareHandler<AppEnvironment> = async ({ req, env }, next) => {
  const isPublic = String(env.KUBEVERDICT_PUBLIC) === "true";
  const adminToken = env.KUBEVERDICT_ADMIN_TOKEN?.trim();
  const header = req.header("authorization");
  if (isPublic && (header === undefined || !adminToken)) return next();
  if (!adminToken)
    throw unauthorized("This service is closed until KUBEVERDICT_ADMIN_TOKEN or KUBEVERDICT_PUBLIC is set.");
  const token = /^Bearer +(\S.*)$/i.exec(header ?? "")?.[1];
  if (token === undefined) throw unauthorized("Send a token, as Authorization: Bearer TOKEN.");
  if (!(await timingSafeEqual(token, adminToken))) throw unauthorized("The token is not valid.");
  return next();
};
