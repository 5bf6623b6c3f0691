import { resource } from "./objects.ts";

export const rulesFor = (resources, group = "", more = {}) => ({
  resourceRules: [
    { apiGroups: [group], apiVersions: ["v1"], operations: ["CREATE", "UPDATE"], resources: [resources] },
  ],
  ...more,
});

const inNamespace = (object, namespace) => ({ ...object, metadata: { ...object.metadata, namespace } });

/** A policy of policies.kyverno.io about Pods. With a namespace, its namespaced form. */
export function kyverno(kind, { name = "own", namespace = undefined, version = "v1", ...spec }) {
  const content = { spec: { matchConstraints: rulesFor("pods"), ...spec } };
  const policy = resource(`policies.kyverno.io/${version}`, namespace ? `Namespaced${kind}` : kind, name, content);
  return inNamespace(policy, namespace);
}

export const validatingPolicy = (expression, spec = {}) =>
  kyverno("ValidatingPolicy", { validations: [{ expression }], ...spec });

export const policyException = (expression, spec = {}, kind = "ValidatingPolicy") =>
  resource("policies.kyverno.io/v1", "PolicyException", "leave", {
    spec: { policyRefs: [{ kind, name: "own" }], matchConditions: [{ name: "some", expression }], ...spec },
  });

export const anyOf = (...blocks) => ({ any: blocks.map((resources) => ({ resources })) });

/** A ClusterPolicy with one rule, which denies every Pod unless it is told otherwise. */
export const clusterPolicy = (rule = {}, spec = {}) =>
  resource("kyverno.io/v1", "ClusterPolicy", "own", {
    spec: {
      validationFailureAction: "Enforce",
      rules: [
        {
          name: "rule",
          match: anyOf({ kinds: ["Pod"] }),
          validate: { cel: { expressions: [{ expression: "false" }] } },
          ...rule,
        },
      ],
      ...spec,
    },
  });

export const template = (target, openAPIV3Schema = undefined) =>
  resource("templates.gatekeeper.sh/v1", "ConstraintTemplate", "k8sown", {
    spec: {
      crd: { spec: { names: { kind: "K8sOwn" }, validation: { openAPIV3Schema } } },
      targets: [{ target: "admission.k8s.gatekeeper.sh", ...target }],
    },
  });

export const withCel = (expression, source = {}) => ({
  code: [{ engine: "K8sNativeValidation", source: { validations: [{ expression }], ...source } }],
});

export const constraint = (spec = {}, name = "own") =>
  resource("constraints.gatekeeper.sh/v1beta1", "K8sOwn", name, { spec });

/** Each finding as `action rule`, and each skip as `reason rule`. */
export const outcomeOf = ({ findings, skipped }) => [
  ...findings.map(({ action, rule, error }) => `${error ? "error " : ""}${action} ${rule}`),
  ...skipped.map(({ reason, rule }) => `${reason} ${rule}`),
];
