import { Miniflare } from "miniflare";
import { expect, onTestFinished, test } from "vitest";
import { unstable_readConfig } from "wrangler";
import { COMPATIBILITY_DATE, DURABLE_OBJECTS } from "../../src/cli/workerd.ts";
import { pod, review } from "../support/objects.ts";
import { ADMIN, client, profileUsing, replicaLimit } from "../support/service.ts";
import { worker } from "../support/worker.ts";

const configOf = (env) => unstable_readConfig({ config: "wrangler.toml", env }, { hideWarnings: true });

test.each([undefined, "service"])(
  "the environment %s is the same service, and keeps the dashboard's settings",
  (env) => {
    const { name, keep_vars, vars, compatibility_date, durable_objects, migrations } = configOf(env);
    expect([name, keep_vars, vars, compatibility_date]).toEqual(["kubeverdict", true, {}, COMPATIBILITY_DATE]);
    expect(Object.fromEntries(durable_objects.bindings.map((each) => [each.name, each.class_name]))).toEqual(
      DURABLE_OBJECTS,
    );
    expect(migrations[0].new_sqlite_classes).toEqual(Object.values(DURABLE_OBJECTS));
  },
);

/** The two Workers as wrangler.toml binds them. `log` has the entrypoint and URL of each event that a tail sees. */
function deployed() {
  const log = [];
  const workers = ["service", "heavy-work"].map(configOf).map(({ name, durable_objects, services = [] }) => ({
    name,
    modules: [{ type: "ESModule", path: "dist/worker.js" }],
    compatibilityDate: COMPATIBILITY_DATE,
    bindings: services.length > 0 ? { KUBEVERDICT_ADMIN_TOKEN: ADMIN } : {},
    durableObjects: Object.fromEntries(
      durable_objects.bindings.map((each) => [each.name, { className: each.class_name, useSQLite: true }]),
    ),
    serviceBindings: Object.fromEntries(
      services.map(({ binding, service, entrypoint }) => [binding, { name: service, entrypoint }]),
    ),
    tails: ["tail"],
  }));
  const tail = {
    name: "tail",
    modules: true,
    compatibilityDate: COMPATIBILITY_DATE,
    script: `export default {
      tail: (events, env) => env.LOG.fetch("http://log", {
        method: "POST",
        body: events.map(({ entrypoint, event }) => entrypoint ?? event?.request?.url).join(),
      }),
    };`,
    serviceBindings: { LOG: async (request) => Response.json(log.push(await request.text())) },
  };
  const instance = new Miniflare({ cf: false, workers: [...workers, tail] });
  onTestFinished(() => instance.dispose());
  return { log, call: client(instance.ready.then(({ origin }) => origin)) };
}

test("a heavy request runs in the second Worker, and a token in a URL is hidden from the logs", async () => {
  const { call, log } = deployed();
  expect((await call("PUT", "/v1/modules/own/1.0.0", replicaLimit("1.0.0", 3))).status).toBe(201);
  await expect.poll(() => log.join(), { timeout: 10_000 }).toContain("HeavyWork");

  await call("PUT", "/v1/clusters/east", {});
  const { token } = (await call("POST", "/v1/tokens", { name: "server", scope: "admit", cluster: "east" })).body;
  expect((await call("POST", `/v1/clusters/east/admit/${token}`, review(pod), { token: "" })).status).toBe(200);
  await expect.poll(() => log.join(), { timeout: 10_000 }).toContain("/v1/clusters/east/admit/REDACTED");
});

/** The real Worker, whose next calls of one method fail as Cloudflare's errors do. */
const FAULTY = `
import app from "./worker.js";
export * from "./worker.js";
let fault = { times: 0 };
const faulty = (namespace) => ({
  getByName(name) {
    let isBroken = false;
    const call = (method) => async (...args) => {
      isBroken ||= method === fault.method && fault.times-- > 0;
      if (isBroken) throw Object.assign(new Error("as arranged"), fault.marks);
      return namespace.getByName(name)[method](...args);
    };
    return new Proxy({}, { get: (_, method) => call(method) });
  },
});
export default {
  async fetch(request, env, context) {
    if (!request.url.endsWith("/fault")) return app.fetch(request, { ...env, REGISTRY: faulty(env.REGISTRY) }, context);
    fault = await request.json();
    return new Response();
  },
};`;

const flaky = client(worker({ KUBEVERDICT_ADMIN_TOKEN: ADMIN }, FAULTY).url());
const REQUESTS = {
  changes: ["GET", "/v1/changes"],
  saveRevision: ["PUT", "/v1/profiles/own", profileUsing("kubernetes")],
};

test.each([
  ["changes", 2, { retryable: true }, 200],
  ["changes", 3, { retryable: true }, 503],
  ["changes", 1, { retryable: true, overloaded: true }, 503],
  ["changes", 1, {}, 503],
  // It may have been carried out, and would then save two revisions.
  ["saveRevision", 1, { retryable: true }, 503],
])("when %s fails %i times with %j, the answer is %i", async (method, times, marks, status) => {
  await flaky("POST", "/fault", { method, times, marks });
  expect((await flaky(...REQUESTS[method])).status).toBe(status);
});
