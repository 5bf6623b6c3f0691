import type { Budget } from "../../cel/budget.ts";
import type { Environment, Variable } from "../../cel/environment.ts";
import { mutationLibrary, serverLibrary } from "../../cel/library/server.ts";
import { Program } from "../../cel/program.ts";
import {
  BOOL,
  DYN,
  INT,
  listOf,
  mapArguments,
  mapTo,
  NULL,
  objectType,
  PRIMITIVES,
  recordType,
  STRING,
  TIMESTAMP,
  type Type,
} from "../../cel/types.ts";
import { checkExpression } from "../../kubernetes/compiling.ts";
import { Site } from "../../kubernetes/site.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import { EVERY, type PathPattern } from "../../primitives/field-path.ts";
import { type JsonObject, objectOrEmpty, textOf } from "../../primitives/json.ts";
import type { Release } from "../../primitives/release.ts";
import { type PolicyScope, policyVariables } from "./policy.ts";

/** The server declares only a part of a Namespace, and spells one field as no Namespace does. */
const NAMESPACE = recordType("Namespace", {
  metadata: recordType("NamespaceMetadata", {
    name: STRING,
    generateName: STRING,
    namespace: STRING,
    labels: mapTo(STRING),
    annotations: mapTo(STRING),
    UID: STRING,
    creationTimestamp: TIMESTAMP,
    deletionGracePeriodSeconds: INT,
    deletionTimestamp: TIMESTAMP,
    generation: INT,
    resourceVersion: STRING,
    finalizers: listOf(STRING),
  }),
  spec: recordType("NamespaceSpec", { finalizers: listOf(STRING) }),
  status: recordType("NamespaceStatus", {
    phase: STRING,
    conditions: listOf(
      recordType("NamespaceCondition", {
        status: STRING,
        type: STRING,
        lastTransitionTime: TIMESTAMP,
        message: STRING,
        reason: STRING,
      }),
    ),
  }),
});

const JSON_PATCH = recordType("JSONPatch", { op: STRING, path: STRING, from: STRING, value: DYN });

/** The fields of `Object` and `Object.spec` are checked only when the mutation is applied. */
const openObject = (name: string): Type => objectType({ name, field: () => DYN, fieldNames: () => [] });

/** The types whose values a mutation can write out. */
export function mutationType(name: string): Type | undefined {
  return name === "JSONPatch" ? JSON_PATCH : /^Object($|\.)/.test(name) ? openObject(name) : undefined;
}

/** A variable keeps the type of its expression only as far as that is made of plain values, lists and maps. */
function variableType(type: Type): Type {
  if (type.name === "list" || type.name === "map") return mapArguments(type, variableType);
  return PRIMITIVES.includes(type.name) || type.name === NULL.name || type.name.startsWith("google.") ? type : DYN;
}

const declared = (type: Type): Variable<PolicyScope> => ({ type, read: () => null });

/** Compiles the expressions of an admission policy or a webhook configuration, as the server does before it stores one. */
export function admissionExpressionProblems(object: JsonObject, release: Release, budget: Budget): Diagnostic[] {
  const problems: Diagnostic[] = [];
  const root = new Site(object, undefined);
  const variables = policyVariables(objectOrEmpty(object.spec).paramKind !== undefined);
  variables.set("namespaceObject", declared(NAMESPACE));
  const plain: Environment<PolicyScope> = { variables, library: serverLibrary(release) };

  const compile = ({ value, path }: Site, results: readonly Type[], environment = plain): Type | undefined => {
    if (typeof value !== "string") return undefined;
    return checkExpression(path, budget, problems.push.bind(problems), () => {
      const tree = new Program(value, environment).checkAsServer(results);
      return tree.typeOf(tree.root);
    });
  };
  const compileEach = (pattern: PathPattern, results: readonly Type[], environment = plain): void => {
    for (const site of root.places(pattern)) compile(site, results, environment);
  };

  compileEach(["webhooks", EVERY, "matchConditions", EVERY, "expression"], [BOOL]);
  // Match conditions run before the variables exist.
  compileEach(["spec", "matchConditions", EVERY, "expression"], [BOOL]);
  for (const site of root.places(["spec", "variables", EVERY])) {
    const type = compile(site.child("expression"), []) ?? DYN;
    variables.set(`variables.${textOf(site.child("name").value)}`, declared(variableType(type)));
  }
  compileEach(["spec", "validations", EVERY, "expression"], [BOOL]);
  compileEach(["spec", "auditAnnotations", EVERY, "valueExpression"], [STRING, NULL]);
  const mutating = { variables, library: mutationLibrary(release), objectType: mutationType };
  compileEach(["spec", "mutations", EVERY, "applyConfiguration", "expression"], [openObject("Object")], mutating);
  compileEach(["spec", "mutations", EVERY, "jsonPatch", "expression"], [listOf(JSON_PATCH)], mutating);
  for (const name of variables.keys()) if (name.startsWith("authorizer")) variables.delete(name);
  compileEach(["spec", "validations", EVERY, "messageExpression"], [STRING]);
  return problems;
}
