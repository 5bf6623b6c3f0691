import type { Diagnostic } from "../../primitives/diagnostic.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { isObject, type Json, jsonEquals, listOrEmpty, objectOrEmpty, objectsIn, omit } from "../../primitives/json.ts";
import { patternProblem } from "../../primitives/regex.ts";
import { derived } from "../codes.ts";
import {
  isEmbedded,
  isIntOrString,
  junctorsOf,
  type OpenApi,
  preservesUnknown,
  propertiesOf,
  RESOURCE_FIELDS,
  subschemasOf,
} from "./open-api.ts";

type Report = (path: FieldPath, message: string, fix: string) => void;

/** What says how a value is stored, as opposed to what narrows it. */
const SHAPING_KEYWORD = /^(type|title|description|default|nullable|additionalProperties|x-kubernetes-.*)$/;
const DOCUMENTATION = ["example", "externalDocs"];
const LOST_VALUES: readonly (readonly [string, Json])[] = [
  ...["allOf", "anyOf", "oneOf", "enum", "items"].map((keyword): [string, Json] => [keyword, []]),
  ["definitions", {}],
  ["patternProperties", {}],
];
const INT_OR_STRING = [{ type: "integer" }, { type: "string" }];

/** The keywords that the server still sees when it compares a schema with a fixed one. */
function significant(schema: OpenApi): OpenApi {
  const lost = LOST_VALUES.filter(([keyword, value]) => jsonEquals(schema[keyword], value));
  return omit(schema, [...DOCUMENTATION, ...lost.map(([keyword]) => keyword)]);
}

/** The two ways to spell out an int-or-string are the only types that a junctor may hold. */
function withoutIntOrString(schema: OpenApi): OpenApi {
  const bare = (part: OpenApi): OpenApi[] =>
    objectsIn(part.anyOf).map((each) =>
      omit(significant(each), each.additionalProperties === false ? ["additionalProperties"] : []),
    );
  const strip = (part: OpenApi): OpenApi => (jsonEquals(bare(part), INT_OR_STRING) ? omit(part, ["anyOf"]) : part);
  const [first, ...rest] = listOrEmpty(schema.allOf);
  return isObject(first) ? { ...strip(schema), allOf: [strip(first), ...rest] } : strip(schema);
}

function checkPattern({ pattern }: OpenApi, at: FieldPath, report: Report): void {
  const problem = typeof pattern === "string" && patternProblem(pattern);
  if (problem) report([...at, "pattern"], problem, "Use RE2 syntax, which has no lookaround or backreferences.");
}

function checkJunctor(schema: OpenApi, at: FieldPath, report: Report): void {
  checkPattern(schema, at, report);
  for (const keyword of Object.keys(schema).filter((name) => SHAPING_KEYWORD.test(name))) {
    if (keyword === "additionalProperties" && schema[keyword] === false) continue;
    if (jsonEquals(schema[keyword], []) && keyword !== "default") continue;
    report([...at, keyword], `${keyword} cannot be inside allOf, anyOf, oneOf or not.`, "Move it to the field itself.");
  }
  if (Object.hasOwn(propertiesOf(schema), "metadata")) {
    report([...at, "properties", "metadata"], "metadata cannot be inside allOf, anyOf, oneOf or not.", "Remove it.");
  }
  for (const [steps, below] of [...junctorsOf(schema), ...subschemasOf(schema)]) {
    checkJunctor(below, [...at, ...steps], report);
  }
}

/** The server asks this of the junctors at the root only. */
function checkDeclared(junctor: OpenApi, outside: OpenApi, at: FieldPath, report: Report): void {
  for (const [steps, part] of junctorsOf(junctor)) checkDeclared(part, outside, [...at, ...steps], report);
  const declared = new Map(subschemasOf(outside).map(([steps, below]) => [steps.join(), below]));
  for (const [steps, below] of junctor === outside ? [] : subschemasOf(junctor)) {
    const own = declared.get(steps.join());
    if (own) checkDeclared(below, own, [...at, ...steps], report);
    else report([...at, ...steps], "This is only declared inside a junctor.", "Declare it outside too, with its type.");
  }
}

