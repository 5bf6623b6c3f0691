import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { cached } from "../../src/action/build.ts";
import { cacheService } from "../support/cache-service.ts";
import { folderWith } from "../support/cli.ts";

const SOURCES = { "src/a.ts": btoa("one") };
const BUILD = { "cli.js": btoa("built"), "data/a.json": btoa("{}") };

afterEach(() => vi.unstubAllEnvs());

/** Whether a job with these variables had to build. */
async function builds(env, sources = SOURCES) {
  for (const name of ["RUNNER_TOOL_CACHE", "ACTIONS_RESULTS_URL", "ACTIONS_RUNTIME_TOKEN", "ACTIONS_CACHE_SERVICE_V2"])
    vi.stubEnv(name, env[name]);
  const make = vi.fn(() => BUILD);
  expect(await cached(sources, make)).toEqual(BUILD);
  return make.mock.calls.length > 0;
}

test("a build is kept by the content and the names of its sources", async () => {
  const env = { RUNNER_TOOL_CACHE: folderWith({}) };
  expect([await builds(env), await builds(env)]).toEqual([true, false]);
  expect(await builds(env, { "src/a.ts": btoa("two") })).toBe(true);
  expect(await builds(env, { "src/b.ts": btoa("one") })).toBe(true);
});

test("a new runner gets it from the service, and keeps it", async () => {
  const [{ env }, RUNNER_TOOL_CACHE] = [await cacheService(), folderWith({})];
  expect(await builds(env)).toBe(true);
  expect(await builds({ ...env, RUNNER_TOOL_CACHE })).toBe(false);
  expect(await builds({ RUNNER_TOOL_CACHE })).toBe(false);
});

test("a damaged copy is replaced", async () => {
  const env = { RUNNER_TOOL_CACHE: folderWith({}) };
  await builds(env);
  const folder = join(env.RUNNER_TOOL_CACHE, "kubeverdict");
  writeFileSync(join(folder, readdirSync(folder)[0]), "cut off");
  expect([await builds(env), await builds(env)]).toEqual([true, false]);
});

test("caches that fail cost only a build, and the log says why", async () => {
  const [service, log] = [await cacheService(), vi.spyOn(console, "log")];
  service.outage = 503;
  expect(await builds({ ...service.env, RUNNER_TOOL_CACHE: join(folderWith({ file: "" }), "file") })).toBe(true);
  expect(log.mock.calls.flat()).toEqual([
    "Could not read the build from the Actions cache: it answered 503.",
    expect.stringContaining("Could not keep the build in the runner's tool cache: ENOTDIR"),
    "Could not keep the build in the Actions cache: it answered 503.",
  ]);
});
