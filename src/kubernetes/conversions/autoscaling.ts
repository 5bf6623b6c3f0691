import type { Conversion, Rewrite } from "./rewrite.ts";

/** The first of the old fields that is set gives the type of the target. */
function target(source: Rewrite, ...fields: readonly (readonly [old: string, name: string, type: string])[]): void {
  const [, , type] = fields.find(([old]) => source.has(old)) ?? [];
  for (const [old, name] of fields) source.move(old, `target.${name}`);
  if (type) source.set("target.type", type);
}

function identify(source: Rewrite, selector: string): void {
  source.move("metricName", "metric.name");
  source.move(selector, "metric.selector");
}

const AVERAGE = ["targetAverageValue", "averageValue", "AverageValue"] as const;
const VALUE = ["targetValue", "value", "Value"] as const;

export const firstBetaAutoscaler: Conversion = (object) => {
  if (object.has('metadata.annotations["autoscaling.alpha.kubernetes.io/behavior"]')) object.giveUp();
  object.remove("status");
  for (const metric of object.each("spec.metrics")) {
    for (const name of ["resource", "containerResource"])
      target(metric.at(name), ["targetAverageUtilization", "averageUtilization", "Utilization"], AVERAGE);
    identify(metric.at("pods"), "selector");
    target(metric.at("pods"), AVERAGE);
    metric.move("object.target", "object.describedObject");
    identify(metric.at("object"), "selector");
    target(metric.at("object"), ["averageValue", "averageValue", "AverageValue"], VALUE);
    identify(metric.at("external"), "metricSelector");
    target(metric.at("external"), VALUE, AVERAGE);
  }
};
