import { isObject, type JsonObject, objectOrEmpty, objectsIn, stringOrEmpty } from "../../primitives/json.ts";
import { OBJECT_META } from "../built-in-types.ts";
import { metadataOf } from "../identity.ts";
import { ANY, type Field, type Schema, Struct } from "../schema.ts";
import { additionalSchema, itemSchema, listKeys, type OpenApi, propertiesOf } from "./open-api.ts";

export interface CustomVersion {
  readonly schema: OpenApi;
  readonly guardsStatus: boolean;
  /** Where the scale subresource reads the replicas. */
  readonly replicasPath: string | undefined;
  /** What the server says to those who use a deprecated version; empty for its standard words. */
  readonly deprecation: string | undefined;
}

/** Marks a CRD that was made from a schema alone, and so says nothing of other versions, of names or of plurals. */
export const PARTIAL_ANNOTATION = "kubeverdict/partial";

/** Marks one of several CRDs for a kind, where nothing says which of them the cluster has. */
export const CANDIDATE_ANNOTATION = "kubeverdict/candidate";

/** Names the catalogue that a CRD was made from, which may be of another version than the cluster's operator. */
export const CATALOG_ANNOTATION = "kubeverdict/catalog";

export const isDefinition = ({ apiVersion, kind }: JsonObject): boolean =>
  kind === "CustomResourceDefinition" && apiVersion === "apiextensions.k8s.io/v1";

const ACCEPTS_ANYTHING: OpenApi = { type: "object", "x-kubernetes-preserve-unknown-fields": true };

function readVersion(version: JsonObject): CustomVersion {
  const { openAPIV3Schema } = objectOrEmpty(version.schema);
  const { status, scale } = objectOrEmpty(version.subresources);
  return {
    schema: isObject(openAPIV3Schema) ? openAPIV3Schema : ACCEPTS_ANYTHING,
    guardsStatus: isObject(status),
    replicasPath: isObject(scale) ? stringOrEmpty(scale.specReplicasPath) : undefined,
    deprecation: version.deprecated === true ? stringOrEmpty(version.deprecationWarning) : undefined,
  };
}

/** A CustomResourceDefinition, read without trusting that it is valid. */
export class Definition {
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  readonly isPartial: boolean;
  readonly isCandidate: boolean;
  readonly catalog: string | undefined;
  /** Whether its versions differ in nothing but `apiVersion`. */
  readonly convertsByRenaming: boolean;
  /** The versions that are served. */
  readonly versions: ReadonlyMap<string, CustomVersion>;

  constructor(crd: JsonObject) {
    const spec = objectOrEmpty(crd.spec);
    const names = objectOrEmpty(spec.names);
    this.group = stringOrEmpty(spec.group);
    this.kind = stringOrEmpty(names.kind);
    this.plural = stringOrEmpty(names.plural);
    this.isPartial = objectOrEmpty(metadataOf(crd).annotations)[PARTIAL_ANNOTATION] === "true";
    this.isCandidate = objectOrEmpty(metadataOf(crd).annotations)[CANDIDATE_ANNOTATION] === "true";
    this.catalog = stringOrEmpty(objectOrEmpty(metadataOf(crd).annotations)[CATALOG_ANNOTATION]) || undefined;
    this.namespaced = spec.scope !== "Cluster";
    this.convertsByRenaming = objectOrEmpty(spec.conversion).strategy !== "Webhook";
    const served = objectsIn(spec.versions).filter((version) => version.served === true);
    this.versions = new Map(served.map((version) => [stringOrEmpty(version.name), readVersion(version)]));
  }
}

function fieldsOf(schema: OpenApi): [string, Field][] {
  return Object.entries(propertiesOf(schema)).map(([name, property]) => [
    name,
    { schema: outline(objectOrEmpty(property)), empty: "kept" },
  ]);
}

/** As much of a schema as a walk needs: its structure, and the keys of its lists. */
function outline(schema: OpenApi): Schema {
  const [item, value] = [itemSchema(schema), additionalSchema(schema)];
  if (item) return { form: "list", item: outline(item), keys: listKeys(schema) };
  if (value) return { form: "map", value: outline(value), atomic: false };
  return schema.properties ? new Struct("", () => fieldsOf(schema)) : ANY;
}

/** The type of a kind that is not built in. With no schema, only its metadata is known. */
export function openStruct(id: string, schema: OpenApi = {}): Struct {
  return new Struct(id, () => [...fieldsOf(schema), ["metadata", { schema: OBJECT_META, empty: "always" }]]);
}
