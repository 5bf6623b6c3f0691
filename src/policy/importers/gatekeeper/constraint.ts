import type { Manifest } from "../../../manifest/manifest.ts";
import { ACTIONS, type Action, isDenial } from "../../../primitives/diagnostic.ts";
import { type JsonObject, objectOrEmpty } from "../../../primitives/json.ts";
import { quote } from "../../../primitives/wording.ts";
import { digestOf } from "../../digest.ts";
import { Flaw, within } from "../../errors.ts";
import { conform } from "../../module/params.ts";
import { compilePrograms, PolicyCompiler } from "../../validating/compile.ts";
import type { Imported, Intake } from "../importer.ts";
import { readCustom } from "../shapes.ts";
import { NOT_RUN, refuseIfGiven, unrunnable } from "../unrunnable.ts";
import { filterOf, kindRulesOf } from "./match.ts";
import { type Gatekeeper, gatekeeperShapes } from "./shapes.ts";
import { gatekeeperDialect, REGO, readTemplate, TARGET_PATH, type Template } from "./template.ts";

type Spec = Gatekeeper["constraint"]["spec"];

const ACTION_OF = { deny: "deny", warn: "warn", dryrun: "audit" } as const;
const AT_ADMISSION = ["*", "validation.gatekeeper.sh", "vap.k8s.io"];

/** The most that it does to a request. What is only for Gatekeeper's audit or for gator is recorded. */
function actionOf({ enforcementAction, scopedEnforcementActions }: Spec): Action {
  if (enforcementAction !== "scoped") return ACTION_OF[enforcementAction];
  if (scopedEnforcementActions.length === 0)
    throw new Flaw("A scoped constraint needs scopedEnforcementActions.", ["spec", "enforcementAction"]);
  const actions = scopedEnforcementActions
    .filter(({ enforcementPoints }) => enforcementPoints.some(({ name }) => AT_ADMISSION.includes(name)))
    .map(({ action }) => ACTION_OF[action]);
  return ACTIONS.find((action) => actions.includes(action)) ?? "audit";
}

/** The constraint as a cluster would store it, with the defaults of its template's schema. */
function withDefaults({ object }: Manifest, { parameters }: Spec, { schema }: Template): JsonObject {
  if (!schema) return object;
  const given: JsonObject = parameters === undefined ? {} : { parameters };
  const { value, problems } = conform(given, { type: "object", properties: { parameters: schema } });
  const problem = problems.find(isDenial);
  if (problem) throw new Flaw(problem.message, ["spec", ...problem.path]);
  return { ...object, spec: { ...objectOrEmpty(object.spec), ...objectOrEmpty(value) } };
}

export function importConstraint(document: Manifest, intake: Intake): Partial<Imported> {
  const { metadata, spec } = readCustom(document, gatekeeperShapes().constraint);
  const { name } = metadata;
  const source = intake.companions.findLast(({ object }) => object.kind === "ConstraintTemplate");
  const template = source && within(source, () => readTemplate(source));
  const operations = template?.operations ?? ["CREATE", "UPDATE"];
  const binding = { action: actionOf(spec), filter: filterOf(spec.match, operations, intake, "webhook") };
  if (!source || !template) {
    const message = `No ConstraintTemplate of the kind ${quote(document.object.kind)} was given.`;
    if (!intake.isDeployed) throw new Flaw(message, ["kind"]);
    return { validating: [unrunnable(document, { reason: NOT_RUN, message }, { bindings: [binding] })] };
  }
  const { cel } = template;
  if (!cel) {
    within(source, () => refuseIfGiven(REGO, name, TARGET_PATH, intake));
    return { validating: [unrunnable(document, REGO, { bindings: [binding] })] };
  }
  const dialect = gatekeeperDialect();
  const programs = within(source, () => compilePrograms(name, cel.spec, new PolicyCompiler(cel.spec, dialect, cel)));
  const params = withDefaults(document, spec, template);
  const digest = digestOf([document, ...intake.companions].map(({ object }) => object));
  const [kinds, bindings] = [kindRulesOf(spec.match, operations), [{ ...binding, params }]];
  return {
    validating: [{ name, digest, spec: cel.spec, dialect, document, isDerived: true, kinds, bindings, ...programs }],
  };
}
