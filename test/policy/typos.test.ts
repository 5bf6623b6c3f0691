import { describe, expect, test } from "vitest";
import { typosUnderTest } from "../../src/engine/testing/run.ts";
import { Catalog } from "../../src/kubernetes/kinds.ts";
import { inlineBundle } from "../../src/policy/built-in.ts";
import { PolicyModule } from "../../src/policy/module/module.ts";
import { typosIn } from "../../src/policy/typos/typos.ts";
import { sources, verdictOn } from "../support/judge.ts";
import { resource } from "../support/objects.ts";

const version = (name, properties) => ({
  name,
  served: true,
  storage: name === "v1",
  schema: { openAPIV3Schema: { type: "object", properties: { spec: { type: "object", properties } } } },
});

const CRD = resource("apiextensions.k8s.io/v1", "CustomResourceDefinition", "backups.store.example", {
  spec: {
    group: "store.example",
    scope: "Namespaced",
    names: { kind: "Backup", plural: "backups" },
    versions: [
      version("v1", {
        keep: { type: "integer" },
        targets: { type: "array", items: { type: "object", properties: { bucket: { type: "string" } } } },
        extra: { type: "object", "x-kubernetes-preserve-unknown-fields": true, properties: { a: { type: "string" } } },
      }),
      version("v2", { retain: { type: "integer" } }),
    ],
  },
});

const notesOn = (policy, facts = [CRD]) =>
  verdictOn(resource("v1", "ConfigMap", "a"), { policy, facts, modules: "" }).notes ?? [];

const moduleWith = (each, check) => `apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: house, version: 1.0.0 }
spec:
  facts:
    ingresses: { kind: networking.k8s.io/Ingress }
    backups: { kind: store.example/Backup }
    workloads: { kind: Workload }
  rules:
    - name: rule
      message: No.
      each: ${each}
      ${check}
`;

describe("a module", () => {
  const BACKUP = "store.example/Backup";

  test.each([
    [BACKUP, "require: self.spec.?kepe.orValue(7) >= 7", 13, '"keep"'],
    [BACKUP, "require: self.spec.?targets.orValue([]).all(t, has(t.buckte))", 13, '"bucket"'],
    [BACKUP, "require: has(object.metadata.lables)", 13, '"labels"'],
    [BACKUP, "fields: { spec.kepe: { min: 7 } }", 13, '"keep"'],
    [`${BACKUP}.spec.target[]`, "require: has(self.bucket)", 12, '"targets"'],
    ["store.example/Bakcup", "require: has(self.spec)", 12, `"${BACKUP}"`],
    ["store.exmaple/Backup", "require: has(self.spec)", 12, `"${BACKUP}"`],
    ["networking.k8.io/Ingress", "require: has(self.spec)", 12, '"networking.k8s.io/Ingress"'],
    ["Service", "require: facts.ingresses.where('spec.rules[].hots', 'a') == []", 13, '"host"'],
    ["Service", "require: facts.ingresses.within('a').list().all(i, has(i.spec.tsl))", 13, '"tls"'],
    ["Service", "require: facts.backups.get('a').?spec.?kepe.hasValue()", 13, '"keep"'],
    ["Service", "require: facts.workloads.list().all(w, has(w.spec.hostNetwrok))", 13, '"hostNetwork"'],
    ["PodSpec", "require: self.?initContainers.orValue([]).all(c, has(c.imgae))", 13, '"image"'],
  ])("for %s with %s still loads, and gets a note", (each, check, line, meant) => {
    const notes = notesOn(moduleWith(each, check));
    expect(notes).toEqual([expect.stringContaining(`policy.yaml, line ${line}: `)]);
    expect(notes[0]).toContain(`Did you mean ${meant}?`);
  });

  test.each([
    [BACKUP, "require: has(self.spec.keep) || has(self.spec.retain) || has(self.spec.extra.anything)"],
    ["store.example/Restore", "require: has(self.spec.anything)"],
    [`[${BACKUP}, store.example/Restore]`, "require: has(self.spec.anything)"],
    ["Service", "require: facts.ingresses.where('metadata.labels.team', 'a') == []"],
  ])("for %s with %s gets none", (each, check) => {
    expect(notesOn(moduleWith(each, check))).toEqual([]);
  });

  const misspelt = moduleWith(BACKUP, "require: has(self.spec.kepe)");

  test("gets none while the CRD is not at hand", () => {
    expect(notesOn(misspelt, [])).toEqual([]);
  });

  test("is held to the CRDs of its test cases", () => {
    const outcomes = [{ test: { facts: [CRD], peers: [] } }];
    expect(typosUnderTest(inlineBundle(sources("policy.yaml", misspelt)), outcomes)).toHaveLength(1);
  });

  test("that is stored is named with its rule", () => {
    const [{ content, digest }] = inlineBundle(sources("policy.yaml", misspelt)).modules;
    expect(
      typosIn([new PolicyModule(content, digest)], [], new Catalog([CRD]), { remaining: 1e6 }).map(({ note }) => note),
    ).toEqual(['house 1.0.0, rule rule: Backup.spec has no field "kepe". Did you mean "keep"?']);
  });
});

