import { describe, expect, test } from "vitest";
import { findingsOf, resultOf, verdictOn } from "../support/judge.ts";
import {
  change,
  configMap,
  definitionOf,
  deployment,
  moduleWith,
  pod,
  policyWith,
  profileWith,
  resource,
  review,
} from "../support/objects.ts";

const since = (object, base, options) => resultOf(object, { ...options, base }).verdict;
const container = (name, privileged) => ({ name, image: "nginx:1.27", securityContext: { privileged } });
const podWith = (...containers) => change(pod, { "spec.containers": containers });
const scaled = (replicas) => change(deployment, { "spec.replicas": replicas });

describe.each([
  ["a module", (require, variables) => moduleWith([{ name: "own", each: "Object", require, variables }])],
  [
    "a ValidatingAdmissionPolicy",
    (require, variables = {}) =>
      policyWith(require, { variables: Object.entries(variables).map(([name, expression]) => ({ name, expression })) }),
  ],
])("a fault that %s finds", (_name, policyOf) => {
  // A Pod cannot change, which the kubernetes module would say.
  const since = (object, base, { policy }) => resultOf(object, { modules: "", policy, base }).verdict;

  test("is old only with the same values", () => {
    const policy = policyOf("object.spec.replicas <= 5");
    const newImage = change(scaled(6), { "spec.template.spec.containers[0].image": "nginx:1.28" });
    expect(since(newImage, scaled(6), { policy })).toBe("warn");
    expect(since(scaled(600), scaled(6), { policy })).toBe("deny");
    expect(since(scaled(6), scaled(5), { policy })).toBe("deny");
  });

  test.each([
    ["object.spec.containers.all(c, !c.securityContext.privileged)"],
    ["!object.spec.containers.exists(c, c.securityContext.privileged)"],
    ["(object.spec.containers + object.spec.?initContainers.orValue([])).all(c, !c.securityContext.privileged)"],
    ["size(variables.bad) == 0", { bad: "object.spec.containers.filter(c, c.securityContext.privileged)" }],
    [
      "variables.bad == [] && variables.bad == []",
      { bad: "object.spec.containers.filter(c, c.securityContext.privileged)" },
    ],
  ])("may shrink and move, but not spread: %s", (expression, variables) => {
    const policy = policyOf(expression, variables);
    const [a, b, good] = [container("a", true), container("b", true), container("good", false)];
    expect(since(podWith(good, a), podWith(a), { policy })).toBe("warn");
    expect(since(podWith(b), podWith(a, b), { policy })).toBe("warn");
    expect(since(podWith(a, b), podWith(a), { policy })).toBe("deny");
  });

  test("rests on the keys that it found, and on all of a mapping that it only found present", () => {
    const labelled = (labels) => change(pod, { "metadata.labels": labels });
    const keys = { policy: policyOf("object.metadata.labels.all(key, !key.startsWith('x-'))") };
    expect(since(labelled({ "x-a": "1", app: "web" }), labelled({ "x-a": "1" }), keys)).toBe("warn");
    expect(since(labelled({ "x-a": "1", "x-b": "1" }), labelled({ "x-a": "1" }), keys)).toBe("deny");
    const mounting = (path) => change(pod, { "spec.volumes": [{ name: "host", hostPath: { path } }] });
    const presence = { policy: policyOf("object.spec.volumes.all(volume, !has(volume.hostPath))") };
    expect(since(mounting("/"), mounting("/var/log"), presence)).toBe("deny");
  });

  test("is new when a list that is too long grows", () => {
    const policy = policyOf("size(object.spec.containers) < 2");
    const [a, b, c] = ["a", "b", "c"].map((name) => container(name, false));
    expect(since(podWith(a, { ...b, image: "envoy" }), podWith(a, b), { policy })).toBe("warn");
    expect(since(podWith(a, b, c), podWith(a, b), { policy })).toBe("deny");
  });
});

test("a rule's condition is no part of its fault", () => {
  const policy = moduleWith([
    { name: "own", each: "DeploymentSpec", when: "self.replicas > 1", require: "has(self.minReadySeconds)" },
  ]);
  expect(since(scaled(4), scaled(3), { policy })).toBe("warn");
});

test.each([
  { require: "!has(self.metadata.labels.locked) || request.userInfo.username == 'admin'" },
  { require: "!has(self.metadata.labels.locked)", operations: ["UPDATE"] },
])("a rule on who may change an object is broken by each change: %j", (rule) => {
  const policy = moduleWith([{ name: "own", each: "ConfigMap", ...rule }]);
  const oldObject = change(configMap, { "metadata.labels.locked": "yes" });
  expect(resultOf(review(change(oldObject, { "data.mode": "slow" }), { oldObject }), { policy }).verdict).toBe("deny");
});

