import type { OpenApi } from "../kubernetes/custom/open-api.ts";
import { valueAt } from "../primitives/field-path.ts";
import {
  isObject,
  type Json,
  type JsonObject,
  listOrEmpty,
  objectOrEmpty,
  objectsIn,
  stringOrEmpty,
  textOf,
} from "../primitives/json.ts";
import { patternProblem } from "../primitives/regex.ts";

const ANYTHING: OpenApi = { "x-kubernetes-preserve-unknown-fields": true, nullable: true };
const DEEPEST = 64;
const KEPT =
  /^(required|enum|default|format|nullable|multipleOf|(min|max)(imum|Length|Items|Properties)|x-kubernetes-(list-|validations|embedded|preserve|int-or))/;

interface Dialect {
  readonly document: JsonObject;
  /**
   * An API server's own OpenAPI describes Go types: it refuses unknown fields without saying so, and neither its
   * required fields nor its defaults are what the server enforces.
   */
  readonly isServers: boolean;
}

function typesOf(schema: JsonObject): Json[] {
  const alternatives = objectsIn(schema.oneOf ?? schema.anyOf).flatMap(({ type }) => type ?? []);
  return schema.type === undefined ? alternatives : [schema.type].flat();
}

function convert(given: Json | undefined, dialect: Dialect, refs: readonly string[], depth: number): OpenApi {
  const { document, isServers } = dialect;
  if (!isObject(given) || depth > DEEPEST) return ANYTHING;
  const [only, another] = listOrEmpty(given.allOf);
  const ref = stringOrEmpty(given.$ref ?? (another ? undefined : objectOrEmpty(only).$ref));
  if (ref !== "") {
    const target = ref.startsWith("#/") && !refs.includes(ref) ? valueAt(document, ref.split("/").slice(1)) : undefined;
    return convert(target, dialect, [...refs, ref], depth + 1);
  }
  const below = (schema: Json | undefined): OpenApi => convert(schema, dialect, refs, depth + 1);
  const types = typesOf(given).filter((type) => type !== "null");
  const isIntOrString =
    given["x-kubernetes-int-or-string"] === true ||
    given.format === "int-or-string" ||
    [...types].map(textOf).sort().join() === "integer,string";
  const type = isIntOrString || types.length > 1 ? undefined : (types[0] ?? (given.properties ? "object" : undefined));
  if (type === undefined && !isIntOrString) return ANYTHING;

  const schema: OpenApi = Object.fromEntries(Object.entries(given).filter(([key]) => !isServers && KEPT.test(key)));
  if (type === undefined) schema["x-kubernetes-int-or-string"] = true;
  else schema.type = type;
  if (isServers || typesOf(given).includes("null")) schema.nullable = true;
  if (given.const !== undefined) schema.enum = [given.const];
  if (typeof given.pattern === "string" && !isServers && !patternProblem(given.pattern)) schema.pattern = given.pattern;
  for (const [exclusive, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (given[exclusive] !== undefined)
      Object.assign(
        schema,
        typeof given[exclusive] === "number"
          ? { [bound]: given[exclusive], [exclusive]: true }
          : { [exclusive]: given[exclusive] },
      );
  }
  if (type === "array") schema.items = below(given.items);
  if (type !== "object") return schema;

  const { properties, additionalProperties, patternProperties } = given;
  if (isObject(properties))
    schema.properties = Object.fromEntries(Object.entries(properties).map(([name, each]) => [name, below(each)]));
  const isClosed = !patternProperties && (additionalProperties === false || (isServers && isObject(properties)));
  if (isObject(additionalProperties) && !properties) schema.additionalProperties = below(additionalProperties);
  else if (!isClosed) schema["x-kubernetes-preserve-unknown-fields"] = true;
  return schema;
}

/** Turns a JSON Schema into the form that a CRD has. What cannot be said in that form is allowed. */
export const structuralSchema = (schema: JsonObject, dialect: Dialect): OpenApi => convert(schema, dialect, [], 0);
