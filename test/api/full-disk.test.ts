import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith, runAsync } from "../support/cli.ts";
import { privilegedPod, resource, review } from "../support/objects.ts";
import { profileUsing, startService } from "../support/service.ts";

vi.setConfig({ testTimeout: 180_000 });

const IN_OWN_MOUNTS = ["--map-root-user", "--mount"];
const MOUNT = 'mount -t tmpfs -o size=4m none "$0"';

/** It takes Linux, with user namespaces. */
const canMount = spawnSync("unshare", [...IN_OWN_MOUNTS, "sh", "-c", MOUNT, "/mnt"]).status === 0;

/** A file system of 4 MiB, which only what runs under `wrapper` sees at `path`. */
async function smallDisk() {
  const path = folderWith({});
  const holder = spawn("unshare", [...IN_OWN_MOUNTS, "sh", "-c", `${MOUNT} && echo && read -r _`, path]);
  onTestFinished(() => holder.kill());
  await once(holder.stdout, "data");
  const filler = `/proc/${holder.pid}/root${path}/filler`;
  return {
    path,
    wrapper: ["nsenter", `--target=${holder.pid}`, "--user", "--mount", "--preserve-credentials"],
    fill: () => expect(() => appendFileSync(filler, Buffer.alloc(2 ** 22))).toThrow("ENOSPC"),
    free: () => rmSync(filler),
  };
}

test.runIf(canMount)("on a full disk, admission, reads and exports work, and health says what does not", async () => {
  const disk = await smallDisk();
  const start = () => startService([`--data=${disk.path}/data`], disk.wrapper);
  let service = await start();
  const call = (...args) => service.call(...args);
  const deny = async () =>
    expect((await call("POST", "/v1/clusters/east/admit", review(privilegedPod))).body.response.allowed).toBe(false);
  const logged = async () => (await call("GET", "/v1/clusters/east/decisions")).body.decisions.length;
  const health = async () => (await call("GET", "/healthz/storage")).status;
  await call("PUT", "/v1/profiles/own", profileUsing("pod-security-baseline"));
  for (const name of ["east", "never-used"]) await call("PUT", `/v1/clusters/${name}`, { profile: "own" });
  await call("PUT", "/v1/clusters/east/facts", resource("v1", "Node", "a"));
  await deny();
  const before = (await call("GET", "/v1/export")).body;

  async function expectReadOnly() {
    await deny();
    expect((await call("PUT", "/v1/profiles/own", profileUsing("kubernetes"))).status).toBe(503);
    expect([await logged(), await health(), (await call("GET", "/healthz")).status]).toEqual([1, 503, 200]);
    for (const path of ["profiles/own", "tokens", "clusters/east/facts", "clusters/east/activity"])
      expect([path, (await call("GET", `/v1/${path}`)).status]).toEqual([path, 200]);
    expect((await call("GET", "/metrics")).body).toMatch(
      /storage_healthy 0\n.*decisions_queued\{cluster="east"\} 1\n/s,
    );
    expect(await runAsync(["export"], { env: service.env })).toMatchObject({ status: 0, stdout: before });
  }

  disk.fill();
  await expectReadOnly();
  expect(await service.stop()).toEqual([2, null]);
  expect(service.errors()).toContain("Storage refused 1 decision");

  disk.fill();
  service = await start();
  disk.fill();
  await expectReadOnly();

  // By now the write behind the reply has been refused too, so only the check itself can store the decision.
  await sleep(1500);
  disk.free();
  await expect.poll(health, { timeout: 20_000 }).toBe(200);
  expect(await logged()).toBe(2);
});
