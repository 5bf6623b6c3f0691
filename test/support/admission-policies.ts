const GROUP = "admissionregistration.k8s.io";

/** They turn MutatingAdmissionPolicies on in a server of 1.34. */
export const MUTATING_FLAGS = [
  "--feature-gates=MutatingAdmissionPolicy=true",
  `--runtime-config=${GROUP}/v1beta1=true`,
];

const matching = (resources, operations) => ({
  resourceRules: [{ apiGroups: ["*"], apiVersions: ["*"], operations, resources: [resources].flat() }],
});

export const configuration = (expression) => ({ patchType: "ApplyConfiguration", applyConfiguration: { expression } });

/** Each operation is the fields of a JSONPatch, in CEL. */
export const patch = (...operations) => ({
  patchType: "JSONPatch",
  jsonPatch: { expression: `[${operations.map((fields) => `JSONPatch{${fields}}`).join(", ")}]` },
});

function bound(kind, version, name, spec, binding) {
  const head = { apiVersion: `${GROUP}/${version}`, metadata: { name } };
  return [
    { ...head, kind, spec },
    { ...head, kind: `${kind}Binding`, spec: { policyName: name, ...binding } },
  ];
}

/** A MutatingAdmissionPolicy and its binding. */
export function mutating(name, resources, mutations, { binding, ...spec } = {}) {
  const own = {
    matchConstraints: matching(resources, ["CREATE"]),
    reinvocationPolicy: "Never",
    mutations: [mutations].flat(),
  };
  return bound("MutatingAdmissionPolicy", "v1beta1", name, { ...own, ...spec }, binding);
}

/** A ValidatingAdmissionPolicy and its binding. */
export function validating(name, resources, validation, { binding, ...spec } = {}) {
  const validations = [typeof validation === "string" ? { expression: validation } : validation];
  const own = { matchConstraints: matching(resources, ["CREATE", "UPDATE"]), validations };
  return bound(
    "ValidatingAdmissionPolicy",
    "v1",
    name,
    { ...own, ...spec },
    { validationActions: ["Deny"], ...binding },
  );
}
