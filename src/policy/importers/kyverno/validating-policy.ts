import type { Manifest } from "../../../manifest/manifest.ts";
import { Flaw } from "../../errors.ts";
import { compilePrograms, PolicyCompiler } from "../../validating/compile.ts";
import { actionOf } from "../../validating/load.ts";
import type { Binding, Obstacle, ValidatingPolicy } from "../../validating/policy.ts";
import type { PolicySpec } from "../../validating/shapes.ts";
import type { Imported, Intake } from "../importer.ts";
import { EMPTY_SPEC, readCustom } from "../shapes.ts";
import { refuseIfGiven, unrunnable } from "../unrunnable.ts";
import { controllersFor, forTemplate } from "./autogen.ts";
import { reachOf } from "./installation.ts";
import { isForKubernetes, settingOf } from "./setting.ts";
import { kyvernoShapes } from "./shapes.ts";

export function importValidatingPolicy(document: Manifest, intake: Intake): Partial<Imported> {
  if (!isForKubernetes(document, intake)) return {};
  const policy = readCustom(document, kyvernoShapes().validating);
  const { failurePolicy, matchConstraints, matchConditions, variables, evaluation, validationActions } = policy.spec;
  if (policy.spec.validations.length === 0) throw new Flaw("The policy has no validations.", ["spec"]);
  if (!evaluation.admission.enabled && !evaluation.background.enabled) return {};
  const { name, digest, filter, dialect, conditions, exempted, lookups } = settingOf(document, policy, intake);
  // Without admission, Kyverno only reports.
  const action = !evaluation.admission.enabled
    ? "audit"
    : validationActions.length > 0
      ? actionOf(validationActions)
      : "deny";
  const validations = policy.spec.validations.map((validation, index) => ({
    ...validation,
    message: validation.message || `CEL expression validation failed at index ${index}: ${validation.expression}`,
  }));
  // Its audit annotations only add properties to Kyverno's reports.
  const written = { ...EMPTY_SPEC, failurePolicy, matchConstraints, matchConditions, variables, validations };

  const liable = conditions.length > 0 ? { conditions } : {};
  const bindings = [liable, ...exempted].map((own): Binding => ({ action, filter, ...own }));

  const compile = (spec: PolicySpec, isDerived: boolean): ValidatingPolicy => {
    const compiler = new PolicyCompiler(spec, dialect, { isChecked: isDerived });
    const programs = compilePrograms(name, spec, compiler);
    if (compiler.blocked) refuseIfGiven(compiler.blocked.obstacle, name, compiler.blocked.path, intake);
    return { name, digest, spec, dialect, document, isDerived, bindings, ...programs };
  };
  const own = compile(written, false);
  const generated = controllersFor(policy.spec).map(({ template, matchConstraints }) =>
    compile({ ...forTemplate(written, template), matchConstraints }, true),
  );
  return { validating: [{ ...own, lookups: lookups() }, ...generated] };
}

/** For a kind of policy of which only `matchConstraints` can be followed. */
export function skipping(obstacle: Obstacle): (document: Manifest, intake: Intake) => Partial<Imported> {
  return (document, intake) => {
    if (!isForKubernetes(document, intake)) return {};
    const { metadata, spec } = readCustom(document, kyvernoShapes().any);
    refuseIfGiven(obstacle, metadata.name, ["kind"], intake);
    const filter = reachOf(document, intake);
    const matches = spec.evaluation.admission.enabled ? [spec, ...controllersFor(spec)] : [];
    return {
      validating: matches.map(({ matchConstraints }) =>
        unrunnable(document, obstacle, {
          spec: { ...EMPTY_SPEC, matchConstraints },
          bindings: [{ action: "deny", filter }],
        }),
      ),
    };
  };
}
