import { beforeAll, expect, test } from "vitest";
import { ADMIN, client } from "../support/service.ts";
import { worker } from "../support/worker.ts";

const call = client(worker({ KUBEVERDICT_ADMIN_TOKEN: ADMIN }).url());
const publicCall = client(worker({ KUBEVERDICT_ADMIN_TOKEN: ADMIN, KUBEVERDICT_PUBLIC: "true" }).url());

const ANYONE = "none wrong evaluate publish admin admit agent other-admit other-agent";
const READERS = "evaluate publish admin";

/** Who gets past the door of each route. */
const ALLOWED = {
  "GET /": ANYONE,
  "GET /app.js": ANYONE,
  "GET /app.css": ANYONE,
  "GET /icon.svg": ANYONE,
  "GET /rules.json": ANYONE,
  "GET /schemas/{name}": ANYONE,
  "GET /healthz": ANYONE,
  "GET /healthz/storage": ANYONE,
  "GET /metrics": READERS,
  "GET /openapi.json": ANYONE,
  "POST /v1/evaluate": READERS,
  "POST /v1/admit": READERS,
  "GET /v1/modules": READERS,
  "GET /v1/modules/{name}": READERS,
  "GET /v1/modules/{name}/{version}": READERS,
  "PUT /v1/modules/{name}/{version}": "publish admin",
  "PATCH /v1/modules/{name}/{version}": "publish admin",
  "GET /v1/rules": READERS,
  "GET /v1/exceptions": READERS,
  "GET /v1/profiles": READERS,
  "GET /v1/profiles/{name}": READERS,
  "GET /v1/profiles/{name}/revisions": READERS,
  "GET /v1/profiles/{name}/bundle": READERS,
  "PUT /v1/profiles/{name}": "publish admin",
  "POST /v1/profiles/{name}/rollback": "publish admin",
  "GET /v1/clusters": READERS,
  "PUT /v1/clusters/{cluster}": "admin",
  "POST /v1/clusters/{cluster}/admit": "admin admit agent",
  "POST /v1/clusters/{cluster}/admit/{token}": "admit",
  "PUT /v1/clusters/{cluster}/release": "admin agent",
  "GET /v1/clusters/{cluster}/profile": "admin agent",
  "GET /v1/clusters/{cluster}/agents": "admin agent",
  "PUT /v1/clusters/{cluster}/agents/{name}": "admin agent",
  "GET /v1/clusters/{cluster}/facts": "admin agent",
  "PUT /v1/clusters/{cluster}/facts": "admin agent",
  "PATCH /v1/clusters/{cluster}/facts": "admin agent",
  "GET /v1/clusters/{cluster}/decisions": "admin agent",
  "POST /v1/clusters/{cluster}/decisions": "admin agent",
  "GET /v1/clusters/{cluster}/activity": "admin agent",
  "GET /v1/clusters/{cluster}/impact": "admin agent",
  "GET /v1/clusters/{cluster}/status": "admin agent",
  "GET /v1/tokens": "admin",
  "POST /v1/tokens": "admin",
  "DELETE /v1/tokens/{id}": "admin",
  "GET /v1/changes": "admin",
  "GET /v1/export": "admin",
  "POST /v1/import": "admin",
  // Last, since it revokes the cluster's tokens.
  "DELETE /v1/clusters/{cluster}": "admin",
};

const tokens = { none: "", wrong: "kv_wrong" };

beforeAll(async () => {
  for (const name of ["east", "west"]) await call("PUT", `/v1/clusters/${name}`, {});
  for (const name of ANYONE.split(" ").slice(2)) {
    const scope = name.replace("other-", "");
    const cluster = ["admit", "agent"].includes(scope) ? (scope === name ? "east" : "west") : undefined;
    tokens[name] = (await call("POST", "/v1/tokens", { name, scope, cluster })).body.token;
  }
});

async function getsIn(send, route, token) {
  const [method, template] = route.split(" ");
  const path = template
    .replace("{cluster}", "east")
    .replace("{token}", token || "-")
    .replace(/\{\w+\}/g, "x");
  const { status } = await send(method, path, undefined, { token: template.includes("{token}") ? "" : token });
  expect(status).toBeLessThan(500);
  return status !== 401 && status !== 403;
}

test("the table has a row for every route", async () => {
  const { paths } = (await call("GET", "/openapi.json")).body;
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(routes.sort()).toEqual(Object.keys(ALLOWED).sort());
});

test.each(Object.entries(ALLOWED))("%s lets in %s", async (route, allowed) => {
  const admitted = [];
  for (const [name, token] of Object.entries(tokens)) if (await getsIn(call, route, token)) admitted.push(name);
  expect(admitted.join(" ")).toBe(allowed);
  expect(await getsIn(publicCall, route, "")).toBe(allowed === ANYONE || /v1\/(evaluate|admit|rules)$/.test(route));
});

test("the first token is not taken in a path, and no reply repeats a token that is", async () => {
  expect((await call("POST", `/v1/clusters/west/admit/${ADMIN}`, undefined, { token: "" })).status).toBe(403);
  for (const path of [`/v1/clusters/west/admit/${tokens.admit}`, `/v1/clusters/west/admit/${tokens.admit}/typo`]) {
    expect(JSON.stringify((await call("POST", path)).body)).not.toContain(tokens.admit);
  }
});

test("a revoked token stops at once", async () => {
  const { id, token } = (await call("POST", "/v1/tokens", { name: "ci", scope: "evaluate" })).body;
  expect((await call("GET", "/v1/profiles", undefined, { token })).status).toBe(200);
  await call("DELETE", `/v1/tokens/${id}`);
  expect((await call("GET", "/v1/profiles", undefined, { token })).status).toBe(401);
});
