import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { type ServiceOptions, startService } from "../src/cli/service-processes.ts";
import { startWorker } from "../src/cli/workerd.ts";
import { ask, type Service } from "../src/client/client.ts";
import { DEFAULT_PROFILE } from "../src/policy/profile.ts";
import { dataFile, SCRATCH } from "./workload.ts";

export interface Running extends Service {
  /** Of each workerd. */
  readonly pids: readonly (number | undefined)[];
  stop(): Promise<unknown>;
}

const address = "127.0.0.1:0";

/** The Worker on bare workerd, as `kubeverdict serve` runs it. */
export async function start(options: Partial<ServiceOptions> = {}): Promise<Running> {
  const token = crypto.randomUUID();
  const { port, pids, stop } = await startService({
    script: readFileSync("dist/worker.js", "utf8"),
    address,
    data: mkdtempSync(join(SCRATCH, "data-")),
    variables: { KUBEVERDICT_ADMIN_TOKEN: token, KUBEVERDICT_PUBLIC: "true" },
    ...options,
  });
  return { url: `http://127.0.0.1:${port}`, token, pids, stop };
}

/** A Worker in one workerd, with no storage. */
export async function startAlone(script: string): Promise<Running> {
  const worker = await startWorker({ script, address, variables: { KUBEVERDICT_PUBLIC: "true" } });
  const stop = async (): Promise<unknown> => worker.process.kill("SIGKILL") && worker.exited;
  return { url: `http://127.0.0.1:${worker.ports.main}`, pids: [worker.process.pid], stop };
}

export async function startBaseline(): Promise<Running> {
  const { outputFiles } = await build({
    entryPoints: ["bench/baseline.ts"],
    bundle: true,
    format: "esm",
    write: false,
  });
  return startAlone(outputFiles[0]?.text ?? "");
}

/** Saves the profile `bench`: the default modules, the twelve rules and any others. */
export async function saveProfile(service: Service, ...others: string[]): Promise<void> {
  await ask(service, "PUT", "/v1/modules/bench/1.0.0", { body: readFileSync(dataFile("bench/rules.yaml"), "utf8") });
  const modules = [...DEFAULT_PROFILE.spec.modules, ...["bench", ...others].map((use) => ({ use }))];
  const profile = { apiVersion: "kubeverdict/v1", kind: "Profile", metadata: { name: "bench" }, spec: { modules } };
  await ask(service, "PUT", "/v1/profiles/bench", { body: JSON.stringify(profile) });
}

/** Registers the cluster `bench` with that profile, and gives a token that can admit for it. */
export async function registerCluster(service: Service): Promise<string> {
  await ask(service, "PUT", "/v1/clusters/bench", { body: '{"profile": "bench"}' });
  const body = JSON.stringify({ name: "bench", scope: "admit", cluster: "bench" });
  return (await ask<{ token: string }>(service, "POST", "/v1/tokens", { body })).token;
}
