import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { Cluster } from "../../scripts/cluster/cluster.ts";
import { runAsync } from "../support/cli.ts";
import { eventually, kubectl } from "../support/cluster.ts";
import { change, definitionOf, deployment, privilegedPod, resource } from "../support/objects.ts";

const cluster = await Cluster.start();
afterAll(cluster.stop);

async function apply(...items) {
  const list = { apiVersion: "v1", kind: "List", items };
  expect(await kubectl(cluster, ["apply", "--filename=-"], list)).toMatchObject({ status: 0 });
}

const within = (namespace, object) => change(object, { "metadata.namespace": namespace });
for (const name of ["leaving", "shop"])
  await apply(resource("v1", "Namespace", name), within(name, privilegedPod), within(name, deployment));

/** A kubeconfig that acts as a new user with these rights. */
async function userWith(name, rules) {
  const apiGroup = "rbac.authorization.k8s.io";
  const binding = { roleRef: { apiGroup, kind: "ClusterRole", name }, subjects: [{ apiGroup, kind: "User", name }] };
  await apply(
    resource(`${apiGroup}/v1`, "ClusterRole", name, { rules }),
    resource(`${apiGroup}/v1`, "ClusterRoleBinding", name, binding),
  );
  await eventually(
    async () => (await kubectl(cluster, ["auth", "can-i", "list", "deployments", `--as=${name}`])).status === 0,
  );
  const config = change(JSON.parse(readFileSync(cluster.kubeconfig, "utf8")), { "users[0].user.as": name });
  writeFileSync(join(cluster.folder, name), JSON.stringify(config));
  return join(cluster.folder, name);
}

const READ_ALL = { apiGroups: ["*"], resources: ["*"], verbs: ["list"] };

async function audit(kubeconfig, ...flags) {
  const args = ["audit", "--modules=pod-security-baseline", "--format=json", `--kubeconfig=${kubeconfig}`, ...flags];
  const { status, stdout, stderr } = await runAsync(args);
  expect(stdout, stderr).not.toBe("");
  const { summary, results } = JSON.parse(stdout);
  const unread = results.filter(({ skipped }) => skipped.some(({ reason }) => reason === "not-read"));
  return { status, stderr, denied: summary.denied, unread: unread.map(({ kind }) => kind) };
}

test("a user who may not list Pods gets no pass", async () => {
  const kubeconfig = await userWith("deployer", [{ ...READ_ALL, apiGroups: ["apps", "batch"] }]);
  expect(await audit(kubeconfig)).toMatchObject({ status: 2, denied: 0, unread: expect.arrayContaining(["Pod"]) });
  expect((await audit(kubeconfig, "--partial")).status).toBe(0);
});

