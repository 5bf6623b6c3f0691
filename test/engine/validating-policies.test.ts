import { expect, test } from "vitest";
import { resultOf } from "../support/judge.ts";
import { change, configMap, deployment, resource, review } from "../support/objects.ts";

const GROUP = "admissionregistration.k8s.io/v1";
const everything = { apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*"] };
const matching = (rule, rest) => ({ matchConstraints: { resourceRules: [{ ...everything, ...rule }], ...rest } });

const policy = (spec) =>
  resource(GROUP, "ValidatingAdmissionPolicy", "own", {
    spec: { ...matching(), validations: [{ expression: "false", message: "no" }], ...spec },
  });
const binding = (spec) =>
  resource(GROUP, "ValidatingAdmissionPolicyBinding", "own", {
    spec: { policyName: "own", validationActions: ["Deny"], ...spec },
  });

function outcome(documents, object = deployment, options = {}) {
  const { findings, skipped } = resultOf(object, { modules: "", policy: documents, ...options });
  return [
    ...findings.map(({ action, message }) => `${action}: ${message}`),
    ...skipped.map(({ reason }) => `skipped: ${reason}`),
  ];
}

test("a policy with no binding denies, and a binding chooses the action", () => {
  expect(outcome([policy()])).toEqual(["deny: no"]);
  expect(outcome([policy(), binding({ validationActions: ["Warn", "Audit"] })])).toEqual(["warn: no"]);
});

test.each([
  ["another resource", matching({ resources: ["pods"] }), []],
  ["only a subresource", matching({ resources: ["deployments/scale"] }), []],
  ["the resource with all its subresources", matching({ resources: ["deployments/*"] }), ["deny: no"]],
  ["another operation", matching({ operations: ["UPDATE"] }), []],
  ["another scope", matching({ scope: "Cluster" }), []],
  ["another name", matching({ resourceNames: ["other"] }), []],
  ["an exclusion", matching({}, { excludeResourceRules: [{ ...everything, apiGroups: ["apps"] }] }), []],
  ["an object selector", matching({}, { objectSelector: { matchLabels: { tier: "db" } } }), []],
  [
    "a namespace's name",
    matching({}, { namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": "default" } } }),
    ["deny: no"],
  ],
  [
    "a label of an unknown namespace",
    matching({}, { namespaceSelector: { matchLabels: { env: "prod" } } }),
    ["skipped: no-facts"],
  ],
  [
    "a false condition beside a failing one",
    {
      matchConditions: [
        { name: "a", expression: "object.absent" },
        { name: "b", expression: "false" },
      ],
    },
    [],
  ],
])("matching by %s", (_name, spec, expected) => {
  expect(outcome([policy(spec)])).toEqual(expected);
});

test("a namespace selector reads the Namespace among the facts", () => {
  const documents = [policy(), binding({ matchResources: { namespaceSelector: { matchLabels: { env: "prod" } } } })];
  const labelled = (env) => ({ facts: change(resource("v1", "Namespace", "default"), { "metadata.labels.env": env }) });
  expect(outcome(documents, deployment, labelled("prod"))).toEqual(["deny: no"]);
  expect(outcome(documents, deployment, labelled("test"))).toEqual([]);
});

test("variables, and a message expression with its fallbacks", () => {
  const variables = [{ name: "replicas", expression: "object.spec.replicas" }];
  const validations = [
    { expression: "false", messageExpression: "'has ' + string(variables.replicas)" },
    { expression: "false", messageExpression: "string(object.absent)", message: "fixed" },
    { expression: "1 > 2", messageExpression: "'two\\nlines'" },
  ];
  expect(outcome([policy({ variables, validations })])).toEqual([
    "deny: has 1",
    "deny: fixed",
    "deny: failed expression: 1 > 2",
  ]);
});

test("the failure policy decides what an error does, and neither passes silently", () => {
  const validations = [{ expression: "object.absent == 1" }];
  expect(outcome([policy({ validations })])).toEqual([
    "deny: expression 'object.absent == 1' resulted in error: no such key: absent",
  ]);
  expect(outcome([policy({ validations, failurePolicy: "Ignore" })])).toEqual(["skipped: failure-ignored"]);
});

test("parameters are found by name or selector", () => {
  const withParams = policy({
    paramKind: { apiVersion: "v1", kind: "ConfigMap" },
    validations: [{ expression: "false", messageExpression: "params.data.mode" }],
  });
  const slow = change(configMap, { "metadata.name": "other", "data.mode": "slow" });
  const run = (paramRef) => outcome([withParams, binding({ paramRef }), configMap, slow]);
  expect(run({ name: "settings" })).toEqual(["deny: fast"]);
  expect(run({ selector: {} })).toEqual(["deny: fast", "deny: slow"]);
  expect(run({ name: "settings", namespace: "elsewhere" })).toEqual([expect.stringMatching(/^deny: no params found/)]);
  expect(run({ name: "absent", parameterNotFoundAction: "Allow" })).toEqual(["skipped: no-params"]);
});

test("a policy that needs the authorizer is skipped", () => {
  const validations = [{ expression: "authorizer.requestResource.check('delete').allowed()" }];
  expect(outcome([policy({ validations })])).toEqual(["skipped: needs-authorizer"]);
});

test("audit annotations become audit findings", () => {
  const auditAnnotations = [
    { key: "name", valueExpression: "string(object.metadata.name)" },
    { key: "none", valueExpression: "null" },
  ];
  expect(outcome([policy({ validations: [], auditAnnotations })])).toEqual(["audit: web"]);
});

test("an old violation and a controller are denied, as the server does", () => {
  const userInfo = { username: "system:serviceaccount:kube-system:deployment-controller" };
  expect(outcome([policy()], review(deployment, { oldObject: deployment, userInfo }))).toEqual(["deny: no"]);
});

test("no policy applies to policies", () => {
  expect(outcome([policy()], binding())).toEqual([]);
});

const notIn = (key) => ({ matchExpressions: [{ key, operator: "NotIn", values: ["dev"] }] });
const withParams = policy({ paramKind: { apiVersion: "v1", kind: "ConfigMap" } });
const [TIER, NAMESPACE, NAME] = [["labels", "tier"], ["namespace"], ["name"]];
const bound = (matchResources) => [policy(), binding({ matchResources })];

test.each([
  ["a label's value", bound({ objectSelector: notIn("tier") }), TIER, NAME],
  ["its namespace", bound({ namespaceSelector: notIn("kubernetes.io/metadata.name") }), NAMESPACE, TIER],
  ["its name", bound({ excludeResourceRules: [{ ...everything, resourceNames: ["dev"] }] }), NAME, NAMESPACE],
  ["the parameters of its namespace", [withParams, binding({ paramRef: { name: "a" } }), configMap], NAMESPACE, TIER],
])("a policy that reaches an object by %s is skipped while that is unknown", (_, documents, field, other) => {
  const object = change(deployment, { "metadata.labels.tier": "gold", "metadata.namespace": "shop" });
  const unknown = (path) => new Map([[0, [{ path: ["metadata", ...path], reason: "needs-rendering", message: "" }]]]);
  expect(outcome(documents, object, { unknowns: unknown(field) })).toEqual(["skipped: needs-rendering"]);
  expect(outcome(documents, object, { unknowns: unknown(other) })).toEqual([expect.stringMatching(/^deny/)]);
});
