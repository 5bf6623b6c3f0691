import type * as z from "zod";
import { knownType, RELEASES } from "../../kubernetes/built-in-types.ts";
import { decode } from "../../kubernetes/decode.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { isDenial } from "../../primitives/diagnostic.ts";
import { LIMITS } from "../../primitives/limits.ts";
import type { Release } from "../../primitives/release.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { digestOf } from "../digest.ts";
import { Flaw, parseWith, policyError, within } from "../errors.ts";
import { type Binding, compilePrograms, type ValidatingPolicy } from "./policy.ts";
import { admissionExpressionProblems } from "./server-check.ts";
import { type BindingSpec, validatingShapes } from "./shapes.ts";

/** The first release with a stable ValidatingAdmissionPolicy. An older target cannot say which functions exist. */
const FIRST_STABLE: Release = 30;

/** The alpha and beta versions have the same fields as v1. */
export function readAdmissionObject<T>(manifest: Manifest, shape: z.ZodType<T>): T {
  return within(manifest, () => {
    const struct = knownType(`admissionregistration.k8s.io/v1/${manifest.object.kind}`);
    const { object, problems } = decode(manifest.object, struct, { release: RELEASES.newest });
    if (problems[0]) throw new Flaw(problems[0].message, problems[0].path);
    return parseWith(shape, object);
  });
}

function toBinding({ validationActions, matchResources, paramRef }: BindingSpec): Binding {
  const action = validationActions.includes("Deny") ? "deny" : validationActions.includes("Warn") ? "warn" : "audit";
  return { action, matchResources, paramRef };
}

export function loadValidatingPolicies(
  policies: readonly Manifest[],
  bindings: readonly Manifest[],
  release: Release,
): ValidatingPolicy[] {
  const documents = policies.map((manifest) => ({
    manifest,
    ...readAdmissionObject(manifest, validatingShapes().policy),
  }));
  const names = documents.map(({ metadata }) => metadata.name);
  const bindingSpecs = bindings.map((manifest) => {
    const { spec } = readAdmissionObject(manifest, validatingShapes().binding);
    if (names.includes(spec.policyName)) return spec;
    const message = `No ValidatingAdmissionPolicy ${quote(spec.policyName)} was given.${didYouMean(spec.policyName, names)}`;
    throw policyError(manifest, new Flaw(message, ["spec", "policyName"]));
  });
  return documents.map(({ manifest, metadata: { name }, spec }, index) =>
    within(manifest, () => {
      if (names.indexOf(name) < index)
        throw new Flaw(`The policy ${quote(name)} is given twice.`, ["metadata", "name"]);
      if (spec.validations.length + spec.auditAnnotations.length === 0)
        throw new Flaw("The policy has no validations.", ["spec"]);
      const own = bindingSpecs.filter(({ policyName }) => policyName === name);
      const target = release < FIRST_STABLE ? RELEASES.newest : release;
      const [problem] = admissionExpressionProblems(manifest.object, target, { remaining: LIMITS.costPerObject });
      const programs = compilePrograms(name, spec, target, !problem);
      const refusal =
        problem && isDenial(problem)
          ? policyError(
              manifest,
              new Flaw(`A server would refuse this policy. ${problem.message}`, problem.path, problem.offset),
            ).message
          : undefined;
      const digest = digestOf({ name, spec, bindings: own });
      return { name, spec, document: manifest, refusal, bindings: own.map(toBinding), digest, ...programs };
    }),
  );
}
