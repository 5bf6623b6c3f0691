import type { Importer, PolicyImporter } from "../importer.ts";
import { notRun } from "../unrunnable.ts";
import { importClusterPolicy } from "./cluster-policy.ts";
import { LEAVE_IT } from "./dialect.ts";
import { EXCEPTION_REFERENCES } from "./exceptions.ts";
import { importMutatingPolicy } from "./mutating-policy.ts";
import { RULE_EXCEPTION_REFERENCES } from "./rule-exceptions.ts";
import { importValidatingPolicy, skipping } from "./validating-policy.ts";

const POLICIES = { group: "policies.kyverno.io", versions: ["v1", "v1beta1", "v1alpha1"] };
const RULES = { group: "kyverno.io", versions: ["v1", "v2beta1"], mutates: true, load: importClusterPolicy };

const inBothScopes = (kind: string, rest: Pick<PolicyImporter, "load" | "mutates">): Importer[] => [
  { ...POLICIES, ...rest, kind },
  { ...POLICIES, ...rest, kind: `Namespaced${kind}`, isNamespaced: true },
];

export const KYVERNO_IMPORTERS: readonly Importer[] = [
  ...inBothScopes("ValidatingPolicy", { load: importValidatingPolicy }),
  ...inBothScopes("MutatingPolicy", { load: importMutatingPolicy, mutates: true }),
  ...inBothScopes("ImageValidatingPolicy", { load: skipping(notRun("image signatures", LEAVE_IT)) }),
  { ...POLICIES, kind: "PolicyException", isNamespaced: true, ...EXCEPTION_REFERENCES },
  { ...RULES, kind: "ClusterPolicy" },
  { ...RULES, kind: "Policy", isNamespaced: true },
  {
    group: RULES.group,
    kind: "PolicyException",
    versions: ["v2", "v2beta1"],
    isNamespaced: true,
    ...RULE_EXCEPTION_REFERENCES,
  },
];
