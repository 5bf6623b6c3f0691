import { BOOL, DYN, INT, listOf, mapTo, recordType, STRING, type Type } from "../../cel/types.ts";
import { RELEASES } from "../../kubernetes/built-in-types.ts";
import { decodeValue } from "../../kubernetes/custom/decode.ts";
import { SchemaNode } from "../../kubernetes/custom/node.ts";
import {
  additionalSchema,
  itemSchema,
  type OpenApi,
  preservesUnknown,
  propertiesOf,
} from "../../kubernetes/custom/open-api.ts";
import { validateNode } from "../../kubernetes/custom/validate.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { type Json, type JsonObject, objectOrEmpty } from "../../primitives/json.ts";
import { didYouMean } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { Flaw } from "../errors.ts";
import type { ModuleContent } from "./shapes.ts";

function typeOf(name: string, schema: OpenApi): Type {
  const [item, value] = [itemSchema(schema), additionalSchema(schema)];
  if (item) return listOf(typeOf(name, item));
  if (value) return mapTo(typeOf(name, value));
  if (schema.properties && !preservesUnknown(schema)) {
    const fields = Object.entries(propertiesOf(schema)).map(([key, field]) => [key, typeOf(key, objectOrEmpty(field))]);
    return recordType(name, Object.fromEntries(fields));
  }
  return schema.type === "string" ? STRING : schema.type === "integer" ? INT : schema.type === "boolean" ? BOOL : DYN;
}

export function paramsType({ params = {} }: Pick<ModuleContent, "params">): Type {
  return typeOf("params", { properties: params });
}

/** A value with the defaults of a schema, and all in it that does not fit. */
export function conform(given: Json, schema: OpenApi): { value: Json; problems: Diagnostic[] } {
  const { value, problems } = decodeValue(given, schema, RELEASES.newest);
  return { value, problems: [...problems, ...validateNode(new SchemaNode(value, schema), RELEASES.newest)] };
}

/** Checks a module's parameters against their schemas, and fills in the defaults. */
export function resolveParams(
  { name, params = {} }: Pick<ModuleContent, "name" | "params">,
  given: JsonObject,
  at: FieldPath,
): JsonObject {
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(params, key));
  if (unknown !== undefined) {
    throw new Flaw(`${name} has no parameter ${quote(unknown)}.${didYouMean(unknown, Object.keys(params))}`, [
      ...at,
      unknown,
    ]);
  }
  const { value, problems } = conform(given, { type: "object", properties: params });
  const [problem] = problems;
  if (problem) throw new Flaw(`Parameter ${problem.path[0]} of ${name}: ${problem.message}`, [...at, ...problem.path]);
  return objectOrEmpty(value);
}