test("an audit that priority and fairness turns away waits, and then reads all", async () => {
  const kubeconfig = await userWith("throttled", [{ ...READ_ALL, verbs: ["list", "create"] }]);
  const apiVersion = "flowcontrol.apiserver.k8s.io/v1";
  const limited = {
    nominalConcurrencyShares: 0,
    lendablePercent: 0,
    borrowingLimitPercent: 0,
    limitResponse: { type: "Reject" },
  };
  const rule = {
    subjects: [{ kind: "User", user: { name: "throttled" } }],
    resourceRules: [{ verbs: ["*"], apiGroups: [""], resources: ["pods"], clusterScope: true, namespaces: ["*"] }],
  };
  await apply(
    resource(apiVersion, "PriorityLevelConfiguration", "narrow", { spec: { type: "Limited", limited } }),
    resource(apiVersion, "FlowSchema", "narrow", {
      spec: { priorityLevelConfiguration: { name: "narrow" }, matchingPrecedence: 2, rules: [rule] },
    }),
  );
  const asUser = { "impersonate-user": "throttled" };
  const rejections = async () =>
    Number(
      /^apiserver_flowcontrol_rejected_requests_total\{flow_schema="narrow".* (\d+)$/m.exec(
        (await cluster.send("GET", "/metrics")).body,
      )?.[1],
    );
  const list = () => cluster.send("GET", "/api/v1/pods", undefined, asUser);
  const { uid } = (await cluster.send("GET", `/apis/${apiVersion}/flowschemas/narrow`)).body.metadata;
  await eventually(async () => (await list()).headers["x-kubernetes-pf-flowschema-uid"] === uid);

  // A level with no seats still serves one request at a time. This one keeps that place, since its body never comes.
  const { clusters, users } = JSON.parse(readFileSync(kubeconfig, "utf8"));
  const holder = request(`${clusters[0].cluster.server}/api/v1/namespaces/shop/pods`, {
    method: "POST",
    ca: readFileSync(cluster.certificate),
    headers: { ...asUser, authorization: `Bearer ${users[0].user.token}`, "content-type": "application/json" },
  });
  holder.on("error", () => {}).write("{");
  await sleep(500);
  await eventually(async () => (await list()).status === 429);

  const before = await rejections();
  const running = audit(kubeconfig);
  await eventually(async () => (await rejections()) >= before + 2);
  holder.destroy();
  expect(await running).toMatchObject({ status: 1, denied: 2, unread: [] });
});

test("reports are written for both APIs, past a namespace that is terminating", async () => {
  expect(await audit(cluster.kubeconfig, "--write-reports")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no CRDs"),
  });
  await apply(
    definitionOf("wgpolicyk8s.io", "PolicyReport", "Namespaced", "v1alpha2"),
    definitionOf("wgpolicyk8s.io", "ClusterPolicyReport", "Cluster", "v1alpha2"),
    definitionOf("openreports.io", "Report", "Namespaced", "v1alpha1"),
    definitionOf("openreports.io", "ClusterReport", "Cluster", "v1alpha1"),
  );
  await kubectl(cluster, ["wait", "--for=condition=Established", "customresourcedefinitions", "--all"]);
  await cluster.send("DELETE", "/api/v1/namespaces/leaving");
  const probe = ["/api/v1/namespaces/leaving/configmaps?dryRun=All", resource("v1", "ConfigMap", "probe")];
  await eventually(async () => (await cluster.send("POST", ...probe)).status === 403);

  const stored = async () => {
    const paths = ["wgpolicyk8s.io/v1alpha2/policyreports", "openreports.io/v1alpha1/reports"];
    const lists = await Promise.all(paths.map((path) => cluster.send("GET", `/apis/${path}`)));
    return lists.flatMap(({ body }) =>
      body.items.map(({ kind, metadata, summary }) => `${kind} ${metadata.namespace} ${summary.fail}`),
    );
  };
  expect(await audit(cluster.kubeconfig, "--write-reports")).toMatchObject({ status: 1, stderr: "" });
  expect(await stored()).toEqual(["PolicyReport shop 1", "Report shop 1"]);

  // A refusal for one API is told, and the other is written all the same.
  await cluster.send("DELETE", "/api/v1/namespaces/shop/pods/web");
  const writing = { apiGroups: ["openreports.io"], resources: ["*"], verbs: ["*"] };
  const halfWriter = await userWith("half", [READ_ALL, writing]);
  expect(await audit(halfWriter, "--write-reports")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("forbidden"),
  });
  expect(await stored()).toEqual(["PolicyReport shop 1", "Report shop 0"]);

  // What could not be read is not taken to be gone.
  const blind = await userWith("blind", [
    { ...READ_ALL, apiGroups: ["apps"] },
    { ...writing, apiGroups: ["openreports.io", "wgpolicyk8s.io"] },
  ]);
  await cluster.send("DELETE", "/apis/apps/v1/namespaces/shop/deployments/web");
  await audit(blind, "--write-reports");
  expect(await stored()).toHaveLength(2);
  await audit(cluster.kubeconfig, "--write-reports");
  expect(await stored()).toEqual([]);
});
