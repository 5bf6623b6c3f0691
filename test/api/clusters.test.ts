import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, run } from "../support/cli.ts";
import { change, configMap, moduleWith, pod, privilegedPod, resource, review } from "../support/objects.ts";
import { profileUsing, startService } from "../support/service.ts";

const node = (name) => resource("v1", "Node", name);
const maintenance = (nodeName) => resource("kubevirt.io/v1alpha1", "NodeMaintenance", "disk", { spec: { nodeName } });
const FACTS = "/v1/clusters/east/facts";

async function withCluster(profile, args) {
  const service = await startService(args);
  if (profile) await service.call("PUT", "/v1/profiles/own", profile);
  await service.call("PUT", "/v1/clusters/east", { profile: profile ? "own" : "default" });
  const admit = async (object, request) =>
    (await service.call("POST", "/v1/clusters/east/admit", review(object, request))).body.response;
  return { ...service, admit };
}

test("facts are replaced by kind, changed by events, and emptied by name", async () => {
  const { call, admit } = await withCluster();
  const isAllowed = async (name) => (await admit(maintenance(name))).allowed;
  expect((await admit(maintenance("a"))).warnings).toContainEqual(expect.stringContaining("No Node was given"));
  await call("PUT", FACTS, [node("a"), node("b")]);
  await call("PUT", FACTS, resource("v1", "Namespace", "shop"));
  expect([await isAllowed("a"), await isAllowed("c")]).toEqual([true, false]);
  await call("PATCH", FACTS, [
    { type: "DELETED", object: node("a") },
    { type: "ADDED", object: node("c") },
  ]);
  await call("PATCH", FACTS, node("d"));
  expect(await Promise.all(["a", "b", "c", "d"].map(isAllowed))).toEqual([false, true, true, true]);
  await call("PUT", `${FACTS}?kinds=Node`);
  expect(await isAllowed("b")).toBe(false);
  expect((await call("GET", FACTS)).body.kinds).toMatchObject([
    { kind: "core/Namespace", objects: 1 },
    { kind: "core/Node", objects: 0 },
  ]);
});

test("stale facts skip a rule with a warning, and deny nothing", async () => {
  const { call, admit } = await withCluster();
  await call("PUT", `${FACTS}?ttl=0`, node("a"));
  expect(await admit(maintenance("b"))).toMatchObject({
    allowed: true,
    warnings: expect.arrayContaining([expect.stringContaining("out of date")]),
  });
  const { results } = (await call("POST", "/v1/evaluate?cluster=east", maintenance("b"))).body;
  expect(results[0].skipped).toContainEqual(expect.objectContaining({ reason: "stale-facts" }));
});

test("CI gets the cluster's release and CRDs, and a policy in the request sees facts only with the right token", async () => {
  const { call, url } = await withCluster();
  const versions = [{ name: "v1", served: true, schema: { openAPIV3Schema: { type: "object" } } }];
  const crd = resource("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com", {
    spec: { group: "example.com", names: { kind: "Widget" }, versions },
  });
  await call("PUT", FACTS, [crd, node("hidden-node")]);
  await call("PUT", "/v1/clusters/east/release", { kubernetes: "1.31" });
  const policy = moduleWith([{ name: "tell", each: "Object", require: "false", message: "${facts.nodes.list()}" }], {
    facts: { nodes: { kind: "Node" } },
  });
  const cwd = folderWith({
    "policy.yaml": policy,
    "widget.yaml": resource("example.com/v1", "Widget", "a", { typo: 1 }),
  });
  const check = async (scope) => {
    const { token } = (await call("POST", "/v1/tokens", { name: scope, scope })).body;
    const env = { KUBEVERDICT_URL: url, KUBEVERDICT_TOKEN: token };
    return run(["check", "widget.yaml", "--cluster=east", "--policy=policy.yaml"], { cwd, env }).stdout;
  };
  expect(await check("publish")).toContain("hidden-node");
  const limited = await check("evaluate");
  expect(limited).toMatch(/unknown-field.*Kubernetes 1\.31/s);
  expect(limited).not.toContain("hidden-node");
});

test("the log is newest first, paged and filtered, and counts what passed", async () => {
  const { call, admit, env } = await withCluster(
    profileUsing({ use: "pod-security-baseline", rules: { "host-namespaces": "audit" } }),
  );
  for (const name of ["a", "b", "c"]) await admit(change(privilegedPod, { "metadata.name": name }));
  await admit(change(pod, { "spec.hostPID": true }), { userInfo: { username: "operator" } });
  await Promise.all([admit(pod), admit(pod)]);
  const read = async (query) => (await call("GET", `/v1/clusters/east/decisions?${query}`)).body;
  const first = await read("verdict=deny&limit=2");
  expect(first.decisions).toMatchObject([
    { name: "c", user: "developer", profile: "own@1", findings: [{ rule: "pod-security-baseline/privileged" }] },
    { name: "b" },
  ]);
  expect(await read(`verdict=deny&limit=2&cursor=${first.next}`)).toMatchObject({
    decisions: [{ name: "a" }],
    next: null,
  });
  expect((await read("rule=pod-security-baseline")).decisions).toHaveLength(4);
  expect((await read("rule=pod-security")).decisions).toEqual([]);
  expect((await read("user=' OR 1=1 --")).decisions).toEqual([]);
  const { hours, rules } = (await call("GET", "/v1/clusters/east/activity")).body;
  expect(["allowed", "denied"].map((name) => hours.reduce((sum, hour) => sum + hour[name], 0))).toEqual([3, 3]);
  expect(rules[0]).toEqual({ rule: "pod-security-baseline/privileged", denied: 3, warned: 0, audited: 0 });
  expect(run(["decisions", "east", "--user=operator", "--since=1h"], { env }).stdout).toMatch(
    /^TIME.*\n\S+ +allow +operator +CREATE Pod shop\/web +pod-security-baseline\/host-namespaces\n$/,
  );
});

test("no value of a Secret is stored, whether it comes as a fact or a rule prints it", async () => {
  const data = folderWith({});
  const { call, admit, stop } = await withCluster(undefined, [`--data=${data}`]);
  await call(
    "PUT",
    "/v1/modules/own/1.0.0",
    moduleWith([{ name: "tell", each: "Secret", require: "false", message: "${self.data}" }]),
  );
  await call("PUT", "/v1/profiles/own", profileUsing("own"));
  await call("PUT", "/v1/clusters/east", { profile: "own" });
  const encoded = btoa("marker-value");
  const secret = change(resource("v1", "Secret", "login", { data: { password: encoded } }), {
    "metadata.annotations.copy": "it is marker-value",
  });
  await call("PUT", FACTS, secret);
  expect((await admit(secret)).allowed).toBe(false);
  expect((await call("GET", "/v1/clusters/east/decisions")).body.decisions).toHaveLength(1);
  await stop();
  const files = readdirSync(data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join();
  expect([stored.includes("password"), stored.includes(encoded), stored.includes("marker-value")]).toEqual([
    true,
    false,
    false,
  ]);
});

test("bad facts are refused whole", async () => {
  const { call } = await withCluster();
  for (const [query, body] of [
    ["", [node("a"), { ...configMap, metadata: {} }]],
    ["?kinds=Nodez", node("a")],
    ["", "a: ["],
    ["", ""],
  ]) {
    expect((await call("PUT", FACTS + query, body)).status).toBe(400);
  }
  expect((await call("GET", FACTS)).body.kinds).toEqual([]);
  expect((await call("PUT", "/v1/clusters/nowhere/facts", node("a"))).status).toBe(404);
});
