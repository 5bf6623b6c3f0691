import { type FieldPath, valueAt } from "../primitives/field-path.ts";
import { isObject, type Json, type JsonObject, objectOrEmpty } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { knownType } from "./built-in-types.ts";
import type { Kind } from "./kinds.ts";
import { type Schema, Struct } from "./schema.ts";
import { POD_TEMPLATES } from "./workloads.ts";

/** An annotation that holds JSON, which the server validates as it does a field. */
export interface LegacyAnnotation {
  readonly path: FieldPath;
  readonly struct: Struct;
  /** Makes a value of that type from the JSON, whose keys are in lowercase. */
  readonly convert: (json: Json) => Json;
  /** The server passes over what it cannot decode, where it would otherwise refuse it. */
  readonly isLenient?: boolean;
}

/** Has some fields of a type, but neither its rules nor its defaults. */
const partOf = (id: string, ...names: string[]): Struct =>
  new Struct("annotation", () => [...knownType(id).fields()].filter(([name]) => names.includes(name)));

const annotationAt = (owner: FieldPath, key: string): FieldPath => [...owner, "metadata", "annotations", key];

const tolerations = (pod: FieldPath): LegacyAnnotation => ({
  path: annotationAt(pod, "scheduler.alpha.kubernetes.io/tolerations"),
  struct: partOf("core/v1/PodSpec", "tolerations"),
  convert: (json) => ({ tolerations: json }),
});

const TAINTS: LegacyAnnotation = {
  path: annotationAt([], "scheduler.alpha.kubernetes.io/taints"),
  struct: knownType("core/v1/Node"),
  convert: (json) => ({ metadata: { name: "any" }, spec: { taints: json } }),
};

const resourceSource = ({ targetaverageutilization = null, targetaveragevalue = null, ...rest }: JsonObject): Json => ({
  ...rest,
  target: { type: "Utilization", averageutilization: targetaverageutilization, averagevalue: targetaveragevalue },
});

/** The sources of a metric of autoscaling/v1, as v2 has them. Any valid type of target is validated alike. */
const METRIC_SOURCES = new Map<string, (source: JsonObject) => Json>([
  ["resource", resourceSource],
  ["containerresource", resourceSource],
  [
    "pods",
    ({ metricname = null, selector = null, targetaveragevalue }) => ({
      metric: { name: metricname, selector },
      target: { type: "AverageValue", averagevalue: targetaveragevalue ?? "0" },
    }),
  ],
  [
    "object",
    ({ metricname = null, selector = null, target = null, targetvalue, averagevalue = null }) => ({
      describedobject: target,
      metric: { name: metricname, selector },
      target: { type: "Value", value: targetvalue ?? "0", averagevalue },
    }),
  ],
  [
    "external",
    ({ metricname = null, metricselector = null, targetvalue = null, targetaveragevalue = null }) => ({
      metric: { name: metricname, selector: metricselector },
      target: { type: "Value", value: targetvalue, averagevalue: targetaveragevalue },
    }),
  ],
]);

function mapEntries(json: Json, change: (key: string, value: Json) => [string, Json][]): Json {
  return isObject(json) ? Object.fromEntries(Object.entries(json).flatMap(([key, value]) => change(key, value))) : json;
}

const upgradedMetric = (metric: Json): Json =>
  mapEntries(metric, (key, value) => [[key, (isObject(value) && METRIC_SOURCES.get(key)?.(value)) || value]]);

const AUTOSCALER: readonly LegacyAnnotation[] = [
  {
    path: annotationAt([], "autoscaling.alpha.kubernetes.io/metrics"),
    struct: partOf("autoscaling/v2/HorizontalPodAutoscalerSpec", "metrics"),
    convert: (json) => ({ metrics: Array.isArray(json) ? json.map(upgradedMetric) : json }),
    isLenient: true,
  },
  {
    path: annotationAt([], "autoscaling.alpha.kubernetes.io/behavior"),
    struct: partOf("autoscaling/v2/HorizontalPodAutoscalerBehavior", "scaleUp", "scaleDown"),
    convert: (json) => json,
    isLenient: true,
  },
];

function annotationsOf({ groupKind, version }: Kind): readonly LegacyAnnotation[] {
  if (groupKind === "core/Node") return [TAINTS];
  if (groupKind === "autoscaling/HorizontalPodAutoscaler" && version === "v1") return AUTOSCALER;
  const pod = groupKind === "core/PodTemplate" ? ["template"] : POD_TEMPLATES.get(groupKind);
  return pod ? [tolerations(pod)] : [];
}

const byKind = new WeakMap<Kind, readonly LegacyAnnotation[]>();

/** Those that the object has. */
export function legacyAnnotationsIn(object: JsonObject, kind: Kind): LegacyAnnotation[] {
  return getOrCreate(byKind, kind, () => annotationsOf(kind)).filter(({ path }) => valueAt(object, path));
}

/** Gives the keys the case of the schema's fields, and drops the others. */
function respelt(json: Json, schema: Schema): Json {
  if (schema.form === "list" && Array.isArray(json)) return json.map((item) => respelt(item, schema.item));
  if (schema.form !== "struct") return json;
  const fields = [...schema.fields()];
  return mapEntries(json, (key, value) =>
    fields.flatMap(([name, field]) => (name.toLowerCase() === key ? [[name, respelt(value, field.schema)]] : [])),
  );
}

/** Reads an annotation as Go does: keys in any case, and unknown ones passed over. Gives nothing if it is not JSON. */
export function readAnnotation(
  object: JsonObject,
  { path, struct, convert }: LegacyAnnotation,
): JsonObject | undefined {
  const lowercased = (_: string, json: Json): Json => mapEntries(json, (key, value) => [[key.toLowerCase(), value]]);
  try {
    return objectOrEmpty(respelt(convert(JSON.parse(String(valueAt(object, path)), lowercased)), struct));
  } catch {
    return undefined;
  }
}
