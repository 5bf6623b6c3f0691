import { groupVersionKind, nameOf } from "../../../kubernetes/identity.ts";
import type { Manifest } from "../../../manifest/manifest.ts";
import { valueAt } from "../../../primitives/field-path.ts";
import type { JsonObject } from "../../../primitives/json.ts";
import { allOf, anyOf, type Filter, matchesAny } from "../../validating/filter.ts";
import type { Obstacle } from "../../validating/policy.ts";
import type { Importer, PolicyImporter } from "../importer.ts";
import { readCustom } from "../shapes.ts";
import { notRun, refuseIfGiven, unrunnable } from "../unrunnable.ts";
import { importConstraint } from "./constraint.ts";
import { filterOf } from "./match.ts";
import { gatekeeperShapes } from "./shapes.ts";
import { REGO, readTemplate, TARGET_PATH } from "./template.ts";

const CONSTRAINTS = "constraints.gatekeeper.sh";
const MUTATIONS = "mutations.gatekeeper.sh";
const ALL_VERSIONS = ["v1", "v1beta1", "v1alpha1"];

const MUTATOR = notRun("Gatekeeper's mutators", "Write a MutatingAdmissionPolicy, or leave it to Gatekeeper.", true);
const EXPANSION = notRun("Gatekeeper's expansion of workloads", "Leave it to Gatekeeper.");

const groupOf = (object: JsonObject): string => groupVersionKind(object).group;

/** For the kinds that say what they are about in `applyTo` and `match`. */
function skipping(obstacle: Obstacle): PolicyImporter["load"] {
  return (document, intake) => {
    const { metadata, spec } = readCustom(document, gatekeeperShapes().applied);
    refuseIfGiven(obstacle, metadata.name, ["kind"], intake);
    const applies = spec.applyTo?.map(
      ({ groups, versions, kinds }): Filter =>
        ({ kind }) =>
          matchesAny(groups, kind.group) && matchesAny(versions, kind.version) && matchesAny(kinds, kind.kind),
    );
    const process = obstacle.mutates ? "mutation-webhook" : "webhook";
    const filter = allOf(applies && anyOf(...applies), filterOf(spec.match, ["CREATE", "UPDATE"], intake, process));
    return { validating: [unrunnable(document, obstacle, { bindings: [{ action: "deny", filter }] })] };
  };
}

function verifyTemplate(document: Manifest): void {
  if (!readTemplate(document).cel) refuseIfGiven(REGO, nameOf(document.object), TARGET_PATH, { isDeployed: false });
}

export const GATEKEEPER_IMPORTERS: readonly Importer[] = [
  { group: CONSTRAINTS, versions: ["v1beta1", "v1", "v1alpha1"], load: importConstraint },
  {
    group: "templates.gatekeeper.sh",
    kind: "ConstraintTemplate",
    versions: ALL_VERSIONS,
    serves: (template, policy) =>
      groupOf(policy) === CONSTRAINTS && valueAt(template, ["spec", "crd", "spec", "names", "kind"]) === policy.kind,
    verify: verifyTemplate,
  },
  {
    group: "config.gatekeeper.sh",
    kind: "Config",
    versions: ["v1alpha1"],
    serves: (_, policy) => groupOf(policy).endsWith(".gatekeeper.sh"),
  },
  ...["Assign", "AssignMetadata", "AssignImage", "ModifySet"].map((kind) => ({
    group: MUTATIONS,
    kind,
    versions: ALL_VERSIONS,
    mutates: true,
    load: skipping(MUTATOR),
  })),
  {
    group: "expansion.gatekeeper.sh",
    kind: "ExpansionTemplate",
    versions: ["v1beta1", "v1alpha1"],
    load: skipping(EXPANSION),
  },
];
