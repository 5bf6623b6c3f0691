import { loadAll } from "js-yaml";
import { expect, test } from "vitest";
import { folderWith, run } from "../support/cli.ts";
import { verdictOn } from "../support/judge.ts";
import { moduleWith } from "../support/objects.ts";
import { profileUsing } from "../support/service.ts";

function installed(flags, files = {}) {
  const { stdout } = run(["install", "--offline", ...flags], { cwd: folderWith(files) });
  const objects = loadAll(stdout);
  return {
    stdout,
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

test.each([["--replicas=0"], ["--memory=512"], ["--memory=512m"], ["--memory=1GB"], ["--renew-certificate"]])(
  "install --offline %s is refused",
  (flag) => expect(run(["install", "--offline", flag])).toMatchObject({ status: 2, stdout: "" }),
);

test("with no cluster to read, install prints a first installation and says so", () => {
  const { status, stdout, stderr } = run(["install"], { env: { KUBECONFIG: `${folderWith({})}/none` } });
  expect([status, loadAll(stdout).at(-1).kind]).toEqual([0, "ValidatingWebhookConfiguration"]);
  expect(stderr).toContain("warning: This is a first installation.");
});
