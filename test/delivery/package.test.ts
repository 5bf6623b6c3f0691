import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { commitAll, copyProject } from "../support/checkout.ts";
import { folderWith } from "../support/cli.ts";
import { privilegedPod } from "../support/objects.ts";

const npm = (cwd, ...args) => execFileSync("npm", [...args, "--loglevel=error"], { cwd, encoding: "utf8" });

function packed() {
  const folder = folderWith({});
  // The build is there, and other tests are using it.
  return join(folder, npm(".", "pack", "--ignore-scripts", "--pack-destination", folder).trim().split("\n").at(-1));
}

const gitUrl = () => `git+file://${commitAll(copyProject(folderWith({})))}`;

test.each([
  ["a tarball", packed, "bin", ["--global"]],
  ["a git URL", gitUrl, "node_modules/.bin", []],
  ["a git URL, for all projects", gitUrl, "bin", ["--global", "--install-links"]],
])("check and serve work when installed from %s", async (_, source, bin, flags) => {
  const cwd = folderWith({ "package.json": {}, "pod.json": privilegedPod });
  npm(cwd, "install", "--prefix", cwd, ...flags, source());
  const command = join(cwd, bin, "kubeverdict");
  expect(readFileSync(join(realpathSync(command), "../THIRD-PARTY-NOTICES.txt"), "utf8")).toMatch(/^commander \d/m);

  const checked = spawnSync(command, ["check", "pod.json", "--modules=pod-security-baseline"], { cwd });
  expect([checked.status, String(checked.stdout)]).toEqual([1, expect.stringContaining("is privileged")]);

  const server = spawn(command, ["serve", "--port=0"], { cwd, stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => server.kill() && once(server, "exit"));
  const [url] = /http:\S+/.exec(await once(server.stdout, "data"));
  const reply = await fetch(`${url}/v1/evaluate`, { method: "POST", body: JSON.stringify(privilegedPod) });
  expect([(await reply.json()).summary.objects, (await fetch(`${url}/app.js`)).status]).toEqual([1, 200]);
});
