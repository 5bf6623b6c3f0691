import { loadAll } from "js-yaml";
import { expect, test } from "vitest";
import { folderWith, run, runAsync } from "../support/cli.ts";
import { verdictOn } from "../support/judge.ts";
import { moduleWith } from "../support/objects.ts";
import { ADMIN, profileUsing, startService } from "../support/service.ts";

function installed(flags, files = {}) {
  const { stdout, stderr } = run(["install", "--offline", ...flags], { cwd: folderWith(files) });
  const objects = loadAll(stdout);
  return {
    stdout,
    stderr,
    objects,
    webhook: objects.at(-1).webhooks[0],
    ofKind: (kind) => objects.filter((object) => object.kind === kind),
  };
}

test("what install prints passes the restricted level, and our own advice", () => {
  const modules =
    "kubernetes,runnable,pod-security-restricted,references,high-availability,health-probes,resource-bounds,rbac-hygiene,pod-hardening";
  expect(verdictOn(installed([]).stdout, { modules }).results.flatMap(({ findings }) => findings)).toEqual([]);
});

test("the webhook fails open, and leaves out what a cluster needs to recover", () => {
  const { webhook } = installed(["--namespace=guard"]);
  expect(webhook.failurePolicy).toBe("Ignore");
  expect(webhook.namespaceSelector.matchExpressions[0].values).toEqual(
    expect.arrayContaining(["kube-system", "guard"]),
  );
  expect(webhook.matchConditions.map(({ name }) => name)).toEqual([
    "not-openshift",
    "not-leases",
    "not-authentication",
  ]);
  expect(installed(["--fail-closed"]).webhook.failurePolicy).toBe("Fail");
});

test("the webhook and the roles cover only what the profile needs", () => {
  const rules = [
    { name: "ports", each: "ServicePort", require: "true" },
    { name: "evictions", each: "Eviction", require: "true" },
    { name: "widgets", each: "example.com/Widget", operations: ["DELETE"], require: "true" },
  ];
  const files = {
    "profile.yaml": profileUsing("kubernetes", "own"),
    "module.yaml": moduleWith(rules, { facts: { maps: { kind: "ConfigMap", namespace: "shop" } } }),
  };
  const { webhook, ofKind } = installed(["--profile=profile.yaml", "--policy=module.yaml"], files);
  expect(
    webhook.rules.map(({ apiGroups, operations, resources }) => `${apiGroups}: ${operations} ${resources}`),
  ).toEqual([": CREATE,UPDATE pods/eviction,services", "example.com: DELETE widgets"]);
  expect(ofKind("ClusterRole")[0].rules.flatMap(({ resources }) => resources)).toEqual([
    "namespaces",
    "customresourcedefinitions",
  ]);
  expect(ofKind("Role").filter(({ metadata }) => metadata.namespace !== "kubeverdict")).toMatchObject([
    { metadata: { namespace: "shop" }, rules: [{ resources: ["configmaps"], verbs: ["list", "watch"] }] },
  ]);
});

test("a rule on containers brings every kind that has any, and the subresources that add them", () => {
  const { webhook } = installed(["--profile=profile.yaml"], { "profile.yaml": profileUsing("pod-security-baseline") });
  const resources = webhook.rules.flatMap((rule) => rule.resources);
  expect(resources).toEqual(expect.arrayContaining(["pods", "pods/ephemeralcontainers", "cronjobs", "rollouts"]));
  expect(resources).not.toEqual(expect.arrayContaining(["secrets"]));
});

test("neither a rule about files nor a type that is no kind widens the webhook", () => {
  const files = { "profile.yaml": profileUsing("references", "rbac-hygiene") };
  const resources = installed(["--profile=profile.yaml"], files).webhook.rules.flatMap((rule) => rule.resources);
  expect(resources).toEqual(expect.arrayContaining(["services", "rolebindings"]));
  expect(resources.filter((resource) => ["*", "subjects", "secrets"].includes(resource))).toEqual([]);
});

test.each([
  [["Object"], { leavesOutEvents: true, locksOutNodes: true }],
  [["Object", "core/Event"], { leavesOutEvents: false, locksOutNodes: true }],
  [["Node"], { leavesOutEvents: false, locksOutNodes: true }],
  [["Pod"], { leavesOutEvents: false, locksOutNodes: false }],
])("failing closed with a rule for %j: %j", (each, expected) => {
  const rule = { name: "rule", each, require: "earlierCopy == '' && has(self.metadata.labels)" };
  const files = { "profile.yaml": profileUsing("own"), "module.yaml": moduleWith([rule]) };
  const { webhook, stderr } = installed(["--profile=profile.yaml", "--policy=module.yaml", "--fail-closed"], files);
  expect({
    leavesOutEvents: webhook.matchConditions.some(({ name }) => name === "not-events"),
    locksOutNodes: stderr.includes("no node can join"),
  }).toEqual(expected);
});

test("install says when a Pod could not reach the service", async () => {
  const { call, url } = await startService();
  await call("PUT", "/v1/clusters/east", {});
  const notesWith = async (...flags) => {
    const env = { KUBEVERDICT_URL: url, KUBEVERDICT_TOKEN: ADMIN };
    return (await runAsync(["install", "--offline", "--cluster=east", ...flags], { env })).stderr;
  };
  expect(await notesWith()).toContain("Give --agent-server");
  expect(await notesWith("--agent-server=https://kubeverdict.example.com")).not.toContain("warning");
});

test.each([["--replicas=0"], ["--memory=512"], ["--memory=512m"], ["--memory=1GB"], ["--renew-certificate"]])(
  "install --offline %s is refused",
  (flag) => expect(run(["install", "--offline", flag])).toMatchObject({ status: 2, stdout: "" }),
);

test("with no cluster to read, install prints a first installation and says so", () => {
  const { status, stdout, stderr } = run(["install"], { env: { KUBECONFIG: `${folderWith({})}/none` } });
  expect([status, loadAll(stdout).at(-1).kind]).toEqual([0, "ValidatingWebhookConfiguration"]);
  expect(stderr).toContain("warning: This is a first installation.");
});
