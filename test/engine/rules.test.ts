import { expect, test } from "vitest";
import { LIMITS } from "../../src/primitives/limits.ts";
import { findingsOf, resultOf, verdictOn } from "../support/judge.ts";
import { change, configMap, deployment, moduleWith, pod, profileWith, resource } from "../support/objects.ts";

const using = (rule, options = {}) => ({ modules: "", policy: moduleWith([{ name: "rule", ...rule }]), ...options });
const { template } = deployment.spec;

test.each([
  [resource("v1", "PodTemplate", "a", { template }), "template.spec"],
  [resource("v1", "ReplicationController", "a", { spec: { template } }), "spec.template.spec"],
  ...["Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"].map((kind) => [
    { ...deployment, kind },
    "spec.template.spec",
  ]),
  [resource("batch/v1", "Job", "a", { spec: { template } }), "spec.template.spec"],
  [
    resource("batch/v1", "CronJob", "a", { spec: { jobTemplate: { spec: { template } } } }),
    "spec.jobTemplate.spec.template.spec",
  ],
  [{ ...deployment, apiVersion: "extensions/v1beta1" }, "spec.template.spec"],
])("a rule on a type holds wherever the type occurs (%#)", (object, prefix) => {
  expect(findingsOf(object, using({ each: "Container", require: "false", at: "image" }))).toEqual([
    `deny own/rule ${prefix}.containers[0].image`,
  ]);
});

test("a custom kind is named with its group, and is not the built-in one of the same name", () => {
  const service = resource("serving.knative.dev/v1", "Service", "a");
  expect(findingsOf(service, using({ each: "Service", require: "false" }))).toEqual([]);
  expect(findingsOf(service, using({ each: "serving.knative.dev/Service", require: "false" }))).toEqual([
    "deny own/rule",
  ]);
});

test("rules see defaults and canonical quantities", () => {
  const object = change(pod, { "spec.containers[0].resources.limits": { cpu: 0.5, memory: "1024Mi" } });
  const require = `self.spec.containers[0].resources.requests == {'cpu': '500m', 'memory': '1Gi'}
    && self.spec.containers[0].imagePullPolicy == 'IfNotPresent' && size(self.spec.tolerations) == 2
    && self.spec.priority == 0 && self.metadata.namespace == 'shop' && request.operation == 'CREATE'`;
  expect(findingsOf(object, using({ each: "Pod", require }, { namespace: "shop" }))).toEqual([]);
  expect(findingsOf(object, using({ each: "Pod", require }))).toEqual(["deny own/rule"]);
});

test("a missing field is placed at its nearest parent, and odd keys are quoted", () => {
  const text = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  labels:\n    tier: web\n";
  const { findings } = resultOf(
    text,
    using({ each: "Object", fields: { 'metadata.labels["app.kubernetes.io/name"]': { required: true } } }),
  );
  expect(findings).toMatchObject([{ path: 'metadata.labels["app.kubernetes.io/name"]', line: 5, column: 3 }]);
});

test("a rule that fails to run says so, with its own action", () => {
  const { findings } = resultOf(pod, using({ each: "Container", require: "self.workingDir == '/'", action: "warn" }));
  expect(findings).toMatchObject([
    { action: "warn", error: true, message: "The rule failed to run: no such key: workingDir." },
  ]);
});

test("an expression that explodes fails within its budget", () => {
  const list = `[${Array(50).fill(0)}]`;
  const require = `${list}.all(a, ${list}.all(b, ${list}.all(c, ${list}.all(d, ${list}.all(e, e == 0)))))`;
  expect(resultOf(pod, using({ each: "Pod", require })).findings).toMatchObject([
    { error: true, message: expect.stringContaining("cost limit") },
  ]);
  expect(() => verdictOn(Array(100).fill(pod), using({ each: "Pod", require }))).toThrow(/cost too much/);
});

test("a rule that needs a Namespace is skipped unless it is a fact", () => {
  const rule = { each: "ConfigMap", require: "has(namespaceObject.metadata.labels.open)" };
  const namespace = change(resource("v1", "Namespace", "default"), { "metadata.labels.open": "yes" });
  expect(resultOf([configMap, namespace], using(rule)).skipped).toMatchObject([
    { rule: "own/rule", reason: "no-facts" },
  ]);
  expect(resultOf(configMap, using(rule, { facts: namespace }))).toMatchObject({ verdict: "allow", skipped: [] });
});

test("audit findings do not count, and a profile can lower an action and set parameters", () => {
  const policy = moduleWith([{ name: "mode", each: "ConfigMap", require: "self.data.mode == params.mode" }], {
    params: { mode: { type: "string", default: "fast" } },
  });
  const profile = profileWith({ modules: [{ use: "own@^1", action: "audit", params: { mode: "slow" } }] });
  expect(findingsOf(configMap, { policy })).toEqual([]);
  expect(resultOf(configMap, { policy: [policy, profile] })).toMatchObject({
    verdict: "allow",
    findings: [{ action: "audit" }],
  });
});

test("a flood of warnings is cut short and hides no denial", () => {
  const flood = change(pod, { "spec.containers[0].args": Array(LIMITS.findingsPerObject + 5).fill("a") });
  const policy = moduleWith([
    { name: "noise", each: "Container.args[]", require: "false", action: "warn" },
    { name: "real", each: "Container", require: "false" },
  ]);
  const { verdict, findings, skipped } = resultOf(flood, { policy });
  expect([verdict, findings.length, skipped[0].reason]).toEqual([
    "deny",
    LIMITS.findingsPerObject + 1,
    "too-many-findings",
  ]);
});

test("__proto__ and constructor are ordinary keys", () => {
  const text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {__proto__: a}\n";
  const require = "self.data['__proto__'] == 'a' && !has(self.data.constructor) && size(self.data) == 1";
  expect(findingsOf(text, using({ each: "ConfigMap", require }))).toEqual([]);
});

test("a rule that trips over a value which the server refuses is skipped, and not blamed", () => {
  const object = change(pod, { "spec.containers[0].env": [{ name: "A", value: false }] });
  expect(resultOf(object)).toMatchObject({
    findings: [{ rule: "kubernetes/wrong-type" }],
    skipped: [{ rule: "runnable/variable-order", reason: "malformed" }],
  });
});
