import { describe, expect, test } from "vitest";
import { ClusterFacts } from "../../src/engine/cluster-facts.ts";
import { asDiscovery } from "../../src/kubernetes/absence.ts";
import { findingsOf, resultOf } from "../support/judge.ts";

const SPEC = {
  type: "object",
  required: ["mode"],
  properties: { mode: { type: "string", enum: ["fast"] }, size: { type: "integer", maximum: 9 } },
  "x-kubernetes-validations": [{ rule: "!has(self.size) || self.size != 3" }],
};

function crd(kind, { group = "example.com", version = "v1", spec = SPEC, catalog } = {}) {
  const schema = { openAPIV3Schema: { type: "object", properties: { spec } } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${kind.toLowerCase()}s.${group}`, annotations: catalog && { "kubeverdict/catalog": catalog } },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural: `${kind.toLowerCase()}s` },
      versions: [{ name: version, served: true, storage: true, schema }],
    },
  };
}

const object = (apiVersion, kind, spec = { mode: "fast" }) => ({ apiVersion, kind, metadata: { name: "a" }, spec });
const widget = (spec) => object("example.com/v1", "Widget", spec);
const borrowed = crd("Widget", { catalog: "schemas/" });
const clusterWith = (objects, kinds = ["apiextensions.k8s.io/CustomResourceDefinition"], freshUntil = Infinity) =>
  ClusterFacts.of(
    objects,
    kinds.map((kind) => ({ kind, namespace: "", freshUntil })),
  );

describe("a catalogue's schema", () => {
  const strict = {
    apiVersion: "kubeverdict/v1",
    kind: "Profile",
    metadata: { name: "strict" },
    spec: { modules: [{ use: "kubernetes" }], strict: { catalogs: true } },
  };

  test.each([
    [{ mode: "fast", colour: "red" }, "kubernetes/unknown-field spec.colour"],
    [{ mode: "slow" }, "kubernetes/enum spec.mode"],
    [{}, "kubernetes/required spec.mode"],
    [{ mode: "fast", size: 10 }, "kubernetes/range spec.size"],
    [{ mode: "fast", size: 3 }, "kubernetes/validation-rule spec"],
  ])("only warns of %j, unless the profile trusts it", (spec, finding) => {
    expect(findingsOf(widget(spec), { facts: borrowed })).toEqual([`warn ${finding}`]);
    expect(findingsOf(widget(spec), { facts: borrowed, policy: strict })).toEqual([`deny ${finding}`]);
  });

  test("says where it is from", () => {
    expect(resultOf(widget({ mode: "other" }), { facts: borrowed }).findings[0].message).toBe(
      '"other" is not an allowed value. (The schema is from schemas/. Only a warning: the cluster may have another version of it.)',
    );
  });

  test("denies a wrong type, except in an alpha version", () => {
    const spec = { mode: "fast", size: "big" };
    expect(findingsOf(widget(spec), { facts: borrowed })).toEqual(["deny kubernetes/wrong-type spec.size"]);
    const facts = crd("Widget", { version: "v1alpha1", catalog: "schemas/" });
    expect(findingsOf(object("example.com/v1alpha1", "Widget", spec), { facts })).toEqual([
      "warn kubernetes/wrong-type spec.size",
    ]);
  });

  test("excuses nothing in the metadata", () => {
    expect(findingsOf({ ...widget(), metadata: { name: "a", lables: {} } }, { facts: borrowed })).toEqual([
      "deny kubernetes/unknown-field metadata.lables",
    ]);
  });

  test("leaves a field that it does not know for policies to read", () => {
    const policy = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: coloured }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [example.com], apiVersions: ["*"], operations: ["*"], resources: [widgets] }]
  validations: [{ expression: has(object.spec.colour) }]`;
    const verdictOf = (spec) => resultOf(widget(spec), { facts: borrowed, policy }).verdict;
    expect([verdictOf({ mode: "fast", colour: "red" }), verdictOf({ mode: "fast" })]).toEqual(["warn", "deny"]);
  });

  test("yields to any CRD", () => {
    for (const given of [
      { facts: [crd("Widget"), borrowed] },
      { facts: borrowed, cluster: clusterWith([crd("Widget")]) },
    ])
      expect(findingsOf(widget({ mode: "slow" }), given)).toEqual(["deny kubernetes/enum spec.mode"]);
  });
});

describe("a complete list of kinds", () => {
  const monitor = { group: "monitoring.coreos.com", version: "v1", kind: "ServiceMonitor" };
  const facts = asDiscovery([monitor]);
  const slip = object("monitoring.coreos.com/v1", "ServiceMonitr");

  test.each([
    ["networking.k8s.oi/v1", "Ingress", "kubernetes/unknown-kind apiVersion", 'Did you mean "networking.k8s.io"?'],
    ["monitoring.coreos.com/v1", "ServiceMonitr", "kubernetes/unknown-kind kind", 'Did you mean "ServiceMonitor"?'],
    ["monitoring.coreos.com/v2", "ServiceMonitor", "kubernetes/api-not-served apiVersion", "has no ServiceMonitor"],
    ["example.com/v1", "Widget", "kubernetes/unknown-kind kind", "nothing here installs it."],
  ])("denies %s %s", (apiVersion, kind, finding, words) => {
    expect(findingsOf(object(apiVersion, kind), { facts })).toEqual([`deny ${finding}`]);
    expect(resultOf(object(apiVersion, kind), { facts }).findings[0].message).toContain(words);
    expect(findingsOf(object(apiVersion, kind))).toEqual([]);
  });

  test("passes what it holds, and what the manifests install", () => {
    const service = {
      ...object("apiregistration.k8s.io/v1", "APIService"),
      spec: { group: "example.com", version: "v1", service: { name: "a", namespace: "b" } },
    };
    expect(findingsOf(object("monitoring.coreos.com/v1", "ServiceMonitor"), { facts })).toEqual([]);
    for (const installer of [crd("Widget"), service]) expect(findingsOf([widget(), installer], { facts })).toEqual([]);
  });

  test("is not made longer by a catalogue", () => {
    expect(findingsOf(widget(), { facts: [facts, borrowed] })).toEqual(["deny kubernetes/unknown-kind kind"]);
  });

  test("denies only a slip where part of the environment was not rendered", () => {
    const environment = { name: "live", complete: false };
    expect(findingsOf(widget(), { facts, environment })).toEqual(["warn kubernetes/unknown-kind kind"]);
    expect(findingsOf(slip, { facts, environment })).toEqual(["deny kubernetes/unknown-kind kind"]);
  });

  test("comes from a cluster's facts while they are fresh, and not from a few CRDs", () => {
    const crds = [crd(monitor.kind, monitor)];
    const all = ["apiextensions.k8s.io/CustomResourceDefinition", "apiregistration.k8s.io/APIService"];
    expect(findingsOf(slip, { cluster: clusterWith(crds) })).toEqual(["deny kubernetes/unknown-kind kind"]);
    expect(findingsOf(widget(), { cluster: clusterWith(crds) })).toEqual(["warn kubernetes/unknown-kind kind"]);
    expect(findingsOf(widget(), { cluster: clusterWith(crds, all) })).toEqual(["deny kubernetes/unknown-kind kind"]);
    expect(findingsOf(slip, { cluster: clusterWith(crds, all, 0) })).toEqual([]);
    expect(findingsOf(slip, { facts: crds })).toEqual([]);
  });
});
