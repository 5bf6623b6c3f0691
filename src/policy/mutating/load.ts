import { mutationLibrary } from "../../cel/library/server.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import type { Release } from "../../primitives/release.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { digestOf } from "../digest.ts";
import { Flaw, policyError, within } from "../errors.ts";
import { readAdmissionObject } from "../validating/load.ts";
import { policyVariables } from "../validating/policy.ts";
import { compileMutations, type MutatingPolicy } from "./policy.ts";
import { mutatingShapes } from "./shapes.ts";

/** The first release with a MutatingAdmissionPolicy. An older target cannot say which functions exist. */
const FIRST: Release = 32;

export function loadMutatingPolicies(
  policies: readonly Manifest[],
  bindings: readonly Manifest[],
  release: Release,
): MutatingPolicy[] {
  const documents = policies.map((document) => ({
    document,
    ...readAdmissionObject(document, mutatingShapes().policy),
  }));
  const names = documents.map(({ metadata }) => metadata.name);
  const bindingSpecs = bindings.map((manifest) => {
    const { spec } = readAdmissionObject(manifest, mutatingShapes().binding);
    if (names.includes(spec.policyName)) return spec;
    const message = `No MutatingAdmissionPolicy ${quote(spec.policyName)} was given.${didYouMean(spec.policyName, names)}`;
    throw policyError(manifest, new Flaw(message, ["spec", "policyName"]));
  });
  return documents.map(({ document, metadata: { name }, spec }, index) =>
    within(document, () => {
      if (names.indexOf(name) < index)
        throw new Flaw(`The policy ${quote(name)} is given twice.`, ["metadata", "name"]);
      const own = bindingSpecs.filter(({ policyName }) => policyName === name);
      const library = mutationLibrary(release < FIRST ? Infinity : release);
      return {
        name,
        spec,
        document,
        digest: digestOf({ name, spec, bindings: own }),
        bindings: own.map(({ matchResources, paramRef }) => ({ action: "deny", matchResources, paramRef })),
        ...compileMutations(name, spec, policyVariables(Boolean(spec.paramKind)), library),
      };
    }),
  );
}
