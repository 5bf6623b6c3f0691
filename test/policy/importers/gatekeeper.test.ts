import { expect, test } from "vitest";
import { constraint, outcomeOf, template, withCel } from "../../support/foreign-policies.ts";
import { resultOf } from "../../support/judge.ts";
import { change, deployment, pod, resource, review } from "../../support/objects.ts";

const namespace = change(resource("v1", "Namespace", "default"), { "metadata.labels": { stage: "live" } });
const role = resource("rbac.authorization.k8s.io/v1", "ClusterRole", "reader");
const outcome = (policy, object = pod) => outcomeOf(resultOf(object, { policy, facts: namespace, modules: "" }));
const refusing = template(withCel("false"));
const DENIED = ["deny own/validation-1"];

test.each([
  [{}, "Pod Deployment Namespace ClusterRole"],
  [{ kinds: [{ apiGroups: [""], kinds: ["Pod", "Deployment"] }] }, "Pod"],
  [{ kinds: [{ apiGroups: ["apps"], kinds: ["*"] }, { kinds: ["ClusterRole"] }] }, "Deployment ClusterRole"],
  [{ scope: "Cluster" }, "Namespace ClusterRole"],
  [{ scope: "Namespaced" }, "Pod Deployment"],
  [{ namespaces: ["shop"] }, "ClusterRole"],
  [{ excludedNamespaces: ["def*"] }, "ClusterRole"],
  [{ name: "*eb" }, "Pod Deployment"],
  [{ labelSelector: { matchLabels: { stage: "live" } } }, "Namespace"],
  [{ namespaceSelector: { matchLabels: { stage: "test" } } }, "ClusterRole"],
  [{ namespaceSelector: { matchLabels: { stage: "live" } } }, "Pod Deployment Namespace ClusterRole"],
  [{ source: "Generated" }, ""],
])("the match %j takes in %s", (match, kinds) => {
  const denied = [pod, deployment, namespace, role].filter(
    (object) => outcome([refusing, constraint({ match })], object).length > 0,
  );
  expect(denied.map(({ kind }) => kind).join(" ")).toBe(kinds);
});

test("taking a label off does not escape a constraint", () => {
  const policy = [refusing, constraint({ match: { labelSelector: { matchLabels: { a: "b" } } } })];
  expect(outcome(policy, review(pod, { oldObject: change(pod, { "metadata.labels": { a: "b" } }) }))).toEqual(DENIED);
});

const scoped = (...pairs) => ({
  enforcementAction: "scoped",
  scopedEnforcementActions: pairs.map(([action, name]) => ({ action, enforcementPoints: [{ name }] })),
});

test.each([
  [{ enforcementAction: "warn" }, "warn"],
  [{ enforcementAction: "dryrun" }, "audit"],
  [scoped(["warn", "validation.gatekeeper.sh"], ["deny", "audit.gatekeeper.sh"]), "warn"],
  [scoped(["warn", "*"], ["deny", "vap.k8s.io"]), "deny"],
  [scoped(["deny", "audit.gatekeeper.sh"]), "audit"],
])("%j gives %s", (spec, action) => {
  expect(outcome([refusing, constraint(spec)])).toEqual([`${action} own/validation-1`]);
});

test("each constraint has its own parameters, with the defaults of the template", () => {
  const schema = { type: "object", properties: { most: { type: "integer", default: 0 } } };
  const counting = template(withCel("variables.anyObject.spec.containers.size() <= variables.params.most"), schema);
  const constraints = [constraint({ parameters: { most: 1 } }, "one"), constraint({ parameters: {} }, "none")];
  expect(outcome([counting, ...constraints])).toEqual(["deny none/validation-1"]);
  expect(outcome([template(withCel("variables.params == null")), constraint()])).toEqual([]);
  expect(() => outcome([counting, constraint({ parameters: { msot: 1 } })])).toThrow(/msot.*most/s);
});

test("a template has conditions, a failure policy and operations, and its CEL counts before its Rego", () => {
  const under = (target, object = pod) => outcome([template(target), constraint()], object);
  const matchCondition = [{ name: "named", expression: "variables.anyObject.metadata.name != 'web'" }];
  expect(under(withCel("false", { matchCondition }))).toEqual([]);
  expect(under(withCel("object.a == 1", { failurePolicy: "Ignore" }))).toEqual(["failure-ignored own/validation-1"]);
  expect(under({ ...withCel("false"), rego: "package own" })).toEqual(DENIED);
  const deletion = review(null, { operation: "DELETE", oldObject: pod });
  const keeping = withCel("variables.anyObject.metadata.name != 'web'");
  expect([under(keeping, deletion), under({ ...keeping, operations: ["DELETE"] }, deletion)]).toEqual([[], DENIED]);
});

test("a Config keeps namespaces from the webhook", () => {
  const config = (process) =>
    resource("config.gatekeeper.sh/v1alpha1", "Config", "config", {
      spec: { match: [{ excludedNamespaces: ["default"], processes: [process] }] },
    });
  const outcomes = ["*", "webhook", "audit"].map((process) => outcome([refusing, constraint(), config(process)]));
  expect(outcomes).toEqual([[], [], DENIED]);
});
