import { dump } from "js-yaml";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../../src/engine/evaluate.ts";
import { factNeeds } from "../../../src/engine/fact-needs.ts";
import { requestNeeds } from "../../../src/engine/request-needs.ts";
import { Catalog } from "../../../src/kubernetes/kinds.ts";
import { inlineBundle } from "../../../src/policy/built-in.ts";
import { importDeployed } from "../../../src/policy/importers/import.ts";
import { PolicyModule } from "../../../src/policy/module/module.ts";
import { readPublication } from "../../../src/policy/publication.ts";
import { select } from "../../../src/policy/selection.ts";
import { configuration, validating } from "../../support/admission-policies.ts";
import {
  anyOf,
  clusterPolicy,
  constraint,
  kyverno,
  outcomeOf,
  policyException,
  template,
  validatingPolicy,
  withCel,
} from "../../support/foreign-policies.ts";
import { resultOf, sources } from "../../support/judge.ts";
import { change, configMap, deployment, pod, profileWith, resource } from "../../support/objects.ts";

const judged = (objects, selection) =>
  evaluate({ manifests: sources("app.yaml", objects), selection, now: new Date(0) }).results.map(outcomeOf);

/** The outcome for each object, in a cluster that holds the policies. */
function inCluster(policies, ...objects) {
  const { validating, mutating } = importDeployed([policies].flat(), 34);
  return judged(objects, {
    ...select({ modules: "" }, {}),
    validatingPolicies: validating,
    mutatingPolicies: mutating,
  });
}

/** The message for policies that are given, and the line that it points at. */
function refusalOf(policies) {
  const text = [policies]
    .flat()
    .map((each) => dump(JSON.parse(JSON.stringify(each)), { lineWidth: -1 }))
    .join("---\n");
  try {
    resultOf(pod, { policy: text });
  } catch ({ message, position }) {
    return { message, line: text.split("\n")[position.line - 1].trim() };
  }
  throw new Error("The policies were taken.");
}

const podsOnly = { match: { kinds: [{ apiGroups: [""], kinds: ["Pod"] }] } };
const kustomization = (content) => ({
  apiVersion: "kustomize.config.k8s.io/v1beta1",
  kind: "Kustomization",
  ...content,
});
const fetching = "http.Get('https://example.com').ok";
const assign = resource("mutations.gatekeeper.sh/v1", "Assign", "own", {
  spec: { applyTo: [{ groups: [""], versions: ["v1"], kinds: ["Pod"] }] },
});
const mutation = configuration("Object{spec: Object.spec{hostname: globalContext.Get('a', '').name}}");

describe.each([
  ["Kyverno's patterns", "own/rule", "validate:", clusterPolicy({ validate: { pattern: { spec: {} } } })],
  ["JMESPath preconditions", "own/rule", "preconditions:", clusterPolicy({ preconditions: { all: [] } })],
  ["Kyverno's patches", "own/rule", "mutate:", clusterPolicy({ validate: undefined, mutate: { foreach: [] } })],
  ["image signatures", "own/rule", "verifyImages:", clusterPolicy({ validate: undefined, verifyImages: [{}] })],
  ["the roles of the sender", "own", "exclude:", clusterPolicy({ exclude: { clusterRoles: ["admin"] } })],
  ["HTTP calls", "own", "http.Get", validatingPolicy(fetching)],
  ["data from an image registry", "own", "GetMetadata", validatingPolicy("image.GetMetadata('a').size > 0")],
  ["a request to the cluster", "own", "Post", validatingPolicy("resource.Post('v1', 'pods', {}).ok")],
  ["the function x509.decode()", "own", "x509", validatingPolicy("x509.decode('a').IsCA")],
  ["a GlobalContextEntry", "own", "globalContext", kyverno("MutatingPolicy", { mutations: [mutation] })],
  ["image signatures", "own", "kind: Image", kyverno("ImageValidatingPolicy", { attestors: [] })],
  ["Rego", "own", "target:", [template({ rego: "package own" }), constraint(podsOnly)]],
  ["Gatekeeper's mutators", "own", "kind: Assign", assign],
])("a policy that uses %s", (uses, rule, line, policy) => {
  test("is refused when it is given", () => {
    expect(refusalOf(policy)).toEqual({
      message: expect.stringContaining(`cannot be enforced. It uses ${uses}`),
      line: expect.stringContaining(line),
    });
  });

  test("is skipped by name in a cluster, for what it matches", () => {
    expect(inCluster(policy, pod, configMap)).toEqual([[`not-run ${rule}`], []]);
  });
});

