import { OpenAPIHono } from "@hono/zod-openapi";
import project from "../../package.json" with { type: "json" };
import { quote } from "../formats/wording.ts";
import { finishReading } from "./body.ts";
import type { Endpoint } from "./endpoint.ts";
import type { AppEnvironment } from "./environment.ts";
import { Problem, problemResponse } from "./problem.ts";
import { admitEndpoint } from "./routes/admit.ts";
import { evaluateEndpoint } from "./routes/evaluate.ts";
import { healthEndpoint } from "./routes/health.ts";

const ENDPOINTS: readonly Endpoint[] = [evaluateEndpoint, admitEndpoint, healthEndpoint];

const routerPath = (path: string): string => path.replace(/\{(\w+)\}/g, ":$1");

export const app = new OpenAPIHono<AppEnvironment>();

app.use(finishReading);

// Bodies are YAML under any content type, so each handler reads its own and the registry only describes them.
for (const { guards = [], handle, ...description } of ENDPOINTS) {
  app.openAPIRegistry.registerPath(description);
  for (const step of [...guards, handle]) app.on(description.method, routerPath(description.path), step);
}

for (const path of new Set(ENDPOINTS.map((endpoint) => endpoint.path))) {
  const allow = ENDPOINTS.flatMap((endpoint) => (endpoint.path === path ? [endpoint.method.toUpperCase()] : [])).join(
    ", ",
  );
  app.all(routerPath(path), () => problemResponse(new Problem(405, `${path} takes ${allow}.`, { allow })));
}

app.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
app.doc31("/openapi.json", {
  openapi: "3.1.0",
  info: { title: "kubeverdict", version: project.version },
  security: [{ token: [] }],
});

app.notFound(({ req }) =>
  problemResponse(new Problem(404, `There is no route ${quote(req.path)}. /openapi.json lists them.`)),
);
app.onError(problemResponse);
