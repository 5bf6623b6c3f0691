import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startWorker } from "../../src/cli/workerd.ts";
import { folderWith, runAsync } from "../support/cli.ts";
import { resource, review } from "../support/objects.ts";
import { startService } from "../support/service.ts";

// Release 0.1.0 made these files, so none is ever edited: dumps of its databases, its export, and what it answered.
// Their decisions and facts are dated 2099, so that none expires.
const RELEASE = "test/api/release-0.1.0";
const fixture = (name) => readFileSync(join(RELEASE, name), "utf8");
const { tokens, reads, objects, verdicts } = JSON.parse(fixture("answers.json"));

/** Runs SQL in a Durable Object that knows no migration. */
const LOADER = `
import { DurableObject } from "cloudflare:workers";
export class Registry extends DurableObject {
  load(sql) { this.ctx.storage.sql.exec(sql); }
}
export class ClusterStore extends Registry {}
export default {
  async fetch(request, env) {
    const [, namespace, name] = new URL(request.url).pathname.split("/");
    await env[namespace].getByName(name).load(await request.text());
    return new Response();
  },
};`;

async function fromDatabases() {
  const data = folderWith({});
  const loader = await startWorker({ script: LOADER, address: "127.0.0.1:0", data });
  onTestFinished(() => loader.process.kill());
  for (const [namespace, name] of Object.entries({ REGISTRY: "registry", CLUSTERS: "east" })) {
    const body = fixture(`${name}.sql`).trim();
    const { ok } = await fetch(`http://127.0.0.1:${loader.ports.main}/${namespace}/${name}`, { method: "POST", body });
    // A dump starts with the name of its file, which is where a later release must look.
    expect([ok, existsSync(join(data, /^-- (.*)/.exec(body)[1]))]).toEqual([true, true]);
  }
  loader.process.kill();
  await loader.exited;
  return startService([`--data=${data}`]);
}

async function fromExport() {
  const service = await startService();
  expect(await runAsync(["import", join(RELEASE, "export.ndjson")], { env: service.env })).toMatchObject({ status: 0 });
  return service;
}

const linesOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ row }) => row?.action !== "import");

test.each([
  ["databases", fromDatabases],
  ["export", fromExport],
])("from the %s of release 0.1.0, the service is whole and goes on", async (_, open) => {
  const { call } = await open();
  expect(linesOf((await call("GET", "/v1/export")).body)).toMatchObject(linesOf(fixture("export.ndjson")));
  for (const [path, answer] of Object.entries(reads))
    expect((await call("GET", `/v1/${path}`)).body, path).toMatchObject(answer);
  // It holds one dry run, which that release counted with the rest.
  const [dryRun, ...others] = (await call("GET", "/v1/clusters/east/decisions?dryRun=true")).body.decisions;
  const [{ rule }] = dryRun.findings;
  expect(others).toEqual([]);
  const { hours, rules } = (await call("GET", "/v1/clusters/east/activity?dryRun=true")).body;
  expect(hours.reduce((sum, { allowed, warned, denied }) => sum + allowed + warned + denied, 0)).toBe(1);
  expect(rules.map((each) => each.rule)).toContain(rule);
  expect((await call("GET", `/v1/clusters/east/impact?rule=${rule}`)).body.workloads).toContainEqual(
    expect.objectContaining({ name: dryRun.name, dryRuns: 1 }),
  );
  for (const [query, verdict] of Object.entries(verdicts))
    expect((await call("POST", `/v1/evaluate?${query}`, objects, { token: tokens.ci })).body).toMatchObject(verdict);
  expect((await call("GET", "/v1/clusters", undefined, { token: tokens.revoked })).status).toBe(401);

  const denialOf = async (object) =>
    (await call("POST", `/v1/clusters/east/admit/${tokens.server}`, review(object), { token: "" })).body.response.status
      .message;
  const stray = objects.at(-1);
  expect(await denialOf(stray)).toContain("own/known-node");
  await call("PATCH", "/v1/clusters/east/facts", resource("v1", "Node", stray.spec.nodeName));
  expect(await denialOf(stray)).not.toContain("own/known-node");
  expect((await call("GET", "/v1/clusters/east/decisions")).body.decisions).toHaveLength(6);
  expect((await call("GET", "/metrics")).body).toContain('reviews_total{cluster="east",verdict="deny"} 2');

  const report = { version: "1", certificateExpiresAt: "2099-01-01T00:00:00Z", faults: [] };
  expect((await call("PUT", "/v1/clusters/east/agents/one", report)).body.agents).toHaveLength(1);
  // The rollback that the old release stored has left revision 2.
  expect((await call("POST", "/v1/profiles/own/rollback")).status).toBe(409);
  expect((await call("POST", "/v1/profiles/own/rollback", { revision: 2 })).body.revision).toBe(4);
});
