import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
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

/** For a command that calls a server in this process, which `run` would block. */
export function runAsync(args, { cwd, env } = {}) {
  return new Promise((resolve) => {
    const options = { cwd, env: environment(env), maxBuffer: 2 ** 28 };
    execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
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
  /** kill -9, of workerd too. */
  const crash = () => {
    const children = execFileSync("ps", ["-A", "-o", "ppid=,pid="], { encoding: "utf8" })
      .trim()
      .split("\n")
      .map((line) => line.trim().split(/ +/).map(Number));
    for (const [parent, pid] of children) if (parent === child.pid) process.kill(pid, "SIGKILL");
    return child.kill("SIGKILL") && exited;
  };
  return { url, crash, process: child, stop: () => child.kill() && exited };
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
