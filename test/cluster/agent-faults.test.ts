import { once } from "node:events";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { kubectl } from "../support/cluster.ts";
import { guardedCluster } from "../support/guarded-cluster.ts";
import { change, privilegedPod } from "../support/objects.ts";
import { soon } from "../support/operations.ts";
import { hang } from "../support/relay.ts";

const STATE = "/api/v1/namespaces/kubeverdict/configmaps";

const guarded = await guardedCluster({
  profile: { modules: [{ use: "pod-security-baseline" }] },
  flags: ["--local"],
  probe: privilegedPod,
});
const { cluster, call, relay } = guarded;

async function deny(name, times = 1) {
  const object = change(privilegedPod, { "metadata.name": name });
  for (let index = 0; index < times; index++)
    expect((await cluster.send("POST", "/api/v1/namespaces/default/pods", object)).status).toBe(403);
}

/** As the kubelet does: of a Pod's 30 seconds, the drain takes 5. */
async function stopInTime() {
  const { agent } = guarded;
  const killer = setTimeout(() => agent.stop("SIGKILL"), 25_000);
  expect(await agent.stop()).toEqual([0, null]);
  clearTimeout(killer);
}

const logged = async (name) =>
  (await call("GET", `/v1/clusters/east/decisions?name=${name}&limit=1000`)).body.decisions;

test("a reply that is not a whole profile replaces neither the one in force nor its copy", async () => {
  const copy = async () => (await cluster.send("GET", `${STATE}/kubeverdict-profile`)).body.binaryData;
  await soon(async () => expect(await copy()).toBeDefined());
  const before = await copy();
  relay.intercept = ({ url }) => url.endsWith("/profile") && Response.json({ format: 1 });
  await soon(() => expect(guarded.agent.log()).toContain("The reply is not a whole profile."));
  await deny("still");
  expect(await copy()).toEqual(before);
  relay.intercept = undefined;
});

test("an agent that stops sends its last decisions within a Pod's grace, though a connection stays open", async () => {
  await once(
    connect(guarded.installed.port, "127.0.0.1").on("error", () => {}),
    "connect",
  );
  await deny("last", 3);
  await stopInTime();
  expect(await logged("last")).toHaveLength(3);
  await guarded.startAgent();
});

test("an agent that stops while the service hangs leaves its decisions to the next", async () => {
  relay.intercept = hang;
  await deny("left", 250);
  await stopInTime();
  await guarded.startAgent();
  expect(await logged("left")).toEqual([]);
  relay.intercept = undefined;
  await soon(async () =>
    expect((await cluster.send("GET", `${STATE}/kubeverdict-decisions`)).body.binaryData).toBeUndefined(),
  );
  expect(await logged("left")).toHaveLength(250);
});

test("what can be neither sent nor stored is printed, all of it", async () => {
  await guarded.service.crash();
  await kubectl(cluster, ["delete", "configmap/kubeverdict-decisions", "--namespace=kubeverdict"]);
  await deny("printed", 250);
  await guarded.agent.stop();
  await soon(() => expect(guarded.agent.log().match(/"name":"printed"/g)).toHaveLength(250), 5000);
});
