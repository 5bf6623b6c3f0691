import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";

export const CLI = resolve("dist/cli.js");

const environment = (extra) => ({ PATH: process.env.PATH, HOME: process.env.HOME, ...extra });

export function run(args, { input, cwd, env } = {}) {
  return spawnSync(process.execPath, [CLI, ...args], {
    input,
    cwd,
    env: environment(env),
    encoding: "utf8",
    timeout: 50_000,
  });
}

/** Starts `kubeverdict serve` on a free port. */
export async function serve(args = [], env = {}) {
  const child = spawn(process.execPath, [CLI, "serve", "--port=0", ...args], {
    env: environment(env),
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const [greeting] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  const url = /https?:\/\/[^\s,]+/.exec(greeting)?.[0];
  if (!url) throw new Error("kubeverdict serve did not start");
  return { url, stop: () => child.kill() && exited };
}

/** A folder with these files, which is removed after the test. */
export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "kubeverdict-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return folder;
}