test.each([
  [validatingPolicy("objcet.a"), 'Did you mean "object"?', "objcet"],
  [validatingPolicy("image('a').regsitry() == ''"), 'Did you mean "registry"?', "regsitry"],
  [validatingPolicy("true", { validationAction: ["Deny"] }), 'Did you mean "validationActions"?', "validationAction:"],
  [validatingPolicy("true", { validationActions: ["Enforce"] }), "must be Deny, Warn or Audit", "Enforce"],
  [validatingPolicy("true", { version: "v2" }), "must be policies.kyverno.io/v1,", "apiVersion"],
  [{ ...validatingPolicy("true"), apiVersion: "kyverno.io/v1" }, '"policies.kyverno.io/v1"?', "kind"],
  [kyverno("GeneratingPolicy", {}), 'does not run a "GeneratingPolicy"', "kind"],
  [[validatingPolicy("true"), validatingPolicy("false")], "given twice", "name: own"],
  [[validatingPolicy("true", { name: "owm" }), policyException("true")], 'Did you mean "owm"?', "policyRefs"],
  [[validatingPolicy("true"), policyException("1 +")], "", "1 +"],
  [clusterPolicy({ validate: { cel: { expressions: [{ expression: "size()" }] } } }), "size()", "size()"],
  [clusterPolicy({ celPreconditions: [{ name: "a", expression: "nothing" }] }), "no variable", "nothing"],
  [clusterPolicy({ match: anyOf({ kind: ["Pod"] }) }), 'Did you mean "kinds"?', "kind:"],
  [template({ rego: "package own" }), "It uses Rego", "target:"],
  [[validatingPolicy("true"), kustomization({ patches: [] })], "kustomize build", "kind: Kustomization"],
  [[validatingPolicy("true"), kustomization({ resources: ["../base"] })], "kustomize build", "kind: Kustomization"],
  [constraint(), 'No ConstraintTemplate of the kind "K8sOwn"', "kind: K8sOwn"],
  [[template(withCel("variables.parms")), constraint()], '"variables.params"?', "parms"],
  [[template(withCel("true", { matchConditions: [] })), constraint()], '"matchCondition"?', "matchConditions"],
  [[template(withCel("true")), constraint({ enforcementAction: "Deny" })], "must be deny,", "Deny"],
])("mistake %# is shown with its line and its cause", (policy, cause, line) => {
  expect(refusalOf(policy)).toEqual({ message: expect.stringContaining(cause), line: expect.stringContaining(line) });
});

test("a kustomization that only lists the policies is passed over", () => {
  const policy = [validatingPolicy("false"), kustomization({ resources: ["own.yaml", "./more/"] })];
  expect(outcomeOf(resultOf(pod, { policy, modules: "" }))).toEqual(["deny own/validation-1"]);
});

describe("in a cluster", () => {
  test("a policy that cannot be read is skipped, and the others run", () => {
    const policies = [validatingPolicy("1 +", { name: "broken" }), validatingPolicy("false")];
    expect(inCluster(policies, pod, configMap)).toEqual([["deny own/validation-1", "unreadable-policy broken"], []]);
  });

  test("the conditions of a policy that cannot be run still narrow it", () => {
    const under = (expression) =>
      inCluster(validatingPolicy(fetching, { matchConditions: [{ name: "a", expression }] }), deployment);
    expect([under("false"), under("true"), under(fetching)].flat(2)).toEqual(["not-run own", "not-run own"]);
  });

  test("the later copy counts, and what is not bound does nothing", () => {
    expect(inCluster([validatingPolicy("false"), validatingPolicy("true")], pod)).toEqual([[]]);
    const [policy, binding] = validating("own", "pods", "false");
    expect([policy, binding, [policy, binding]].flatMap((each) => inCluster(each, pod))).toEqual([
      [],
      [],
      ["deny own/validation-1"],
    ]);
  });

  test("each engine leaves alone what it does when it is installed", () => {
    const pods = ["kube-system", "gatekeeper-system"].map((namespace) =>
      change(pod, { "metadata.namespace": namespace }),
    );
    expect(inCluster(validatingPolicy("false"), ...pods)).toEqual([[], ["deny own/validation-1"]]);
    expect(inCluster([template(withCel("false")), constraint()], ...pods)).toEqual([["deny own/validation-1"], []]);
  });
});

test("a module keeps its policies with their companions, and a profile sets their actions", () => {
  const relabel = configuration("Object{metadata: Object.metadata{labels: {'a': 'b'}}}");
  const policies = [
    kyverno("MutatingPolicy", { name: "label", mutations: [relabel] }),
    validatingPolicy("object.metadata.labels.a != 'b'"),
    policyException("object.kind == 'Deployment'"),
    template(withCel("false")),
    constraint(podsOnly, "gate"),
  ];
  const { content, digest } = readPublication("moved", "1.0.0", sources("policy.yaml", policies)).module;
  const stored = { modules: [new PolicyModule(JSON.parse(JSON.stringify(content)), digest)] };
  const inline = inlineBundle(
    sources("profile.yaml", profileWith({ modules: [{ use: "moved", rules: { gate: "warn" } }] })),
  );
  expect(judged([pod, deployment], select({}, { stored, inline }))).toEqual([
    ["deny own/validation-1", "warn gate/validation-1"],
    [],
  ]);
});

test("an agent is sent the requests and the facts that the policies need", () => {
  const needsOf = (policy) => {
    const selection = select({ modules: "" }, { inline: inlineBundle(sources("policy.yaml", policy)) });
    const rules = requestNeeds(selection, new Catalog());
    const requests = rules.flatMap(({ apiGroups, resources }) => resources.map((each) => `${apiGroups} ${each}`));
    return { requests, facts: factNeeds(selection) };
  };
  const reading = needsOf(validatingPolicy("resource.Get('v1', 'configmaps', 'shop', object.metadata.name) != null"));
  expect(reading.requests).toEqual(expect.arrayContaining([" pods", "apps deployments", "batch cronjobs"]));
  expect(reading.facts).toContainEqual({ kind: "core/ConfigMap", namespace: "shop" });
  expect(needsOf([template(withCel("true")), constraint(podsOnly)]).requests).toEqual([
    " pods",
    " pods/ephemeralcontainers",
  ]);
  const kinds = ["Ingress", "Deployment/scale", "example.com/v1/Widget"];
  expect(needsOf(clusterPolicy({ match: anyOf({ kinds }) })).requests).toEqual([
    "networking.k8s.io ingresses",
    "apps deployments/scale",
    "example.com widgets",
  ]);
});
