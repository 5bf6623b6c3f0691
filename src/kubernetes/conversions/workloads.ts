import { objectOrEmpty } from "../../primitives/json.ts";
import type { Conversion, Rewrite } from "./rewrite.ts";

/** Stands for no limit. */
const MAX_INT32 = 2 ** 31 - 1;
const TEMPLATE_LABELS = "spec.template.metadata.labels";

/** Before apps/v1beta2, the labels of the template stood in for the selector, and for the object's own. */
export function labelsFromTemplate(object: Rewrite): void {
  if (!object.has("spec.selector")) object.copy(TEMPLATE_LABELS, "spec.selector.matchLabels");
  if (!object.has(TEMPLATE_LABELS) || Object.keys(objectOrEmpty(object.get("metadata.labels"))).length > 0) return;
  object.remove("metadata.labels");
  object.copy(TEMPLATE_LABELS, "metadata.labels");
}

export const extensionsDeployment: Conversion = (object) => {
  labelsFromTemplate(object);
  const spec = object.at("spec");
  spec.remove("rollbackTo");
  spec.fill("progressDeadlineSeconds", MAX_INT32);
  spec.fill("revisionHistoryLimit", MAX_INT32);
  if (spec.get("strategy.type") === "Recreate") return;
  spec.fill("strategy.rollingUpdate.maxSurge", 1);
  spec.fill("strategy.rollingUpdate.maxUnavailable", 1);
};

export const firstBetaDeployment: Conversion = (object) => {
  labelsFromTemplate(object);
  object.remove("spec.rollbackTo");
  object.fill("spec.revisionHistoryLimit", 2);
};

/** A DaemonSet or a StatefulSet, which did not roll out by itself. */
export const updatedOnDelete: Conversion = (object) => {
  labelsFromTemplate(object);
  object.remove("spec.templateGeneration");
  object.fill("spec.updateStrategy.type", "OnDelete");
};

/** An empty selector chose no Pod, and in policy/v1 it chooses all. No selector still chooses none. */
export const disruptionBudget: Conversion = (object) => {
  const selector = object.at("spec.selector");
  if (selector.has(".") && selector.each("matchLabels").length + selector.each("matchExpressions").length === 0)
    selector.remove(".");
};
