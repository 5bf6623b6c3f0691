import { describe, expect, test } from "vitest";
import { templatesReachedBy } from "../../src/engine/modules/offspring.ts";
import { requestNeeds } from "../../src/engine/request-needs.ts";
import { Catalog } from "../../src/kubernetes/kinds.ts";
import { inlineBundle } from "../../src/policy/built-in.ts";
import { Rule } from "../../src/policy/module/rule.ts";
import { select } from "../../src/policy/selection.ts";
import { findingsOf, resultOf, sources } from "../support/judge.ts";
import {
  change,
  deployment,
  moduleWith,
  pod,
  privilegedPod,
  profileWith,
  resource,
  review,
} from "../support/objects.ts";

const having = (rule) => ({ modules: "own", policy: moduleWith([{ name: "rule", ...rule }]) });
const { template } = deployment.spec;
const once = change(template, { "spec.restartPolicy": "Never" });
const cronJob = resource("batch/v1", "CronJob", "web", {
  spec: { schedule: "@daily", jobTemplate: { spec: { template: once } } },
});
const WORKLOADS = [
  ...["Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"].map((kind) => [
    kind,
    { ...deployment, kind },
    "spec.template",
  ]),
  ["Job", resource("batch/v1", "Job", "web", { spec: { template: once } }), "spec.template"],
  ["CronJob", cronJob, "spec.jobTemplate.spec.template"],
  ["Rollout", { ...deployment, apiVersion: "argoproj.io/v1alpha1", kind: "Rollout" }, "spec.template"],
];

describe.each(WORKLOADS)("a %s", (_kind, workload, at) => {
  test("is judged by the Pod that it makes, in a file and at admission", () => {
    const options = having({ each: "Pod", require: "has(self.spec.runtimeClassName)", at: "spec.runtimeClassName" });
    for (const input of [workload, review(workload)])
      expect(findingsOf(input, options)).toEqual([`deny own/rule ${at}.spec.runtimeClassName`]);
    expect(findingsOf(change(workload, { [`${at}.spec.runtimeClassName`]: "gvisor" }), options)).toEqual([]);
  });

  test("makes a Pod with an owner, a name, defaults and a controller for its sender", () => {
    const require = `self.metadata.ownerReferences[0].controller && self.metadata.name.startsWith('web-')
      && self.spec.enableServiceLinks && request.userInfo.username.endsWith('-controller')`;
    expect(findingsOf(workload, having({ each: "Pod", require }))).toEqual([]);
  });
});

test.each([
  { each: "Object", when: "object.kind == 'Pod'", require: "false" },
  { each: "Object", require: "!has(self.spec.containers)" },
  { each: "Container", when: "request.resource.resource == 'pods'", require: "false" },
  { each: "v1/Pod.spec.containers[]", operations: ["CREATE"], require: "false" },
  { each: "ReplicaSet", require: "self.spec.replicas > 1" },
])("no other way to name what is made is escaped: %j", (rule) => {
  expect(resultOf(deployment, having(rule)).findings).toMatchObject([{ action: "deny" }]);
});

test.each([
  {
    each: "Object",
    when: "object.kind != 'Pod' || true",
    require: "has(self.metadata.annotations) || !has(self.metadata.generateName)",
  },
  { each: "Container", when: "!(object.kind in ['Deployment', 'Job'])", require: "false" },
  { each: "Pod", operations: ["DELETE", "UPDATE"], require: "false" },
])("a rule that is not about new Pods is not put to one: %j", (rule) => {
  expect(findingsOf(deployment, having(rule))).toEqual([]);
});

test("the name of a variable does not make a rule one about Pods, which would decode each template again", () => {
  const rule = { name: "own", each: "Container", variables: { pod: "enclosing.PodSpec" }, require: "true" };
  expect(templatesReachedBy(new Rule("house", rule, new Map()))).toEqual([]);
  expect(templatesReachedBy(new Rule("house", { ...rule, variables: { a: "'Pod'" } }, new Map()))).toEqual([
    "PodTemplateSpec",
  ]);
});

test("a CronJob is judged by its Job, and a Pod by the claim of its ephemeral volume", () => {
  expect(
    findingsOf(cronJob, having({ each: "Job", require: "self.spec.backoffLimit < 3", at: "spec.backoffLimit" })),
  ).toEqual(["deny own/rule spec.jobTemplate.spec.backoffLimit"]);
  const volumes = [{ name: "scratch", ephemeral: { volumeClaimTemplate: { spec: { storageClassName: "gold" } } } }];
  const rule = { each: "PersistentVolumeClaim.spec.storageClassName", require: "self != 'gold'" };
  expect(findingsOf(change(pod, { "spec.volumes": volumes }), having(rule))).toEqual([
    "deny own/rule spec.volumes[0].ephemeral.volumeClaimTemplate.spec.storageClassName",
  ]);
});

test("a workload that broke the rule before may get a new image", () => {
  const options = having({ each: "Pod", require: "has(self.spec.runtimeClassName)" });
  const updated = change(deployment, { "spec.template.spec.containers[0].image": "nginx:1.28" });
  expect(resultOf(review(updated, { oldObject: deployment }), options).verdict).toBe("warn");
});

test("the webhook is sent the workloads for a rule about Pods", () => {
  const { policy } = having({ each: "Pod", operations: ["CREATE"], require: "false" });
  const selection = select({ modules: "own" }, { inline: inlineBundle(sources("policy.yaml", policy)) });
  expect(requestNeeds(selection, new Catalog())).toContainEqual(
    expect.objectContaining({
      apiGroups: ["batch"],
      resources: ["cronjobs", "jobs"],
      operations: ["CREATE", "UPDATE"],
    }),
  );
});

describe("an exception", () => {
  const excepting = (match, more) => ({
    policy: [
      moduleWith([{ name: "rule", each: "Pod", require: "false" }]),
      profileWith({
        modules: [{ use: "own" }],
        exceptions: [{ rule: "own", match, reason: "Agreed.", expires: "2031-01-01" }],
        ...more,
      }),
    ],
  });

  test("for the Pods covers their workload", () => {
    expect(resultOf(deployment, excepting({ kind: "Pod", name: "web-*" })).verdict).toBe("allow");
  });

  test.each([
    ["allow", "system:serviceaccount:kube-system:replicaset-controller", "web-5f7b"],
    ["deny", "system:serviceaccount:kube-system:replicaset-controller", "web-shop-5f7b"],
    ["deny", "developer", "web-5f7b"],
  ])("for a Deployment gives %s to a Pod that %s sends for %s", (verdict, username, name) => {
    const owned = change(pod, {
      "metadata.labels": { "pod-template-hash": "5f7b" },
      "metadata.ownerReferences": [{ kind: "ReplicaSet", name, controller: true }],
    });
    const options = excepting({ kind: "Deployment", name: "web" }, { strict: { controllers: true } });
    expect(resultOf(review(owned, { userInfo: { username } }), options).verdict).toBe(verdict);
  });
});

test("a profile can name further controllers", () => {
  const policy = profileWith({
    modules: [{ use: "pod-security-baseline" }],
    trustedControllers: ["system:serviceaccount:operators:*"],
  });
  const sentBy = (username) => resultOf(review(privilegedPod, { userInfo: { username } }), { policy }).verdict;
  expect(sentBy("system:serviceaccount:operators:rook")).toBe("warn");
  expect(sentBy("system:serviceaccount:shop:rook")).toBe("deny");
});
