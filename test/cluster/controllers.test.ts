import { expect, test } from "vitest";
import { BUILT_IN_CONTROLLERS, usernameOf } from "../../src/kubernetes/controllers.ts";
import { eventually, kubectl } from "../support/cluster.ts";
import { guardedCluster } from "../support/guarded-cluster.ts";
import { change, deployment, moduleWith, pod, resource } from "../support/objects.ts";

const RBAC = "rbac.authorization.k8s.io";
const AT_NODE = "spec.template.spec.nodeName";
const named = (name, changes = {}) =>
  change(deployment, {
    "metadata.name": name,
    "spec.selector.matchLabels.app": name,
    "spec.template.metadata.labels.app": name,
    ...changes,
  });
const role = (name, rest) => resource(`${RBAC}/v1`, "ClusterRole", name, rest);
const part = (resources) =>
  change(role("part", { rules: [{ apiGroups: [""], verbs: ["*"], resources }] }), {
    "metadata.labels": { part: "yes" },
  });
const admins = (...names) =>
  resource(`${RBAC}/v1`, "ClusterRoleBinding", "admins", {
    roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: "cluster-admin" },
    subjects: names.map((name) => ({ apiGroup: RBAC, kind: "User", name })),
  });
const profile = {
  modules: [{ use: "own" }, { use: "rbac-hygiene" }],
  exceptions: [
    { rule: "own", match: { kind: "Deployment", name: "excepted" }, reason: "Agreed.", expires: "2999-01-01" },
  ],
};

const guarded = await guardedCluster({
  profile,
  modules: [
    moduleWith([
      { name: "unpinned", each: "Pod", require: "!has(self.spec.nodeName)" },
      { name: "owned", each: "Pod", require: "has(self.metadata.ownerReferences)" },
    ]),
  ],
  existing: [named("old", { [AT_NODE]: "a" }), admins("a", "b"), part(["pods", "secrets"])],
  controllers: ["deployment", "replicaset", "clusterrole-aggregation", "serviceaccount"],
  probe: pod,
});

const get = async (...args) => JSON.parse((await kubectl(guarded.cluster, ["get", ...args, "--output=json"])).stdout);
const hasPods = (name) => eventually(async () => (await get("pods", `--selector=app=${name}`)).items.length > 0);

test("every controller that the server has a role for is known", async () => {
  const { items } = await get("clusterrolebindings,rolebindings", "--all-namespaces");
  const accounts = items
    .filter(({ metadata }) => metadata.name.startsWith("system:controller:"))
    .flatMap(({ subjects }) => subjects.map(({ name }) => usernameOf(name)));
  expect(accounts.length).toBeGreaterThan(30);
  expect(accounts.filter((name) => !BUILT_IN_CONTROLLERS.has(name))).toEqual([]);
});

test("a Deployment does not hide its Pod from a rule, and passes a rule against bare Pods", async () => {
  expect((await guarded.apply(named("pinned", { [AT_NODE]: "a" }))).stderr).toContain("own/unpinned");
  expect(await guarded.apply(named("good"))).toMatchObject({ status: 0, stderr: "" });
  await hasPods("good");
});

test("an old violator runs and takes a new image, but the rollback annotation does not bring it back", async () => {
  await hasPods("old");
  const image = { "spec.template.spec.containers[0].image": "nginx:1.28" };
  expect(await guarded.apply(named("old", { [AT_NODE]: "a", ...image }))).toMatchObject({ status: 0 });
  expect(await guarded.apply(named("old"))).toMatchObject({ status: 0 });
  await eventually(async () => (await get("replicasets", "--selector=app=old")).items.length === 3);

  await kubectl(guarded.cluster, ["annotate", "deployment/old", "deprecated.deployment.rollback.to=1"]);
  await eventually(async () => {
    const { body } = await guarded.call("GET", "/v1/clusters/east/decisions?verdict=deny");
    return body.decisions.some(({ name, user }) => name === "old" && user === usernameOf("deployment-controller"));
  });
  expect((await get("deployment/old")).spec.template.spec.nodeName).toBeUndefined();
});

test("an old grant can shrink but not grow, and a revoked right leaves the role that aggregates it", async () => {
  expect((await guarded.apply(admins("a", "b", "c"))).stderr).toContain("denied the request");
  expect((await guarded.apply(part(["pods", "secrets", "nodes"]))).stderr).toContain("denied the request");
  expect(await guarded.apply(admins("a"))).toMatchObject({ status: 0 });

  await guarded.apply(role("whole", { aggregationRule: { clusterRoleSelectors: [{ matchLabels: { part: "yes" } }] } }));
  const holds = (text) =>
    eventually(async () => (await get("clusterrole/whole")).rules?.[0]?.resources.join() === text);
  await holds("pods,secrets");
  expect(await guarded.apply(part(["pods"]))).toMatchObject({ status: 0 });
  await holds("pods");
});

test("with strict controllers, an excepted Deployment still gets its Pods", async () => {
  await guarded.setProfile({ ...profile, strict: { controllers: true } });
  const asController = ["--dry-run=server", `--as=${usernameOf("replicaset-controller")}`, "--as-group=system:masters"];
  await eventually(async () => (await guarded.apply(pod, ...asController)).stderr.includes("denied the request"));
  expect(await guarded.apply(named("excepted", { [AT_NODE]: "a" }))).toMatchObject({ status: 0 });
  await hasPods("excepted");
});
