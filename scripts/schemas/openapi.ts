import type { FieldData, KindData, TypeData } from "../../src/kubernetes/schema-data.ts";
import type { Json } from "../../src/primitives/json.ts";
import type { Cluster } from "../cluster/cluster.ts";

interface OpenApiSchema {
  $ref?: string;
  allOf?: OpenApiSchema[];
  type?: string;
  format?: string;
  default?: Json;
  items?: OpenApiSchema;
  additionalProperties?: OpenApiSchema;
  properties?: Record<string, OpenApiSchema>;
  "x-kubernetes-list-type"?: string;
  "x-kubernetes-list-map-keys"?: string[];
  "x-kubernetes-patch-merge-key"?: string;
  "x-kubernetes-patch-strategy"?: string;
  "x-kubernetes-map-type"?: string;
  "x-kubernetes-group-version-kind"?: { group: string; version: string; kind: string }[];
}

interface DiscoveredResource {
  name: string;
  kind: string;
  namespaced: boolean;
  group?: string;
  version?: string;
}

/** What one server serves. */
export interface Served {
  readonly kinds: Record<string, KindData>;
  readonly types: Record<string, TypeData>;
  /** `type.field` for each field whose declared default is the empty value. */
  readonly emptyByDefault: Set<string>;
}

/** Go types that are not structs in JSON. */
const SPECIAL_TYPES: Readonly<Record<string, string>> = {
  Quantity: "quantity",
  IntOrString: "int-or-string",
  Time: "time",
  MicroTime: "microtime",
  RawExtension: "any",
  FieldsV1: "any",
  JSON: "any",
  JSONSchemaPropsOrArray: "schema-or-list",
  JSONSchemaPropsOrBool: "schema-or-boolean",
  JSONSchemaPropsOrStringArray: "any",
};

/** `io.k8s.api.rbac.v1.Role` is in the Go package `rbac`. */
const packageOf = (name: string): string => name.split(".").at(-3) ?? "";

class Translator {
  readonly types: Record<string, TypeData> = {};
  readonly emptyByDefault = new Set<string>();
  private readonly schemas: Record<string, OpenApiSchema>;
  private readonly groups = new Map([["meta", "meta"]]);

  constructor(schemas: Record<string, OpenApiSchema>) {
    this.schemas = schemas;
    for (const [name, schema] of Object.entries(schemas)) {
      const group = schema["x-kubernetes-group-version-kind"]?.[0]?.group;
      if (group !== undefined && packageOf(name) !== "meta") this.groups.set(packageOf(name), group || "core");
    }
  }

  idOf(name: string): string {
    return [this.groups.get(packageOf(name)), ...name.split(".").slice(-2)].join("/");
  }

  /** Translates a type and all that it refers to. */
  struct(name: string): string {
    const id = this.idOf(name);
    const schema = this.schemas[name];
    if (this.types[id] || !schema) return id;
    const type: TypeData = { ...(schema["x-kubernetes-map-type"] === "atomic" && { atomic: true }), fields: {} };
    this.types[id] = type;
    for (const [field, property] of Object.entries(schema.properties ?? {})) {
      type.fields[field] = this.field(property);
      if (['""', "0", "false", "{}"].includes(JSON.stringify(property.default)))
        this.emptyByDefault.add(`${id}.${field}`);
    }
    return id;
  }

  private field(property: OpenApiSchema): FieldData {
    const mergeKey = property["x-kubernetes-patch-merge-key"];
    const listType = property["x-kubernetes-list-type"] ?? (property["x-kubernetes-patch-strategy"] && "merged");
    const hasKeys = property.type === "array" && listType !== undefined && listType !== "atomic";
    return {
      type: this.typeOf(property),
      ...(hasKeys && { keys: property["x-kubernetes-list-map-keys"] ?? (mergeKey ? [mergeKey] : []) }),
      ...(property["x-kubernetes-map-type"] === "atomic" && { atomic: true }),
    };
  }

  private typeOf(schema: OpenApiSchema): string {
    const reference = (schema.$ref ?? schema.allOf?.[0]?.$ref)?.split("/").at(-1);
    if (reference) return SPECIAL_TYPES[reference.split(".").at(-1) ?? ""] ?? this.struct(reference);
    if (schema.items) return `[]${this.typeOf(schema.items)}`;
    if (schema.additionalProperties) return `{}${this.typeOf(schema.additionalProperties)}`;
    if (schema.format === "byte") return "bytes";
    const type = schema.type === "integer" || schema.type === "number" ? schema.format : schema.type;
    if (!type || type === "object") throw new Error(`Cannot translate ${JSON.stringify(schema)}`);
    return type;
  }
}

export async function readServed(cluster: Cluster): Promise<Served> {
  const index = await cluster.send<{ paths: object }>("GET", "/openapi/v3");
  const paths = Object.keys(index.body.paths).filter((path) => /^(api|apis\/[^/]+)\/v\w+$/.test(path));
  const schemas: Record<string, OpenApiSchema> = {};
  const kinds: Record<string, KindData> = {};
  for (const path of paths) {
    const document = await cluster.send<{ components: { schemas: object } }>("GET", `/openapi/v3/${path}`);
    Object.assign(schemas, document.body.components.schemas);
    const [version, group] = path
      .replace(/^api\//, "core/")
      .split("/")
      .reverse();
    const { resources } = (await cluster.send<{ resources: DiscoveredResource[] }>("GET", `/${path}`)).body;
    for (const { name, kind, namespaced, ...resource } of resources) {
      const id = `${resource.group || group}/${resource.version ?? version}/${kind}`;
      kinds[id] ??= { ...(namespaced && { namespaced }) };
      if (name.includes("/")) continue;
      const status = resources.some((other) => other.name === `${name}/status`);
      kinds[id] = { resource: name, ...(namespaced && { namespaced }), ...(status && { status }) };
    }
  }
  const translator = new Translator(schemas);
  for (const name of Object.keys(schemas)) if (kinds[translator.idOf(name)]) translator.struct(name);
  const { types, emptyByDefault } = translator;
  // The options of `exec` and `proxy` are kinds without a schema.
  return { types, emptyByDefault, kinds: Object.fromEntries(Object.entries(kinds).filter(([id]) => types[id])) };
}
