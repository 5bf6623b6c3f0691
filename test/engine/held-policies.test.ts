import { describe, expect, test } from "vitest";
import { configuration, mutating, validating } from "../support/admission-policies.ts";
import {
  anyOf,
  clusterPolicy,
  constraint,
  outcomeOf,
  policyException,
  template,
  validatingPolicy,
  withCel,
} from "../support/foreign-policies.ts";
import { resultOf } from "../support/judge.ts";
import { change, configMap, deployment, pod, privilegedPod, resource } from "../support/objects.ts";

const environment = { name: "live", complete: true };
const [DENIED, WARNED, UNKNOWN] = [["deny own/validation-1"], ["warn own/validation-1"], ["variable own"]];
const ENFORCE = "pod-security.kubernetes.io/enforce";

const namespace = (labels) => change(resource("v1", "Namespace", "default"), { "metadata.labels": labels });
const onPods = (match = {}) => [
  template(withCel("false")),
  constraint({ match: { kinds: [{ apiGroups: [""], kinds: ["Pod"] }], ...match } }),
];
const inCluster = (object, facts, options = {}) => outcomeOf(resultOf(object, { facts, ...options }));

/** Judges the first manifest, where one field of the manifest at `index` is still to come. */
function withUnknown(manifests, index, ...path) {
  const unknowns = new Map([[index, [{ path, reason: "variable", message: "" }]]]);
  return outcomeOf(resultOf(manifests, { environment, unknowns }));
}

describe("a value that is still to come", () => {
  const tier = (operator) => ({ matchExpressions: [{ key: "tier", operator, values: ["system"] }] });

  test("in what a filter reads skips the policy", () => {
    const manifests = [change(pod, { "metadata.labels": { tier: "x" } }), ...onPods({ labelSelector: tier("NotIn") })];
    expect(withUnknown(manifests, 0, "metadata", "labels", "tier")).toEqual(["variable own/validation-1"]);
  });

  test.each(["In", "NotIn"])("in a label of the Namespace skips a policy that selects by %s", (operator) => {
    const manifests = [pod, namespace({ tier: "x", team: "y" }), ...onPods({ namespaceSelector: tier(operator) })];
    expect(withUnknown(manifests, 1, "metadata", "labels", "tier")).toEqual(UNKNOWN);
    expect(withUnknown(manifests, 1, "metadata", "labels", "team")).toEqual(operator === "In" ? [] : DENIED);
  });

  test("in a parameter skips only what reads it", () => {
    const policy = validating("own", "pods", "params.data.mode == 'open'", {
      paramKind: { apiVersion: "v1", kind: "ConfigMap" },
      binding: { paramRef: { name: configMap.metadata.name, parameterNotFoundAction: "Deny" } },
    });
    const manifests = [pod, change(configMap, { data: { mode: "x", other: "y" } }), ...policy];
    expect(withUnknown(manifests, 1, "data", "mode")).toEqual(["variable own/validation-1"]);
    expect(withUnknown(manifests, 1, "data", "other")).toEqual(DENIED);
  });

  test("in a workload's name is in its Pods' names", () => {
    const manifests = [deployment, ...validating("own", "pods", "object.metadata.name.startsWith('cni')")];
    expect(withUnknown(manifests, 0, "metadata", "name")).toEqual(["variable own/validation-1"]);
  });

  test("stays so where a mutator copies it", () => {
    const copy = configuration("Object{metadata: Object.metadata{labels: {'team': object.metadata.annotations.a}}}");
    const manifests = [change(pod, { "metadata.annotations": { a: "$(TEAM)" } }), ...mutating("own", "pods", copy)];
    expect(withUnknown(manifests, 0, "metadata", "annotations", "a")).toEqual(["variable kubernetes/labels"]);
  });

  test("in a Namespace counts for Pod Security only if it is one of its labels", () => {
    const judged = (level, key) =>
      withUnknown([privilegedPod, namespace({ [ENFORCE]: level, team: "x" })], 1, "metadata", "labels", key);
    expect(judged("baseline", "team")).toEqual(["deny admission-chain/pod-security"]);
    expect(judged("x", ENFORCE)).toEqual(["variable admission-chain"]);
  });
});