function checkResource(schema: OpenApi, at: FieldPath, report: Report): void {
  if (schema.type !== "object" && (schema.type !== undefined || isEmbedded(schema))) {
    report([...at, "type"], "The schema of a resource must be of the type object.", "Set type to object.");
  }
  if (schema.additionalProperties !== undefined) {
    const fix = "Use x-kubernetes-preserve-unknown-fields.";
    report([...at, "additionalProperties"], "The schema of a resource cannot have additionalProperties.", fix);
  }
  for (const name of RESOURCE_FIELDS) {
    const [own, type] = [propertiesOf(schema)[name], name === "metadata" ? "object" : "string"];
    if (!isObject(own) || own.type === type) continue;
    report([...at, "properties", name, "type"], `${name} must be of the type ${type}.`, `Set type to ${type}.`);
  }
}

function checkField(schema: OpenApi, at: FieldPath, report: Report): void {
  const { type, items, properties, additionalProperties = true } = schema;
  checkPattern(schema, at, report);
  if (type === undefined && !isIntOrString(schema) && !preservesUnknown(schema)) {
    report(
      [...at, "type"],
      "The schema has no type.",
      "Set type, or x-kubernetes-preserve-unknown-fields for any value.",
    );
  }
  if (listOrEmpty(items).length > 0 || (type === "array" && !isObject(items))) {
    report([...at, "items"], "An array needs one schema for its items.", "Set items to a schema.");
  }
  if (properties !== undefined && additionalProperties !== true) {
    const message = "A schema cannot have both properties and additionalProperties.";
    report([...at, "additionalProperties"], message, "Remove it. Unknown fields are refused or dropped without it.");
  }
  if (schema["x-kubernetes-map-type"] !== undefined && type !== "object") {
    report([...at, "type"], "Only an object has a map type.", "Set type to object.");
  }
  if (isIntOrString(schema) && (preservesUnknown(schema) || isEmbedded(schema))) {
    const message = "An int-or-string has no fields to preserve or embed.";
    report([...at, "x-kubernetes-int-or-string"], message, "Keep only one of the extensions.");
  }
  if (isEmbedded(schema)) {
    checkResource(schema, at, report);
    if (!preservesUnknown(schema) && properties === undefined) {
      const fix = "Add properties, or x-kubernetes-preserve-unknown-fields.";
      report([...at, "properties"], "All of the embedded object would be dropped.", fix);
    }
  }
  for (const [steps, part] of junctorsOf(withoutIntOrString(schema))) checkJunctor(part, [...at, ...steps], report);
  for (const [steps, below] of subschemasOf(schema)) checkField(below, [...at, ...steps], report);
}

function checkRoot(schema: OpenApi, at: FieldPath, report: Report): void {
  checkResource(schema, at, report);
  checkDeclared(schema, schema, at, report);
  if (schema.nullable === true) report([...at, "nullable"], "A resource cannot be null.", "Remove nullable.");
  const metadata = objectOrEmpty(propertiesOf(schema).metadata);
  const extras = [
    ...Object.keys(omit(significant(metadata), ["type", "properties"])),
    ...Object.keys(omit(propertiesOf(metadata), ["name", "generateName"])),
  ];
  if (extras.length > 0) {
    const message = "The schema of metadata can only narrow name and generateName.";
    report([...at, "properties", "metadata"], message, `Remove ${extras[0]}.`);
  }
}

/** Why a schema is not structural: one that says the type of every field without regard to its junctors. */
export function structureProblems(schema: OpenApi, at: FieldPath): Diagnostic[] {
  const problems: Diagnostic[] = [];
  const report: Report = (path, message, fix) =>
    problems.push({ rule: derived("structural-schema"), path, message, fix });
  checkRoot(schema, at, report);
  checkField(schema, at, report);
  return problems;
}
