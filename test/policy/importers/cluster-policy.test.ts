import { expect, test } from "vitest";
import { anyOf, clusterPolicy, outcomeOf } from "../../support/foreign-policies.ts";
import { resultOf } from "../../support/judge.ts";
import { change, configMap, deployment, pod, resource, review } from "../../support/objects.ts";

const facts = change(resource("v1", "Namespace", "default"), { "metadata.labels": { stage: "live" } });
const outcome = (policy, object = pod, more = {}) =>
  outcomeOf(resultOf(object, { policy, facts, modules: "", ...more }));
const DENIED = ["deny own/rule"];
const labelled = change(pod, { "metadata.labels": { team: "shop" }, "metadata.annotations": { "a.io/b": "c" } });
const pods = (more) => ({ resources: { kinds: ["Pod"], ...more } });
const celOf = (expression, more = {}) => ({ cel: { expressions: [{ expression }], ...more } });

test.each([
  [anyOf({ kinds: ["v1/Pod"] }), true],
  [anyOf({ kinds: ["*"] }), true],
  [anyOf({ kinds: ["apps/v1/Pod"] }, { kinds: ["Pod/exec"] }, { kinds: ["v2/Pod"] }), false],
  [anyOf({ kinds: ["Secret"] }, { kinds: ["P?d"] }), true],
  [{ all: [pods(), { resources: { namespaces: ["shop"] } }] }, false],
  [pods({ names: ["w*"], namespaces: ["def*"] }), true],
  [pods({ name: "other" }), false],
  [pods({ operations: ["UPDATE"] }), false],
  [pods({ selector: { matchLabels: { team: "?*" } }, annotations: { "a.io/*": "c" } }), true],
  [pods({ selector: { matchExpressions: [{ key: "team", operator: "DoesNotExist" }] } }), false],
  [pods({ namespaceSelector: { matchLabels: { stage: "l*" } } }), true],
  [pods({ namespaceSelector: { matchLabels: { stage: "test" } } }), false],
  [{ ...pods(), subjects: [{ kind: "Group", name: "system:*" }] }, true],
  [{ ...pods(), subjects: [{ kind: "ServiceAccount", namespace: "a", name: "b" }] }, false],
])("%j takes in the Pod: %s", (block, isTaken) => {
  expect(outcome(clusterPolicy({ match: block }), labelled)).toEqual(isTaken ? DENIED : []);
  expect(outcome(clusterPolicy({ exclude: block }), labelled)).toEqual(isTaken ? [] : DENIED);
});

test("a match needs the Namespace only where its labels decide", () => {
  const byLabels = { kinds: ["Pod"], namespaceSelector: { matchLabels: { stage: "live" } } };
  expect(outcome(clusterPolicy({ match: anyOf(byLabels) }), pod, { facts: [] })).toEqual(["no-facts own"]);
  expect(outcome(clusterPolicy({ match: anyOf(byLabels, { kinds: ["Pod"] }) }), pod, { facts: [] })).toEqual(DENIED);
});

test("a match that rests on a value that is still to come is skipped", () => {
  const path = ["metadata", "labels", "team"];
  const unknowns = new Map([[0, [{ path, reason: "unknown-value", message: "It is substituted later." }]]]);
  const byLabel = clusterPolicy({ match: pods({ selector: { matchLabels: { team: "*" } } }) });
  expect(outcome(byLabel, labelled, { unknowns })).toEqual(["unknown-value own/rule"]);
  expect(outcome(clusterPolicy(), labelled, { unknowns })).toEqual(DENIED);
});

