import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { Cluster, freePorts } from "../../scripts/cluster/cluster.ts";
import { installAgent } from "./agent.ts";
import { serve } from "./cli.ts";
import { eventually, kubectl } from "./cluster.ts";
import { profileWith } from "./objects.ts";
import { startRelay } from "./relay.ts";
import { ADMIN, client } from "./service.ts";

/**
 * A real cluster that the service knows as `east`, guarded by the agent as `install` prints it. The webhook fails
 * closed, and the agent reaches the service through a relay. Await it at the top of a test file, after which it ends.
 *
 * - `profile` is the spec of the profile `own`, and `modules` are published for it.
 * - `publications` are lists of admission policies to publish, by `NAME/VERSION`.
 * - `existing` objects are there before the webhook.
 * - `controllers` are those of kube-controller-manager to run; `*` stands for all.
 * - `flags` go to `install`.
 * - `probe` is an object that the profile denies. With it, this waits until the API server calls the webhook.
 */
export async function guardedCluster({
  profile,
  modules = [],
  publications = {},
  existing = [],
  controllers = [],
  flags = [],
  probe,
}) {
  const cluster = await Cluster.start();
  const [port] = await freePorts(1);
  const url = `http://127.0.0.1:${port}`;
  const guarded = {
    cluster,
    relay: await startRelay(url),
    /** Calls the service as its admin. */
    call: client(url),
    /** For a command that uses the service and the cluster. */
    env: { KUBECONFIG: cluster.kubeconfig, KUBEVERDICT_URL: url, KUBEVERDICT_TOKEN: ADMIN },
    service: undefined,
    installed: undefined,
    agent: undefined,
    /** One `kubectl apply` of an object, or of a list of them. */
    apply: (objects, ...more) =>
      kubectl(cluster, ["apply", "--filename=-", ...more], { apiVersion: "v1", kind: "List", items: [objects].flat() }),
    /** With the same address and data each time. */
    async startService() {
      const data = join(cluster.folder, "service");
      guarded.service = await serve([`--data=${data}`, `--port=${port}`], { KUBEVERDICT_ADMIN_TOKEN: ADMIN });
    },
    /** Applies what `install` prints now. The next agent to start is of that installation. */
    async install(...more) {
      const all = ["--cluster=east", `--agent-server=${guarded.relay.url}`, ...flags, ...more];
      guarded.installed = await installAgent(cluster, all, guarded.env, guarded.installed);
    },
    async startAgent(options = undefined) {
      guarded.agent = await guarded.installed.start(options);
    },
    async setProfile(spec) {
      await put("/v1/profiles/own", profileWith(spec));
    },
  };
  async function put(path, body) {
    const reply = await guarded.call("PUT", path, body);
    expect(reply.status, JSON.stringify(reply.body)).toBeLessThan(300);
  }
  afterAll(async () => {
    await guarded.agent?.stop("SIGKILL");
    await guarded.service?.stop();
    guarded.relay.stop();
    cluster.stop();
  });

  await guarded.startService();
  for (const module of modules) await put(`/v1/modules/${module.metadata.name}/${module.metadata.version}`, module);
  for (const [path, items] of Object.entries(publications))
    await put(`/v1/modules/${path}`, { apiVersion: "v1", kind: "List", items });
  await guarded.setProfile(profile);
  await put("/v1/clusters/east", { profile: "own" });
  if (existing.length > 0) expect(await guarded.apply(existing)).toMatchObject({ status: 0 });
  await guarded.install();
  await guarded.startAgent();
  if (controllers.length > 0) cluster.runControllers(controllers);
  if (probe)
    await eventually(async () =>
      (await guarded.apply(probe, "--dry-run=server")).stderr.includes("denied the request"),
    );
  return guarded;
}