test("a rule of a CRD rests on what it reads", () => {
  const facts = change(definitionOf("example.com", "Widget", "Namespaced", "v1"), {
    "spec.versions[0].schema.openAPIV3Schema.properties.spec": {
      type: "object",
      properties: { size: { type: "integer" }, colour: { type: "string" } },
      "x-kubernetes-validations": [{ rule: "self.size < 5" }],
    },
  });
  const widget = (spec) => resource("example.com/v1", "Widget", "one", { spec });
  expect(since(widget({ size: 6, colour: "red" }), widget({ size: 6 }), { facts })).toBe("warn");
  expect(since(widget({ size: 7 }), widget({ size: 6 }), { facts })).toBe("deny");
});

test("faults of type and of syntax are excused too, but not by previous", () => {
  const typed = (mode) => change(configMap, { "data.mode": mode });
  expect(since(typed(true), typed(true))).toBe("warn");
  expect(since(typed(1), typed(true))).toBe("deny");
  expect(resultOf(typed(true), { previous: typed(true) }).verdict).toBe("deny");
  expect(since("# Moved.\na: b: c\n", "a: b: c\n")).toBe("warn");
  expect(since("a: b: d\n", "a: b: c\n")).toBe("deny");
  expect(verdictOn("a: b: c\n---\na: b: c\n", { base: "a: b: c\n" }).summary).toMatchObject({ warned: 1, denied: 1 });
});

test("an object that has only generateName keeps its old faults", () => {
  const job = change(podWith({ name: "Bad", image: "nginx" }), { metadata: { generateName: "web-" } });
  expect(since(job, job)).toBe("warn");
});

test("a fault that a change to another object brings is new", () => {
  const using = change(pod, { "spec.containers[0].envFrom": [{ configMapRef: { name: "settings" } }] });
  const other = change(configMap, { "metadata.name": "other" });
  const policy = profileWith({ modules: [{ use: "references", rules: { "config-map": "deny" } }] });
  expect(since([using, other], [using, other], { policy })).toBe("warn");
  expect(since([using, other], [using, other, configMap], { policy })).toBe("deny");
});

describe.each([
  ["at admission", (object, oldObject, options) => resultOf(review(object, { oldObject }), options).verdict],
  ["since a commit", since],
])("an old grant %s", (_name, update) => {
  const options = { modules: "rbac-hygiene" };
  const rbac = (kind, rest) => resource("rbac.authorization.k8s.io/v1", kind, "ops", rest);
  const binding = (...names) =>
    rbac("ClusterRoleBinding", {
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "cluster-admin" },
      subjects: names.map((name) => ({ apiGroup: "rbac.authorization.k8s.io", kind: "User", name })),
    });
  const role = (rule, ...more) =>
    rbac("ClusterRole", {
      rules: [...more, { apiGroups: ["apps"], verbs: ["*"], resources: ["deployments"], ...rule }],
    });

  test("may lose a subject, but not gain one", () => {
    expect(update(binding("a"), binding("a", "b"), options)).toBe("warn");
    expect(update(binding("a", "c"), binding("a", "b"), options)).toBe("deny");
  });

  test.each([
    ["deny", { resources: ["deployments", "daemonsets"] }, {}],
    ["deny", { apiGroups: ["apps", "batch"] }, {}],
    ["deny", {}, { resourceNames: ["web"] }],
    ["warn", { resourceNames: ["web"] }, {}],
    ["warn", {}, { resources: ["deployments", "daemonsets"] }],
    ["warn", {}, { resources: ["*"] }],
  ])("gets %s for %j after %j", (verdict, rule, old) => {
    expect(update(role(rule), role(old), options)).toBe(verdict);
  });

  test("may get a harmless rule beside it", () => {
    const reading = { apiGroups: [""], verbs: ["get"], resources: ["pods"] };
    expect(update(role({}, reading), role({}), options)).toBe("warn");
  });
});

test("old violations past the limit on findings do not hide a new one", () => {
  const policy = moduleWith([{ name: "own", each: "Container.args[]", require: "false" }]);
  const args = Array.from({ length: 1000 }, (_, index) => `--${index}`);
  const [base, more] = [args, [...args, "--new"]].map((list) =>
    change(deployment, { "spec.template.spec.containers[0].args": list }),
  );
  expect(findingsOf(more, { policy, base }).filter((each) => each.startsWith("deny"))).toEqual([
    "deny own/own spec.template.spec.containers[0].args[1000]",
  ]);
});
