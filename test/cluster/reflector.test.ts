import { afterAll, expect, onTestFinished, test } from "vitest";
import { Cluster } from "../../scripts/cluster/cluster.ts";
import { Mirror } from "../../src/agent/mirror.ts";
import { ClusterApi } from "../../src/cluster/api.ts";
import { connectionFor } from "../../src/cluster/kubeconfig.ts";
import { eventually, kubectl } from "../support/cluster.ts";
import { definitionOf, resource } from "../support/objects.ts";

const cluster = await Cluster.start();
afterAll(cluster.stop);

const WIDGETS = "/apis/example.com/v1/namespaces/default/widgets";
const create = (name) => cluster.send("POST", WIDGETS, resource("example.com/v1", "Widget", name));

/** A real client whose watches can be cut, and sent back to a place that the server has forgotten. */
class Unsteady extends ClusterApi {
  lists = 0;
  cutter = new AbortController();
  nextVersion: string | undefined;

  list(...args) {
    this.lists++;
    return super.list(...args);
  }

  watch(kind, namespace, version, signal) {
    const from = this.nextVersion ?? version;
    [this.nextVersion, this.cutter] = [undefined, new AbortController()];
    return super.watch(kind, namespace, from, AbortSignal.any([signal, this.cutter.signal]));
  }
}

test("facts survive paging, a cut connection and 410 Gone", async () => {
  // The server remembers nothing of a custom kind from before its CRD.
  await kubectl(cluster, ["apply", "--filename=-"], definitionOf("example.com", "Widget", "Namespaced", "v1"));
  await eventually(async () => (await cluster.send("GET", WIDGETS)).status === 200);
  for (let batch = 0; batch < 26; batch++)
    await Promise.all(Array.from({ length: 20 }, (_, index) => create(`map-${batch}-${index}`)));
  const api = new Unsteady(connectionFor({ kubeconfig: cluster.kubeconfig }));
  const mirror = new Mirror(api, () => {});
  onTestFinished(() => mirror.follow([]));
  mirror.follow([{ kind: "example.com/Widget", namespace: "default" }]);
  const holds = (amount) => eventually(() => mirror.facts().index().ofKind("example.com/Widget").length === amount);
  await holds(520);

  api.cutter.abort();
  await create("while-cut");
  await holds(521);
  expect(api.lists).toBe(1);

  api.nextVersion = "1";
  api.cutter.abort();
  await cluster.send("DELETE", `${WIDGETS}/while-cut`);
  await eventually(() => api.lists === 2);
  await holds(520);
});
