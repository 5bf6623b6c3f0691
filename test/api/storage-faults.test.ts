import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { eventually } from "../support/cluster.ts";
import { change, deployment, review } from "../support/objects.ts";
import { ADMIN, client, profileUsing, replicaLimit } from "../support/service.ts";
import { worker } from "../support/worker.ts";

/** The real Worker, behind a switch that counts, fails or stalls its calls to storage, or goes past it. */
const WRAPPER = `
import app from "./worker.js";
export * from "./worker.js";
let [mode, calls] = ["working", 0];
const faulty = (namespace) => ({
  getByName(name) {
    calls++;
    if (mode === "working") return namespace.getByName(name);
    const fault = () => mode === "failing" ? Promise.reject(new Error("unreachable")) : scheduler.wait(20000);
    return new Proxy({}, { get: () => fault });
  },
});
export default {
  async fetch(request, env, context) {
    const [, control, value] = new URL(request.url).pathname.split("/");
    if (control === "mode") mode = value;
    if (control === "revoke") await env.REGISTRY.getByName("registry").revokeToken(value, "another isolate");
    if (["mode", "calls", "revoke"].includes(control)) return Response.json(calls);
    return app.fetch(request, { ...env, REGISTRY: faulty(env.REGISTRY), CLUSTERS: faulty(env.CLUSTERS) }, context);
  },
};`;

const services = Array.from({ length: 4 }, () => client(worker({ KUBEVERDICT_ADMIN_TOKEN: ADMIN }, WRAPPER).url()));
const five = change(deployment, { "spec.replicas": 5 });

async function prepared(call) {
  await call("PUT", "/v1/modules/own/1.0.0", replicaLimit("1.0.0", 3));
  await call("PUT", "/v1/profiles/own", profileUsing("own"));
  await call("PUT", "/v1/clusters/east", { profile: "own" });
  const create = async (scope, cluster) => (await call("POST", "/v1/tokens", { name: scope, scope, cluster })).body;
  const tokens = {
    used: await create("admit", "east"),
    unused: await create("admit", "east"),
    ci: await create("evaluate"),
  };
  const admit = ({ token }, object = five) => call("POST", "/v1/clusters/east/admit", review(object), { token });
  const evaluate = ({ token }) => call("POST", "/v1/evaluate?profile=own", five, { token });
  await Promise.all([admit(tokens.used), evaluate(tokens.ci)]);
  return { tokens, admit, evaluate };
}

test.concurrent("the hot path reads no storage", async () => {
  const call = services[0];
  const { tokens, admit, evaluate } = await prepared(call);
  const [before, start] = [(await call("GET", "/calls")).body, Date.now()];
  for (let round = 0; round < 100; round++) await Promise.all([admit(tokens.used), evaluate(tokens.ci)]);
  // The log is written once a second, and the registry is read behind a reply every three.
  expect((await call("GET", "/calls")).body - before).toBeLessThanOrEqual(2 + (1.5 * (Date.now() - start)) / 1000);
});

test.concurrent("a token that another isolate revokes stops within ten seconds", async () => {
  const call = services[1];
  const { tokens, evaluate } = await prepared(call);
  await call("GET", `/revoke/${tokens.ci.id}`);
  await sleep(9500);
  expect((await evaluate(tokens.ci)).status).toBe(401);
});

test.concurrent.each([
  ["failing", services[2]],
  ["stalling", services[3]],
])("while storage is %s, admission goes on and other callers are refused", async (mode, call) => {
  const { tokens, admit, evaluate } = await prepared(call);
  await sleep(1500);
  await call("GET", `/mode/${mode}`);
  await sleep(8500);
  expect((await admit(tokens.used)).body.response.allowed).toBe(false);
  expect((await admit(tokens.used, deployment)).body.response.allowed).toBe(true);
  expect((await evaluate({ token: ADMIN })).body.verdict).toBe("deny");
  for (const reply of [await admit(tokens.unused), await evaluate(tokens.ci), await admit({ token: "kv_wrong" })])
    expect(reply.status).toBe(503);

  await call("GET", "/mode/working");
  await eventually(async () => (await evaluate(tokens.ci)).status === 200);
  expect((await call("GET", "/v1/clusters/east/decisions")).body.decisions).toHaveLength(2);
});
