import type { FactNeed } from "../engine/fact-needs.ts";
import { metadataOf } from "../kubernetes/identity.ts";
import { LAST_APPLIED } from "../kubernetes/update.ts";
import { redact } from "../policy/redaction.ts";
import { isObject, type Json, type JsonObject, objectOrEmpty, omit } from "../primitives/json.ts";
import { type Projection, project } from "../primitives/projection.ts";
import type { ClusterApi } from "./api.ts";
import { findResource, isRefusal } from "./discovery.ts";

const mapValues = (map: Json | undefined, change: (value: Json) => Json): JsonObject =>
  Object.fromEntries(Object.entries(objectOrEmpty(map)).map(([key, value]) => [key, change(value)]));

/** Descriptions are most of a schema's size, and no part of any verdict. */
export function withoutDescriptions(schema: Json): Json {
  if (!isObject(schema)) return schema;
  const lean = omit(schema, ["description"]);
  for (const key of ["items", "additionalProperties"]) if (lean[key]) lean[key] = withoutDescriptions(lean[key]);
  if (lean.properties) lean.properties = mapValues(lean.properties, withoutDescriptions);
  return lean;
}

function withoutBallast(object: JsonObject): JsonObject {
  const fact = redact(object);
  const metadata = metadataOf(fact);
  const lean = metadata.annotations
    ? { ...fact, metadata: { ...metadata, annotations: omit(objectOrEmpty(metadata.annotations), [LAST_APPLIED]) } }
    : fact;
  const spec = objectOrEmpty(object.spec);
  if (object.kind !== "CustomResourceDefinition" || !Array.isArray(spec.versions)) return lean;
  const versions = spec.versions
    .map(objectOrEmpty)
    .map((version) => ({ ...version, schema: mapValues(version.schema, withoutDescriptions) }));
  return { ...lean, spec: { ...spec, versions } };
}

/** An object as it is kept and sent as a fact: redacted, without what no verdict rests on, and cut down to `fields`. */
export const asFact = (object: JsonObject, fields: Projection = true): JsonObject =>
  project(withoutBallast(object), fields) as JsonObject;

export interface ReadFacts {
  readonly objects: readonly JsonObject[];
  /** The needs that were met, which may be with no object at all. */
  readonly covered: readonly FactNeed[];
  readonly refusals: readonly string[];
}

/** Reads the facts once. A kind that the user may not list is left out, so that its rules are skipped. */
export async function readFacts(
  api: ClusterApi,
  needs: readonly FactNeed[],
  query: Record<string, string> = {},
): Promise<ReadFacts> {
  const [lists, covered, refusals]: [JsonObject[][], FactNeed[], string[]] = [[], [], []];
  for (const need of needs) {
    try {
      const resource = await findResource(api, need.kind);
      if (resource) lists.push((await api.list(resource, need.namespace, { query }, asFact)).objects);
      covered.push(need);
    } catch (error) {
      if (!isRefusal(error) || error.status === 401) throw error;
      refusals.push(`${need.kind} could not be read. ${error.message}`);
    }
  }
  return { objects: lists.flat(), covered, refusals };
}
