import type { Budget } from "../../cel/budget.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import {
  isObject,
  type Json,
  type JsonObject,
  jsonEquals,
  objectOrEmpty,
  objectsIn,
  stringOrEmpty,
} from "../../primitives/json.ts";
import type { Release } from "../../primitives/release.ts";
import { quote } from "../../primitives/wording.ts";
import { derived } from "../codes.ts";
import { decodeValue } from "./decode.ts";
import { unknownFormatProblems } from "./formats.ts";
import { type OpenApi, RESOURCE_FIELDS, schemaAt, subschemasOf } from "./open-api.ts";
import { defaultValueProblems } from "./resource.ts";
import { expressionsIn, schemaRuleProblems } from "./rule-problems.ts";
import { structureProblems } from "./structure.ts";

/** Each default in a schema, with the keywords that lead to it. */
function* defaultsIn(schema: OpenApi, steps: FieldPath = []): Generator<[FieldPath, Json, OpenApi]> {
  if (schema.default !== undefined) yield [steps, schema.default, schema];
  for (const [more, below] of subschemasOf(schema)) yield* defaultsIn(below, [...steps, ...more]);
}

function* defaultProblems(root: OpenApi, at: FieldPath, release: Release, budget: Budget): Generator<Diagnostic> {
  const rule = derived("schema-default");
  for (const [steps, value, schema] of defaultsIn(root)) {
    const path = [...at, ...steps, "default"];
    if (RESOURCE_FIELDS.includes(String(steps[1]))) {
      yield { rule, path, message: "apiVersion, kind and metadata have no defaults.", fix: "Remove it." };
      continue;
    }
    // The server does not check the defaults of a map's values.
    if (steps.includes("additionalProperties")) continue;
    const fitted = steps.length > 0 ? schema : { ...schema, "x-kubernetes-embedded-resource": true };
    const unknown = decodeValue(value, fitted, release).problems;
    for (const problem of [...unknown, ...defaultValueProblems(value, fitted, release, budget)]) {
      const message = `The default does not fit its schema. ${problem.message}`;
      yield { rule, path: [...path, ...problem.path], message, fix: problem.fix };
    }
  }
}

function* selectableFieldProblems(version: JsonObject, schema: OpenApi, at: FieldPath): Generator<Diagnostic> {
  for (const [index, { jsonPath }] of objectsIn(version.selectableFields).entries()) {
    const text = stringOrEmpty(jsonPath);
    const type = /\[|^\.metadata(\.|$)/.test(text) ? undefined : schemaAt(schema, text)?.type;
    if (type === "string" || type === "integer" || type === "boolean") continue;
    yield {
      rule: derived("selectable-field"),
      path: [...at, "selectableFields", index, "jsonPath"],
      message: `${quote(text)} is not a string, an integer or a boolean of the schema, outside metadata and lists.`,
      fix: "Write a path such as .spec.color.",
    };
  }
}

const versionsOf = (crd: JsonObject | null): JsonObject[] => objectsIn(objectOrEmpty(crd?.spec).versions);
const schemaOf = (version: JsonObject | undefined): Json | undefined => objectOrEmpty(version?.schema).openAPIV3Schema;

/** What the server refuses in the schemas of a CustomResourceDefinition, beyond single keywords. */
export function definitionProblems(
  { object, oldObject }: { readonly object: JsonObject; readonly oldObject: JsonObject | null },
  release: Release,
  budget: Budget,
): Diagnostic[] {
  const oldSchemas = new Map(versionsOf(oldObject).map((version) => [version.name, schemaOf(version)]));
  const expressions = new Set([...oldSchemas.values()].flatMap((schema) => expressionsIn(objectOrEmpty(schema))));
  return versionsOf(object).flatMap((version, index) => {
    const schema = schemaOf(version);
    if (!isObject(schema)) return [];
    const at = ["spec", "versions", index];
    const path = [...at, "schema", "openAPIV3Schema"];
    const flaws = structureProblems(schema, path);
    if (flaws.length > 0) return flaws;
    const stored = { expressions, isSchemaUnchanged: jsonEquals(schema, oldSchemas.get(version.name)) };
    return [
      ...defaultProblems(schema, path, release, budget),
      ...schemaRuleProblems(schema, path, release, stored, budget),
      ...selectableFieldProblems(version, schema, at),
      ...unknownFormatProblems(schema, path, release),
    ];
  });
}