describe("what another mutator may supply", () => {
  const injector = clusterPolicy({ validate: undefined, mutate: { patchStrategicMerge: {} } });
  const judged = (expression) =>
    inCluster(pod, [change(injector, { "metadata.name": "injector" }), ...validating("own", "pods", expression)])[0];

  test("a member that a search does not find, but not the absence of one that it does", () => {
    expect(judged("object.spec.containers.exists(c, c.name == 'proxy')")).toBe(WARNED[0]);
    expect(judged("object.spec.containers.all(c, c.name == 'proxy')")).toBe(DENIED[0]);
  });

  test("the class of a claim", () => {
    const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
    const judge = (expression) =>
      inCluster(
        resource("v1", "PersistentVolumeClaim", "data", { spec }),
        validating("own", "persistentvolumeclaims", expression),
      );
    expect([judge("has(object.spec.storageClassName)"), judge("has(object.spec.selector)")]).toEqual([WARNED, DENIED]);
  });
});

describe("a workload's Pods", () => {
  test("are refused though the same rule only warns of the workload", () => {
    const [policy, binding] = validating("own", ["pods", "deployments"], "false");
    const only = (name, action) =>
      change(binding, {
        "metadata.name": name,
        "spec.validationActions": [action],
        "spec.matchResources": validating("own", name, "false")[0].spec.matchConstraints,
      });
    const facts = [policy, only("deployments", "Warn"), only("pods", "Deny")];
    expect(inCluster(deployment, facts).sort()).toEqual([...DENIED, ...WARNED]);
  });

  test("are put, once, to a policy that is given in the place of the cluster's", () => {
    for (const policy of [onPods(), [validatingPolicy("false")]])
      expect(inCluster(deployment, policy, { policy })).toEqual(DENIED);
    expect(inCluster(deployment, [], { policy: onPods() })).toEqual([]);
  });

  test("are refused though an exception covers the workload", () => {
    const facts = [validatingPolicy("false"), policyException("object.kind == 'Deployment'")];
    expect(resultOf(deployment, { facts })).toMatchObject({
      verdict: "deny",
      exempted: [{ rule: "own/validation-1" }],
    });
  });
});

describe("a PolicyException", () => {
  const reason = 'The PolicyException "leave" covers it.';

  test("lists the failures that it covers, and nothing for an object that passes", () => {
    const exception = policyException("true", { expiresAt: "2031-01-01T00:00:00Z" });
    const judged = (expression) => resultOf(pod, { policy: [validatingPolicy(expression), exception] });
    const exempted = [{ rule: "own/validation-1", action: "deny", reason, expires: "2031-01-01T00:00:00Z" }];
    expect(judged("false")).toMatchObject({ verdict: "allow", exempted });
    expect(judged("true").exempted).toEqual([]);
  });

  test("does so for a ClusterPolicy", () => {
    const spec = { exceptions: [{ policyName: "own", ruleNames: ["rule"] }], match: anyOf({ kinds: ["Pod"] }) };
    const facts = [clusterPolicy(), resource("kyverno.io/v2", "PolicyException", "leave", { spec })];
    expect(resultOf(pod, { facts })).toMatchObject({ verdict: "allow", exempted: [{ rule: "own/rule", reason }] });
  });
});

describe("an installation", () => {
  const configured = (data, object = pod, labels = {}) =>
    inCluster(object, [
      validatingPolicy("false"),
      namespace(labels),
      change(configMap, { "metadata.name": "kyverno", data }),
    ]);

  test.each([
    ["[Event,*,*] [*/*,def*,*]", []],
    [`[Pod,*,${pod.metadata.name}]`, []],
    ["[Pod,*,other] [Pod/binding,*,*] [*/*,other,*]", DENIED],
  ])("of Kyverno follows the resourceFilters %s", (resourceFilters, outcome) => {
    expect(configured({ resourceFilters })).toEqual(outcome);
  });

  test("of Kyverno has no filters but those of its ConfigMap", () => {
    const ofSystem = change(pod, { "metadata.namespace": "kube-system" });
    expect([configured({}, ofSystem), configured({ resourceFilters: "" }, ofSystem)]).toEqual([[], DENIED]);
  });

  test("of Kyverno follows the selectors of its webhooks", () => {
    const selecting = (key) => ({ webhooks: JSON.stringify({ [key]: { matchLabels: { guarded: "yes" } } }) });
    expect(configured(selecting("namespaceSelector"), pod, { guarded: "yes" })).toEqual(DENIED);
    expect(configured(selecting("namespaceSelector"))).toEqual([]);
    expect(configured(selecting("objectSelector"))).toEqual([]);
    expect(configured({ webhooks: "{" })).toEqual(DENIED);
  });

  test("of Gatekeeper leaves alone a Namespace that says so", () => {
    expect(inCluster(pod, [...onPods(), namespace({ "admission.gatekeeper.sh/ignore": "yes" })])).toEqual([]);
    expect(inCluster(pod, onPods())).toEqual(DENIED);
  });
});
