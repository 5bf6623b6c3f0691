import { OpenAPIHono } from "@hono/zod-openapi";
import * as z from "zod";
import project from "../../package.json" with { type: "json" };
import { quote } from "../primitives/wording.ts";
import { ANONYMOUS, authorize } from "./authentication.ts";
import { finishReading } from "./body.ts";
import type { Endpoint } from "./endpoint.ts";
import type { AppEnvironment, RequestContext } from "./environment.ts";
import { dispatch } from "./handover.ts";
import { Problem, problemResponse } from "./problem.ts";
import { admitEndpoints } from "./routes/admit.ts";
import { agentEndpoints } from "./routes/agents.ts";
import { backupEndpoints } from "./routes/backup.ts";
import { changesEndpoint } from "./routes/changes.ts";
import { clusterEndpoints } from "./routes/clusters.ts";
import { decisionEndpoints } from "./routes/decisions.ts";
import { evaluateEndpoint } from "./routes/evaluate.ts";
import { exceptionsEndpoint } from "./routes/exceptions.ts";
import { factEndpoints } from "./routes/facts.ts";
import { healthEndpoints } from "./routes/health.ts";
import { jsonSchemaEndpoint } from "./routes/json-schemas.ts";
import { metricsEndpoint } from "./routes/metrics.ts";
import { moduleEndpoints } from "./routes/modules.ts";
import { pageEndpoints } from "./routes/page.ts";
import { profileEndpoints } from "./routes/profiles.ts";
import { rulesEndpoint } from "./routes/rules.ts";
import { tokenEndpoints } from "./routes/tokens.ts";
import { REFUSALS } from "./schemas.ts";

const description: Endpoint = {
  method: "get",
  path: "/openapi.json",
  operationId: "describe",
  summary: "Read this document",
  access: "anyone",
  responses: { 200: { description: "OpenAPI 3.1" } },
  handle: () =>
    Response.json(
      app.getOpenAPI31Document({
        openapi: "3.1.0",
        info: { title: "kubeverdict", version: project.version },
        security: [{ token: [] }],
      }),
    ),
};

/** Every route is one of these, so none can be without a rule of access. */
const ENDPOINTS: readonly Endpoint[] = [
  evaluateEndpoint,
  ...admitEndpoints,
  ...moduleEndpoints,
  rulesEndpoint,
  ...profileEndpoints,
  exceptionsEndpoint,
  ...clusterEndpoints,
  ...agentEndpoints,
  ...factEndpoints,
  ...decisionEndpoints,
  ...tokenEndpoints,
  changesEndpoint,
  ...backupEndpoints,
  ...healthEndpoints,
  metricsEndpoint,
  ...pageEndpoints,
  jsonSchemaEndpoint,
  description,
];

const PARAMETER = /\{(\w+)\}/g;

async function refuse(error: Error, { req }: RequestContext): Promise<Response> {
  await finishReading(req);
  return problemResponse(error);
}

function refuseRoute(context: RequestContext): Promise<Response> {
  const { path } = context.req;
  const matching = ENDPOINTS.filter((endpoint) =>
    new RegExp(`^${endpoint.path.replace(PARAMETER, "[^/]+")}$`).test(path),
  );
  const allow = matching.map(({ method }) => method.toUpperCase()).join(", ");
  if (matching[0]) return refuse(new Problem(405, `${matching[0].path} takes ${allow}.`, { allow }), context);
  // An API server shows this reply to its users, and its path may hold a token.
  return refuse(
    new Problem(404, `There is no route ${quote(path.replace(/kv_\w+/g, "TOKEN"))}. /openapi.json lists them.`),
    context,
  );
}

export const app: OpenAPIHono<AppEnvironment> = new OpenAPIHono<AppEnvironment>();

// Bodies are YAML under any content type, so each handler reads its own and the registry only describes them.
for (const endpoint of ENDPOINTS) {
  const { access, heavy: _, handle: __, ...route } = endpoint;
  const names = Array.from(route.path.matchAll(PARAMETER), ([, name]) => [name, z.string()]);
  app.openAPIRegistry.registerPath({
    ...(access === "anyone" && { security: [] }),
    ...route,
    request: { ...route.request, params: z.object(Object.fromEntries(names)) },
    responses: { ...(access !== "anyone" && REFUSALS), ...route.responses },
  });
  app.on(route.method, route.path.replace(PARAMETER, ":$1"), async (context) =>
    dispatch(endpoint, context, access === "anyone" ? ANONYMOUS : await authorize(access, context)),
  );
}

app.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
app.notFound(refuseRoute);
app.onError(refuse);
