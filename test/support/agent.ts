import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadAll } from "js-yaml";
import { expect } from "vitest";
import { freePorts } from "../../scripts/cluster/cluster.ts";
import { CLI, runAsync } from "./cli.ts";
import { eventually, kubectl } from "./cluster.ts";

/**
 * Applies what `install` prints. There is no kubelet, so `start` does its part: it runs the Deployment's command in a
 * fresh folder, with its volumes and with no more rights than its ServiceAccount has. With an `earlier`
 * installation, the agent keeps its ports.
 */
export async function installAgent(cluster, flags, env = {}, earlier = undefined) {
  const [port, statusPort] = earlier ? [earlier.port, earlier.statusPort] : await freePorts(2);
  const { stdout, stderr } = await runAsync(
    ["install", ...flags, "--kubernetes=1.34", "--fail-closed", `--webhook-url=https://127.0.0.1:${port}/admit`],
    { env },
  );
  const objects = loadAll(stdout);
  expect(objects.length, stderr).toBeGreaterThan(0);
  expect(
    await kubectl(cluster, ["apply", "--filename=-"], { apiVersion: "v1", kind: "List", items: objects }),
  ).toMatchObject({ status: 0, stderr: "" });

  const { containers, volumes } = objects.find(({ kind }) => kind === "Deployment").spec.template.spec;
  const filesOf = ({ secret, configMap }) => {
    const { data, binaryData } = objects.find(
      ({ metadata }) => metadata.name === (secret?.secretName ?? configMap.name),
    );
    if (binaryData) return Object.entries(binaryData).map(([name, value]) => [name, Buffer.from(value, "base64")]);
    return Object.entries(data).map(([name, value]) => [name, secret ? atob(value) : value]);
  };
  const kubeconfig = JSON.parse(readFileSync(cluster.kubeconfig, "utf8"));
  kubeconfig.users[0].user.token = (
    await kubectl(cluster, ["create", "token", "kubeverdict", "--namespace=kubeverdict"])
  ).stdout.trim();

  async function start({ flags: more = [] } = {}) {
    const folder = mkdtempSync(join(cluster.folder, "agent-"));
    writeFileSync(join(folder, "kubeconfig"), JSON.stringify(kubeconfig));
    for (const volume of volumes) {
      mkdirSync(join(folder, volume.name));
      for (const [name, text] of filesOf(volume)) writeFileSync(join(folder, volume.name, name), text);
    }
    const local = [
      "--host=127.0.0.1",
      `--port=${port}`,
      `--status-port=${statusPort}`,
      "--drain-seconds=0",
      "--kubeconfig=kubeconfig",
    ];
    const args = [...containers[0].args.map((arg) => arg.replace("/etc/kubeverdict", folder)), ...local, ...more];
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: folder,
      env: {},
      stdio: ["ignore", "pipe", "inherit"],
    });
    const [exited, lines, statusUrl] = [once(child, "exit"), [], `http://127.0.0.1:${statusPort}`];
    child.stdout.on("data", (chunk) => lines.push(String(chunk)));
    await eventually(async () => (await fetch(`${statusUrl}/readyz`).catch(() => {}))?.ok).catch(() =>
      expect.fail(lines.join("")),
    );
    const stop = (signal = "SIGTERM") => child.kill(signal) && exited;
    return { folder, statusUrl, process: child, log: () => lines.join(""), stop };
  }

  const token = volumes.flatMap(filesOf).find(([name]) => name === "token")?.[1];
  return { start, port, statusPort, token, objects, notes: stderr };
}
