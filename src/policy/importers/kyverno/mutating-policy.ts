import { mutationLibrary } from "../../../cel/library/server.ts";
import type { Manifest } from "../../../manifest/manifest.ts";
import type { FieldPath } from "../../../primitives/field-path.ts";
import { compileMutations } from "../../mutating/policy.ts";
import type { MutatingSpec } from "../../mutating/shapes.ts";
import { PolicyCompiler } from "../../validating/compile.ts";
import { mutationType } from "../../validating/server-check.ts";
import { type Imported, type Intake, joined } from "../importer.ts";
import { readCustom } from "../shapes.ts";
import { notRun, refuseIfGiven, unlessBlocked } from "../unrunnable.ts";
import { controllersFor, forTemplate } from "./autogen.ts";
import { LEAVE_IT } from "./dialect.ts";
import { isForKubernetes, settingOf } from "./setting.ts";
import { kyvernoShapes } from "./shapes.ts";

const EXISTING = notRun("the mutation of objects that exist already", LEAVE_IT);

const POD_FIELDS = /\b(object|oldObject|Object)\.(?=spec|metadata\.(?:labels|annotations))/g;

/** Puts an `Object{...}` that describes a Pod where its controller keeps the template. */
function nested(expression: string, template: FieldPath): string {
  const opening = /^\s*Object\s*\{/;
  if (!opening.test(expression)) return expression;
  const outer = template.map((step, index) => `${step}: Object.${template.slice(0, index + 1).join(".")}{`).join("");
  return `${expression.replace(opening, `Object{${outer}`)}\n${"}".repeat(template.length)}`;
}

/** Kyverno rewrites conditions and apply configurations. Variables and JSON patches meet the controller as it is. */
function forControllers(spec: MutatingSpec, template: FieldPath): MutatingSpec {
  const mutations = spec.mutations.map((mutation) => {
    if (mutation.patchType === "JSONPatch") return mutation;
    const expression = nested(forTemplate(mutation.applyConfiguration.expression, template, POD_FIELDS), template);
    return { ...mutation, applyConfiguration: { expression } };
  });
  return { ...spec, matchConditions: forTemplate(spec.matchConditions, template, POD_FIELDS), mutations };
}

export function importMutatingPolicy(document: Manifest, intake: Intake): Partial<Imported> {
  if (!isForKubernetes(document, intake)) return {};
  const policy = readCustom(document, kyvernoShapes().mutating);
  const { evaluation, targetMatchConstraints } = policy.spec;
  if (!evaluation.admission.enabled || Object.keys(targetMatchConstraints).length > 0) {
    const field = evaluation.admission.enabled ? "targetMatchConstraints" : "evaluation";
    refuseIfGiven(EXISTING, policy.metadata.name, ["spec", field], intake);
    return {};
  }
  const { name, digest, filter, dialect, conditions, lookups } = settingOf(document, policy, intake);
  const library = new Map([...mutationLibrary(Infinity), ...dialect.library]);

  const compile = (spec: MutatingSpec, isChecked: boolean): Partial<Imported> => {
    const compiler = new PolicyCompiler(spec, { ...dialect, library }, { objectType: mutationType, isChecked });
    const mutations = compileMutations(name, spec, compiler);
    const { obstacle, path = [] } = compiler.blocked ?? {};
    refuseIfGiven(obstacle, name, path, intake);
    const manner = { isWebhook: true, setsAtomic: evaluation.useServerSideApply, lookups: lookups() };
    const programs = { conditions: [...compiler.conditions, ...conditions], mutations };
    const bindings = [{ action: "deny", filter } as const];
    return unlessBlocked({ name, digest, spec, document, bindings, ...programs, ...manner }, obstacle);
  };
  return joined([
    compile(policy.spec, false),
    ...controllersFor(policy.spec).map(({ template, matchConstraints }) =>
      compile({ ...forControllers(policy.spec, template), matchConstraints }, true),
    ),
  ]);
}