describe("a ValidatingAdmissionPolicy", () => {
  const policyWith = (groups, resources, expression) => `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: house }
spec:
  paramKind: { apiVersion: v1, kind: ConfigMap }
  matchConstraints:
    resourceRules: [{ apiGroups: [${groups}], apiVersions: ["*"], operations: [CREATE], resources: [${resources}] }]
  variables: [{ name: spec, expression: object.spec }]
  validations:
    - expression: "${expression}"
`;

  test.each([
    ["apps", "deployments", "has(variables.spec.template.spec.hostNetwrok)", 10, '"hostNetwork"'],
    ["apps, ''", "deployments, pods", "has(object.spec.replcias)", 10, '"replicas"'],
    ["store.example", "backups", "has(oldObject.spec.kepe)", 10, '"keep"'],
    ["apps", "deployments", "has(params.dtaa)", 10, '"data"'],
    ["apps", "deployment", "true", 7, '"deployments"'],
    ["networking.k8s.io", "NetworkPolicy", "true", 7, '"networkpolicies"'],
    ["''", "deployments", "true", 7, 'the group "apps"'],
    ["core", "pods", "true", 7, 'the group ""'],
    ["apps", "deploy", "true", 7, '"deployments"'],
    ["app", "'*'", "true", 7, '"apps"'],
    ["core", "'*'", "true", 7, '""'],
    ["''", "pods/ephemeralContainers", "true", 7, '"ephemeralcontainers"'],
    ["''", "pods", "!('hostNetwrok' in object.spec)", 10, '"hostNetwork"'],
  ])("for %s %s with %s still loads, and gets a note", (groups, resources, expression, line, meant) => {
    const notes = notesOn(policyWith(groups, resources, expression));
    expect(notes).toEqual([expect.stringContaining(`policy.yaml, line ${line}: `)]);
    expect(notes[0]).toContain(`Did you mean ${meant}?`);
  });

  test.each([
    ["apps, ''", "deployments, pods", "has(object.spec.replicas) || has(object.spec.containers)"],
    ["apps", "deployments/scale", "has(object.spec.anything)"],
    ["apps", "'*'", "has(object.spec.anything)"],
    ["argoproj.io, extensions, ''", "'*'", "true"],
    ["''", "pods", "'hostNetwork' in object.spec && 'team' in object.metadata.labels"],
    ["serving.knative.dev", "services", "has(object.spec.traffic)"],
    ["apps, other.example", "deployments, rollouts", "has(object.spec.anything)"],
    ["''", "pods", "namespaceObject.metadata.creationTimestamp > timestamp(0)"],
  ])("for %s %s with %s gets none", (groups, resources, expression) => {
    expect(notesOn(policyWith(groups, resources, expression))).toEqual([]);
  });

  const versioned = (groups, resources, versions) =>
    policyWith(groups, resources, "true").replace('apiVersions: ["*"]', `apiVersions: [${versions}]`);

  test.each([
    ["batch", "cronjobs", "v1beta1", ['"v1"']],
    ["store.example", "backups", "v3", ['"v1"']],
    ["store.example", "backups", "v2", []],
    ["batch", "cronjobs", "v1beta1, v1", []],
    ["'', serving.knative.dev", "services", "v1alpha1", []],
  ])("for %s %s in the versions %s is told of %j", (groups, resources, versions, meant) => {
    expect(notesOn(versioned(groups, resources, versions))).toEqual(
      meant.map((each) => expect.stringMatching(`line 7: No version .* Did you mean ${each}`)),
    );
  });

  test("with a misspelt kind of parameter gets a note", () => {
    expect(notesOn(policyWith("''", "pods", "true").replace("ConfigMap", "ConfigMpa"))).toEqual([
      'policy.yaml, line 5: There is no kind "core/ConfigMpa". Did you mean "core/ConfigMap"?',
    ]);
  });

  test("gets a note in a binding that names no resource", () => {
    const binding = `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: house }
spec:
  policyName: house
  validationActions: [Deny]
  matchResources:
    resourceRules: [{ apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deploymnets] }]
`;
    expect(notesOn(`${policyWith("apps", "deployments", "true")}---\n${binding}`)).toEqual([
      'policy.yaml, line 19: No group of this rule has the resource "deploymnets". Did you mean "deployments"?',
    ]);
  });

  test.each(["object.spec.hostPID", "namespaceObject.metadata.uid != ''", "request.name != null"])(
    "with %s runs, though a server would refuse it",
    (expression) => {
      expect(notesOn(policyWith("''", "pods", expression))).toEqual([
        expect.stringContaining("policy.yaml, line 10: A server would refuse this policy."),
      ]);
    },
  );
});
