import { expect, test, vi } from "vitest";
import { fillLog } from "../support/decisions.ts";
import { change, configMap, deployment, moduleWith, pod, resource, review } from "../support/objects.ts";
import { ADMIN, profileUsing, replicaLimit, startService } from "../support/service.ts";
import { form } from "../support/worker.ts";

vi.setConfig({ testTimeout: 180_000 });

const times = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));
const node = (name) => resource("v1", "Node", name);
const maintenance = (nodeName) => resource("kubevirt.io/v1alpha1", "NodeMaintenance", "disk", { spec: { nodeName } });
const PADDING = ` ${" ".repeat(40_000)}`;

const manyKeys = change(configMap, { data: Object.fromEntries(times(250, (index) => [`k${index}`, "v"])) });
const withRules = (amount, require) =>
  moduleWith(times(amount, (index) => ({ name: `rule-${index}`, each: "ConfigMap", require: require(index) })));
const costly = withRules(10, () => "self.data.all(a, self.data.all(b, (a + b).matches('^[a-z0-9]+$')))");
const slowToCompile = withRules(10, (index) => `!self.metadata.name.matches('${index}${"[ab]{900}".repeat(60)}')`);

async function withCluster() {
  const service = await startService();
  await service.call("PUT", "/v1/clusters/east", {});
  await service.call("PUT", "/v1/clusters/east/facts", node("a"));
  const send = (path, body) =>
    fetch(service.url + path, { method: body ? "POST" : "GET", body, headers: { authorization: `Bearer ${ADMIN}` } });
  const isAllowed = async (name) =>
    (await service.call("POST", "/v1/clusters/east/admit", review(maintenance(name)))).body.response.allowed;
  return { ...service, send, isAllowed };
}

test("reviews are answered all through heavy work, even those that wait for storage", async () => {
  const { call, send, isAllowed } = await withCluster();
  await fillLog(call, "east", 20_000, () => ({}));
  await call("PUT", "/v1/modules/own/1.0.0", costly);
  const works = {
    batch: ["/v1/evaluate", JSON.stringify(deployment).repeat(5000)],
    "costly policy": ["/v1/evaluate", form(["manifest", manyKeys], ["policy", costly])],
    "costly stored module": ["/v1/evaluate?modules=own", JSON.stringify(manyKeys)],
    "costly pattern": ["/v1/evaluate", form(["manifest", configMap], ["policy", slowToCompile])],
    export: ["/v1/export"],
  };
  for (const [name, [path, body]] of Object.entries(works)) {
    let [status, answered] = [0, 0];
    const working = send(path, body).then(async (response) => {
      await response.arrayBuffer();
      status = response.status;
    });
    for (; status === 0; answered++) expect(await isAllowed("absent")).toBe(false);
    await working;
    // Counting holds on a busy machine, where timing would not. Behind the work, one or two would get through.
    expect([name, status, answered > 10]).toEqual([name, 200, true]);
  }
});

test("a large upload of facts is stored in parts, and no review takes it for whole before its end", async () => {
  const { call, isAllowed } = await withCluster();
  const nodes = [...times(10_000, (index) => node(`n-${index}`)), node("a")];
  const [sizes, verdicts] = [new Set(), new Set()];
  let status = 0;
  void call("PUT", "/v1/clusters/east/facts", nodes).then((reply) => {
    status = reply.status;
  });
  while (status === 0) {
    sizes.add((await call("GET", "/v1/clusters/east/facts")).body.kinds[0].objects);
    verdicts.add(await isAllowed("a"));
  }
  expect([status, sizes.size > 3, [...verdicts]]).toEqual([200, true, [true]]);
});

test("a heavy request sees every write before it, and a review sees what it wrote", async () => {
  const { call, isAllowed } = await withCluster();
  const five = JSON.stringify(change(deployment, { "spec.replicas": 5 })) + PADDING;
  for (const [index, most] of [3, 9, 3].entries()) {
    await call("PUT", `/v1/modules/own/1.${index}.0`, replicaLimit(`1.${index}.0`, most));
    await call("PUT", "/v1/profiles/own", profileUsing("own"));
    expect((await call("POST", "/v1/evaluate?profile=own", five)).body).toMatchObject({
      allowed: most > 5,
      profile: { revision: index + 1 },
    });
  }
  expect(await isAllowed("a")).toBe(true);
  await call("PUT", "/v1/clusters/east/facts", JSON.stringify(node("b")) + PADDING);
  expect([await isAllowed("a"), await isAllowed("b")]).toEqual([false, true]);
  expect((await call("POST", "/v1/evaluate?profile=own", five, { token: "" })).status).toBe(400);
  expect((await call("POST", "/v1/evaluate", five, { token: "kv_wrong" })).status).toBe(401);
});

test("a heavy request gets its facts although another keeps the process busy for seconds", async () => {
  const { call, send } = await withCluster();
  const busy = times(3, () =>
    send("/v1/evaluate", form(["manifest", JSON.stringify(manyKeys).repeat(2) + PADDING], ["policy", costly])),
  );
  const verdicts = times(6, () =>
    call("POST", "/v1/evaluate?cluster=east", JSON.stringify(maintenance("b")) + PADDING),
  );
  for (const { body } of await Promise.all(verdicts)) expect(body.verdict).toBe("deny");
  await Promise.all(busy);
});

test("when the process for heavy work dies, admission goes on and another takes its place", async () => {
  const { call, children, isAllowed } = await withCluster();
  const heavy = () => call("POST", "/v1/evaluate", JSON.stringify(pod) + PADDING);
  expect((await heavy()).status).toBe(200);
  // It is started first.
  process.kill(children().find(({ command }) => command.endsWith("workerd")).pid, "SIGKILL");
  expect(await isAllowed("a")).toBe(true);
  await expect.poll(async () => (await heavy()).status, { timeout: 20_000 }).toBe(200);
});
