import { readdirSync } from "node:fs";
import { join } from "node:path";
import { dump } from "js-yaml";
import { expect, test } from "vitest";
import { findTool, installed } from "../../scripts/cluster/programs.ts";
import { step } from "../support/action.ts";
import { cacheService } from "../support/cache-service.ts";
import { copyProject } from "../support/checkout.ts";
import { folderWith } from "../support/cli.ts";
import { deployment } from "../support/objects.ts";
import { ADMIN, startService } from "../support/service.ts";

const node = [join(installed("node-24", "node", ["nodejs=24"]), "node")];

test("on the runner's Node, a fresh checkout is built once, for every later job", async () => {
  const cwd = folderWith({
    "kustomization.yaml": "resources: [web.yaml]\npatches: [{ path: patch.yaml }]",
    "web.yaml": dump(deployment),
    "patch.yaml": dump({ ...deployment, spec: { replicas: -1 } }),
  });
  const [{ url }, cache] = [await startService(), await cacheService()];
  const PATH = `${join(findTool("kustomize"), "..")}:${process.env.PATH}`;

  /** Whether a job had to build. */
  async function job(caches) {
    const [checkout, RUNNER_TEMP] = [copyProject(folderWith({})), folderWith({})];
    const env = { PATH, RUNNER_TEMP, ...caches };
    const { status, stdout } = await step(cwd, { url, token: ADMIN }, { node, checkout, env });
    expect([status, stdout]).toEqual([1, expect.stringContaining("::error file=patch.yaml,line=6")]);
    expect([readdirSync(RUNNER_TEMP), readdirSync(checkout).includes("node_modules")]).toEqual([[], false]);
    return stdout.includes("Building kubeverdict");
  }

  const RUNNER_TOOL_CACHE = folderWith({});
  expect(await job({ ...cache.env, RUNNER_TOOL_CACHE })).toBe(true);
  expect(await job({ ...cache.env, RUNNER_TOOL_CACHE: folderWith({}) })).toBe(false);
  expect(await job({ RUNNER_TOOL_CACHE })).toBe(false);
});
