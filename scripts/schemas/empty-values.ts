import { pathOf } from "../../src/cluster/api.ts";
import type { FieldData } from "../../src/kubernetes/schema-data.ts";
import { type FieldPath, valueAt } from "../../src/primitives/field-path.ts";
import { isObject, type Json, type JsonObject, jsonEquals } from "../../src/primitives/json.ts";
import { decodedObjects } from "../cluster/audit.ts";
import type { Cluster, Reply } from "../cluster/cluster.ts";
import type { Served } from "./openapi.ts";

/** A place where a type occurs in an object that can be created. */
interface Route {
  readonly kind: string;
  readonly path: FieldPath;
}

const EMPTY_SCALARS: Readonly<Record<string, Json>> = {
  string: "",
  bytes: "",
  boolean: false,
  int32: 0,
  int64: 0,
  double: 0,
  quantity: "0",
  "int-or-string": 0,
};

function emptyValue(type: string): Json | undefined {
  return type.startsWith("[]") ? [] : type.startsWith("{}") ? {} : EMPTY_SCALARS[type];
}

function shortestRoutes({ kinds, types }: Served): Map<string, Route> {
  const routes = new Map<string, Route>();
  for (const [kind, { resource }] of Object.entries(kinds)) if (resource) routes.set(kind, { kind, path: [] });
  for (const [id, { kind, path }] of routes) {
    for (const [name, { type }] of Object.entries(types[id]?.fields ?? {})) {
      const inner = type.replace(/^(\[\]|\{\})+/, "");
      const steps = (type.match(/\[\]|\{\}/g) ?? []).map((wrapper) => (wrapper === "[]" ? 0 : "key"));
      if (types[inner] && !routes.has(inner)) routes.set(inner, { kind, path: [...path, name, ...steps] });
    }
  }
  return routes;
}

function send(cluster: Cluster, { kinds }: Served, { kind: id, path }: Route, value: JsonObject): Promise<Reply> {
  const [group, version, kind = ""] = id.split("/");
  const apiVersion = group === "core" ? `${version}` : `${group}/${version}`;
  const nested = path.reduceRight<Json>(
    (inner, step) => (typeof step === "number" ? [inner] : { [step]: inner }),
    value,
  );
  const url = pathOf({ apiVersion, resource: kinds[id]?.resource ?? "" }, kinds[id]?.namespaced && "default");
  return cluster.send("POST", `${url}?dryRun=All`, { ...(nested as JsonObject), apiVersion, kind });
}

function classify(
  type: string,
  whenAbsent: Json | undefined,
  whenEmpty: Json | undefined,
  isEmptyByDefault: boolean,
): FieldData["empty"] {
  const empty = emptyValue(type);
  if (whenAbsent === null) return "null";
  // Defaulting fills fields too. Only those that Go cannot leave out declare an empty default, or are structs in Go.
  const cannotBeAbsent =
    isEmptyByDefault || ((type === "quantity" || type === "int-or-string") && whenAbsent === empty);
  if (whenAbsent !== undefined && cannotBeAbsent) return "always";
  return empty === undefined || jsonEquals(whenEmpty, empty) ? "kept" : undefined;
}

/**
 * Fills in each field's `empty`, which OpenAPI does not tell. It sends every type once with no fields and once with
 * all of them empty, and looks at what the server made of each.
 */
export async function probeEmptyValues(cluster: Cluster, served: Served): Promise<void> {
  const routes = shortestRoutes(served);
  const replies: Reply[] = [];
  for (const [id, route] of routes) {
    const fields = Object.entries(served.types[id]?.fields ?? {});
    const allEmpty = Object.fromEntries(fields.map(([name, { type }]) => [name, emptyValue(type) ?? null]));
    replies.push(await send(cluster, served, route, {}), await send(cluster, served, route, allEmpty));
  }
  const decoded = await decodedObjects(cluster, replies);
  const probed = new Map(
    [...routes].map(([id, { path }], i) => [id, [2 * i, 2 * i + 1].map((n) => valueAt(decoded[n], path))]),
  );

  for (const [id, { fields }] of Object.entries(served.types)) {
    const [absent, empty] = probed.get(id) ?? [];
    for (const [name, field] of Object.entries(fields)) {
      const isEmptyByDefault = served.emptyByDefault.has(`${id}.${name}`);
      const observed = isObject(absent) && isObject(empty);
      const behaviour = observed ? classify(field.type, absent[name], empty[name], isEmptyByDefault) : "kept";
      if (behaviour) field.empty = behaviour;
    }
  }
}
