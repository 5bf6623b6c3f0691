import type * as z from "zod";
import { knownType, RELEASES } from "../../kubernetes/built-in-types.ts";
import { decode } from "../../kubernetes/decode.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { isDenial } from "../../primitives/diagnostic.ts";
import { LIMITS } from "../../primitives/limits.ts";
import { digestOf } from "../digest.ts";
import { Flaw, parseWith, policyError, within } from "../errors.ts";
import type { Imported, Intake } from "../importers/importer.ts";
import { compilePrograms, FIRST_STABLE, PolicyCompiler, serverDialect } from "./compile.ts";
import type { Binding } from "./policy.ts";
import { admissionExpressionProblems } from "./server-check.ts";
import { type BindingSpec, validatingShapes } from "./shapes.ts";

/** The alpha and beta versions have the same fields as v1. */
export function readAdmissionObject<T>(manifest: Manifest, shape: z.ZodType<T>): T {
  return within(manifest, () => {
    const struct = knownType(`admissionregistration.k8s.io/v1/${manifest.object.kind}`);
    const { object, problems } = decode(manifest.object, struct, { release: RELEASES.newest });
    if (problems[0]) throw new Flaw(problems[0].message, problems[0].path);
    return parseWith(shape, object);
  });
}

export const actionOf = (actions: BindingSpec["validationActions"]): Binding["action"] =>
  actions.includes("Deny") ? "deny" : actions.includes("Warn") ? "warn" : "audit";

function toBinding(
  { validationActions, matchResources, paramRef }: BindingSpec,
  document: Manifest | undefined,
): Binding {
  return { action: actionOf(validationActions), matchResources, paramRef, document };
}

export function importValidatingAdmissionPolicy(
  document: Manifest,
  { companions, release, isDeployed }: Intake,
): Partial<Imported> {
  if (isDeployed && companions.length === 0) return {};
  const { metadata, spec } = readAdmissionObject(document, validatingShapes().policy);
  const { name } = metadata;
  const bindings = companions.map((binding) => readAdmissionObject(binding, validatingShapes().binding).spec);
  if (spec.validations.length + spec.auditAnnotations.length === 0)
    throw new Flaw("The policy has no validations.", ["spec"]);
  const target = release < FIRST_STABLE ? RELEASES.newest : release;
  const [problem] = admissionExpressionProblems(document.object, target, { remaining: LIMITS.costPerObject });
  const dialect = serverDialect(target, Boolean(spec.paramKind));
  const programs = compilePrograms(name, spec, new PolicyCompiler(spec, dialect, { isChecked: !problem }));
  const flaw =
    problem && isDenial(problem)
      ? new Flaw(`A server would refuse this policy. ${problem.message}`, problem.path, problem.offset)
      : undefined;
  if (flaw && isDeployed) throw flaw;
  const refusal = flaw && policyError(document, flaw).message;
  const digest = digestOf({ name, spec, bindings });
  const bound = bindings.map((binding, index) => toBinding(binding, companions[index]));
  return {
    validating: [{ name, spec, dialect, document, refusal, bindings: bound, digest, ...programs }],
  };
}