test("a deletion or a subresource counts where the rule names it", () => {
  const deletion = review(null, { operation: "DELETE", oldObject: pod });
  expect(outcome(clusterPolicy(), deletion)).toEqual([]);
  expect(outcome(clusterPolicy({ match: pods({ operations: ["DELETE"] }) }), deletion)).toEqual(DENIED);
  const scaling = review(resource("autoscaling/v1", "Scale", "web"), {
    resource: { group: "apps", version: "v1", resource: "deployments" },
    subResource: "scale",
  });
  expect(outcome(clusterPolicy({ match: anyOf({ kinds: ["Deployment"] }) }), scaling)).toEqual([]);
  expect(outcome(clusterPolicy({ match: anyOf({ kinds: ["Deployment/scale"] }) }), scaling)).toEqual(DENIED);
});

test.each([
  [{}, { validationFailureAction: undefined }, "audit"],
  [{}, { validationFailureAction: "Audit", emitWarning: true }, "warn"],
  [{ failureAction: "Audit" }, {}, "audit"],
  [{}, { admission: false }, "audit"],
  [{ failureActionOverrides: [{ action: "Audit", namespaces: ["def*"] }] }, {}, "audit"],
  [{ failureActionOverrides: [{ action: "Audit", namespaces: ["shop"] }] }, {}, "deny"],
  [
    {},
    { validationFailureActionOverrides: [{ action: "audit", namespaceSelector: { matchLabels: { stage: "live" } } }] },
    "audit",
  ],
])("validate %j in %j gives %s", (validate, spec, action) => {
  expect(outcome(clusterPolicy({ validate: { ...celOf("false"), ...validate } }, spec))).toEqual([
    `${action} own/rule`,
  ]);
});

test("a rule has preconditions, variables, parameters and a message", () => {
  const cel = {
    variables: [{ name: "mode", expression: "params.data.mode" }],
    paramKind: { apiVersion: "v1", kind: "ConfigMap" },
    paramRef: { name: "settings", parameterNotFoundAction: "Deny" },
  };
  const validate = { message: "Be slow.", ...celOf("variables.mode == 'slow'", cel) };
  const { findings } = resultOf(pod, { policy: [clusterPolicy({ validate }), configMap], modules: "" });
  expect(findings.map(({ message }) => message)).toEqual(["Be slow."]);
  expect(outcome(clusterPolicy({ validate }, { validationFailureAction: "Audit" }))).toEqual(["audit own/params"]);
  expect(outcome(clusterPolicy({ celPreconditions: [{ name: "no", expression: "false" }] }))).toEqual([]);
});

test("a rule about Pods reaches the controllers that its annotation names", () => {
  const policy = clusterPolicy({ validate: celOf("object.spec.containers.size() == 2") });
  const naming = (value) => ({
    ...policy,
    metadata: { name: "own", annotations: { "pod-policies.kyverno.io/autogen-controllers": value } },
  });
  expect([policy, naming("Job,Deployment")].map((each) => outcome(each, deployment))).toEqual([DENIED, DENIED]);
  expect([naming("none"), naming("CronJob")].map((each) => outcome(each, deployment))).toEqual([[], []]);
  expect(outcome(clusterPolicy({ match: pods({ names: ["web"] }) }), deployment)).toEqual([]);
});

test("a Policy keeps to its namespace", () => {
  const inNamespace = (namespace) => change(clusterPolicy(), { kind: "Policy", "metadata.namespace": namespace });
  expect([outcome(inNamespace("default")), outcome(inNamespace("shop"))]).toEqual([DENIED, []]);
});

test("a PolicyException names the copy of a rule for controllers apart from the rule", () => {
  const excepting = (...ruleNames) => [
    clusterPolicy(),
    resource("kyverno.io/v2", "PolicyException", "leave", {
      spec: { exceptions: [{ policyName: "own", ruleNames }], match: anyOf({ names: ["web"] }) },
    }),
  ];
  expect(outcome(excepting("rule"))).toEqual([]);
  expect(outcome(excepting("rule"), change(pod, { "metadata.name": "other" }))).toEqual(DENIED);
  expect(outcome(excepting("rule"), deployment)).toEqual(DENIED);
  expect(outcome(excepting("rule", "autogen-*"), deployment)).toEqual([]);
});
