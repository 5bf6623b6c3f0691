import type { Budget } from "../../cel/budget.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import { isDenial } from "../../primitives/diagnostic.ts";
import { childAt, type FieldPath, valueAt } from "../../primitives/field-path.ts";
import { isObject, type Json, type JsonObject, objectOrEmpty } from "../../primitives/json.ts";
import {
  completePrefix,
  isDns1035Label,
  isDnsLabel,
  isDnsSubdomain,
  isLabelValue,
  isQualifiedName,
} from "../../primitives/names.ts";
import type { Release } from "../../primitives/release.ts";
import { quote } from "../../primitives/wording.ts";
import { derived } from "../codes.ts";
import { metadataOf } from "../identity.ts";
import { itemKey } from "../site.ts";
import type { CustomVersion, Definition } from "./definition.ts";
import { SchemaNode } from "./node.ts";
import { isEmbedded, listKeys, type OpenApi } from "./open-api.ts";
import { ruleProblems } from "./rules.ts";
import { validateNode } from "./validate.ts";

function* nameProblems(object: JsonObject): Generator<Diagnostic> {
  const { name = "", generateName } = metadataOf(object);
  const fix = "Use at most 253 lowercase letters, digits, dashes and dots, starting and ending with a letter or digit.";
  if (typeof name === "string" && !isDnsSubdomain(name)) {
    const message = name ? `${quote(name)} is not a DNS name.` : "name is required.";
    yield { rule: derived("name"), path: ["metadata", "name"], message, fix };
  } else if (typeof generateName === "string" && !isDnsSubdomain(completePrefix(generateName))) {
    const message = `${quote(generateName)} is not the start of a DNS name.`;
    yield { rule: derived("name"), path: ["metadata", "generateName"], message, fix };
  }
}

function* scaleProblems(object: JsonObject, { replicasPath }: CustomVersion): Generator<Diagnostic> {
  const path = replicasPath?.split(".").slice(1);
  const replicas = path && valueAt(object, path);
  if (!path || replicas === undefined) return;
  if (Number.isInteger(replicas) && Number(replicas) >= 0 && Number(replicas) < 2 ** 31) return;
  yield {
    rule: derived("replicas"),
    path,
    message: `${quote(replicas)} is not a number of replicas.`,
    fix: "Use 0 or more.",
  };
}

function* embeddedProblems(object: JsonObject, at: FieldPath): Generator<Diagnostic> {
  const { name, namespace, labels, annotations } = metadataOf(object);
  const tests: [FieldPath, Json | undefined, (text: string) => boolean][] = [
    [["apiVersion"], object.apiVersion ?? "", (text) => text !== "" && text.split("/").length <= 2],
    [["kind"], object.kind ?? "", (text) => isDns1035Label(text.toLowerCase())],
    [["metadata", "name"], name, (text) => !/^\.\.?$|[/%]/.test(text)],
    [["metadata", "namespace"], namespace, isDnsLabel],
  ];
  for (const [key, value] of Object.entries(objectOrEmpty(labels))) {
    tests.push([["metadata", "labels", key], value, (text) => isQualifiedName(key) && isLabelValue(text)]);
  }
  for (const [key, value] of Object.entries(objectOrEmpty(annotations))) {
    tests.push([["metadata", "annotations", key], value, () => isQualifiedName(key.toLowerCase())]);
  }
  for (const [path, value, test] of tests) {
    if (value === undefined || (typeof value === "string" && test(value))) continue;
    const message = `The object in this field has no valid ${path.slice(-2).join(" ").replace("metadata ", "")}.`;
    yield {
      rule: derived("embedded-object"),
      path: [...at, ...path],
      message,
      fix: "Write it as in a manifest of its own.",
    };
  }
}

function* duplicates(items: readonly Json[], keys: readonly string[], at: FieldPath): Generator<Diagnostic> {
  const seen = new Set<string>();
  for (const [index, item] of items.entries()) {
    if (seen.size < seen.add(itemKey(item, keys)).size) continue;
    const what = keys.map((key) => `${key} ${quote(childAt(item, key) ?? null)}`).join(" and ") || quote(item);
    const message = `An earlier item already has ${what}.`;
    yield { rule: derived("duplicate"), path: [...at, index], message, fix: "Change or remove one of the two." };
  }
}

/** What the extensions of Kubernetes ask beyond OpenAPI. */
function extensionProblems(node: SchemaNode, problems: Diagnostic[] = []): Diagnostic[] {
  const { value, schema } = node;
  const keys = Array.isArray(value) && value.length > 1 && listKeys(schema);
  if (keys) for (const problem of duplicates(value, keys, node.path)) problems.push(problem);
  if (node.parent && isObject(value) && isEmbedded(schema)) problems.push(...embeddedProblems(value, node.path));
  for (const child of node.children()) if (typeof child.value === "object") extensionProblems(child, problems);
  return problems;
}

/** With one of these a rule could misread the value, or run for too long, so the server runs none. */
const BLOCKING = (["wrong-type", "required", "enum", "too-long"] as const).map(derived);
const isDuplicate = ({ rule }: Diagnostic): boolean => rule === derived("duplicate");

/** Checks a value against all that its schema asks. */
function valueProblems(node: SchemaNode, release: Release, budget: Budget): Diagnostic[] {
  const problems = validateNode(node, release);
  const isBlocked = problems.some((problem) => isDenial(problem) && BLOCKING.includes(problem.rule));
  const extended = extensionProblems(node);
  // An object that already holds a duplicate may keep it, and gain more.
  const hadDuplicates =
    extended.length > 0 &&
    node.old !== undefined &&
    extensionProblems(new SchemaNode(node.old, node.schema)).some(isDuplicate);
  return [
    ...problems,
    ...extended.map(
      (problem): Diagnostic => (hadDuplicates && isDuplicate(problem) ? { ...problem, action: "warn" } : problem),
    ),
    ...(isBlocked ? [] : ruleProblems(node, release, budget)),
  ];
}

/** A default may repeat an item, and must meet the rules both as a new value and as an unchanged one. */
export function defaultValueProblems(value: Json, schema: OpenApi, release: Release, budget: Budget): Diagnostic[] {
  const node = new SchemaNode(value, schema);
  const problems = [...validateNode(node, release), ...extensionProblems(node).filter((each) => !isDuplicate(each))];
  if (isObject(value) && isEmbedded(schema)) problems.push(...embeddedProblems(value, []));
  if (problems.length > 0) return problems;
  const whenNew = ruleProblems(node, release, budget);
  return whenNew.length > 0 ? whenNew : ruleProblems(new SchemaNode(value, schema, value), release, budget);
}

export function customResourceProblems(
  { object, oldObject }: { readonly object: JsonObject; readonly oldObject: JsonObject | null },
  { served: version, definition: { isPartial } }: { readonly served: CustomVersion; readonly definition: Definition },
  release: Release,
  budget: Budget,
): Diagnostic[] {
  const root = new SchemaNode(object, version.schema, oldObject ?? undefined);
  // A schema with no CRD may be that of an aggregated API, which has its own rule for names.
  return [
    ...(isPartial ? [] : nameProblems(object)),
    ...scaleProblems(object, version),
    ...valueProblems(root, release, budget),
  ];
}
