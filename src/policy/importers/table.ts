import { groupVersionKind, nameOf } from "../../kubernetes/identity.ts";
import { type JsonObject, objectOrEmpty, stringOrEmpty } from "../../primitives/json.ts";
import { importMutatingAdmissionPolicy } from "../mutating/load.ts";
import { importValidatingAdmissionPolicy } from "../validating/load.ts";
import { GATEKEEPER_IMPORTERS } from "./gatekeeper/importers.ts";
import type { Importer, PolicyImporter } from "./importer.ts";
import { KYVERNO_IMPORTERS } from "./kyverno/importers.ts";
import { isKyvernoConfiguration } from "./kyverno/installation.ts";

const KUBERNETES = "admissionregistration.k8s.io";

function withBinding(kind: string, policies: Pick<PolicyImporter, "load" | "mutates">): Importer[] {
  const served = { group: KUBERNETES, versions: ["v1", "v1beta1", "v1alpha1"] };
  const policyNameIn = (binding: JsonObject): string => stringOrEmpty(objectOrEmpty(binding.spec).policyName);
  return [
    { ...served, ...policies, kind },
    {
      ...served,
      kind: `${kind}Binding`,
      serves: (binding, policy) => policy.kind === kind && policyNameIn(binding) === nameOf(policy),
      wanted: (binding) => ({ kind, name: policyNameIn(binding), path: ["spec", "policyName"] }),
    },
  ];
}

/** Every kind that holds an admission policy, or a part of one. */
export const IMPORTERS: readonly Importer[] = [
  ...withBinding("ValidatingAdmissionPolicy", { load: importValidatingAdmissionPolicy }),
  ...withBinding("MutatingAdmissionPolicy", { load: importMutatingAdmissionPolicy, mutates: true }),
  ...KYVERNO_IMPORTERS,
  ...GATEKEEPER_IMPORTERS,
];

/** Kubernetes' own kinds go by their names alone, as they do in the modules that are stored. */
export const isKubernetes = ({ group }: Importer): boolean => group === KUBERNETES;

export function importerOf(object: JsonObject): Importer | undefined {
  const { group, kind } = groupVersionKind(object);
  return IMPORTERS.find((each) => (each.kind ?? kind) === kind && (each.group === group || isKubernetes(each)));
}

/** Whether it is a policy itself, and no mere companion. */
export const isAdmissionPolicy = (object: JsonObject): boolean => "load" in (importerOf(object) ?? {});

/** Whether a ConfigMap tells a policy engine what to leave alone. */
export const isEngineSettings: (object: JsonObject) => boolean = isKyvernoConfiguration;

export function serves(companion: JsonObject, policy: JsonObject): boolean {
  const importer = importerOf(companion);
  return importer !== undefined && "serves" in importer && importer.serves(companion, policy);
}
