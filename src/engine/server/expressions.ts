import type { Variable } from "../../cel/environment.ts";
import { CompileError } from "../../cel/errors.ts";
import { buildLibrary } from "../../cel/library/declare.ts";
import { serverFunctions, serverLibrary } from "../../cel/library/server.ts";
import { Program } from "../../cel/program.ts";
import { BOOL, DYN, mapTo, named, recordType, STRING, type Type } from "../../cel/types.ts";
import { derived } from "../../kubernetes/codes.ts";
import { Site } from "../../kubernetes/site.ts";
import { type PolicyScope, policyVariables } from "../../policy/validating/policy.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import { EVERY, type PathPattern } from "../../primitives/field-path.ts";
import { type JsonObject, objectOrEmpty, stringOrEmpty, textOf } from "../../primitives/json.ts";
import { lazy } from "../../primitives/lazy.ts";
import type { Release } from "../../primitives/release.ts";

const declared = (type: Type): Variable<PolicyScope> => ({ type, read: () => null });

const DEVICE = recordType("Device", {
  driver: STRING,
  allowMultipleAllocations: BOOL,
  attributes: mapTo(mapTo(DYN)),
  capacity: mapTo(mapTo(named("kubernetes.Quantity"))),
});

/** Device selectors had versions and cel.bind before other expressions did. */
const deviceLibrary = lazy(() => buildLibrary([...serverFunctions(), "cel.bind"]));

const SELECTORS: PathPattern = ["selectors", EVERY, "cel", "expression"];
const REQUESTS: PathPattern = ["devices", "requests", EVERY];
const ALTERNATIVES: PathPattern[] = [[], ["exactly"], ["firstAvailable", EVERY]];
const IN_CLAIM = ALTERNATIVES.map((steps) => [...REQUESTS, ...steps, ...SELECTORS]);

const DEVICE_SELECTORS = new Map<string, PathPattern[]>([
  ["DeviceClass", [["spec", ...SELECTORS]]],
  ["ResourceClaim", IN_CLAIM.map((steps) => ["spec", ...steps])],
  ["ResourceClaimTemplate", IN_CLAIM.map((steps) => ["spec", "spec", ...steps])],
]);

/** Compiles the expressions in an admission or a device object, as the server does before it stores one. */
export function expressionProblems(object: JsonObject, group: string, release: Release): Diagnostic[] {
  const isDevice = group === "resource.k8s.io";
  if (!isDevice && group !== "admissionregistration.k8s.io") return [];
  const problems: Diagnostic[] = [];
  const root = new Site(object, undefined);
  const variables = isDevice
    ? new Map([["device", declared(DEVICE)]])
    : policyVariables(objectOrEmpty(object.spec).paramKind !== undefined);
  const library = isDevice ? deviceLibrary() : serverLibrary(release);

  const compile = ({ value, path }: Site, expected?: Type): Type => {
    try {
      return typeof value === "string" ? new Program(value, { variables, library }).check(expected) : DYN;
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      problems.push({ rule: derived("expression"), path, message: error.message, fix: "Correct the expression." });
      return DYN;
    }
  };
  const compileEach = (pattern: PathPattern, expected: Type): void => {
    for (const site of root.places(pattern)) compile(site, expected);
  };

  for (const pattern of DEVICE_SELECTORS.get(stringOrEmpty(object.kind)) ?? []) compileEach(pattern, BOOL);
  compileEach(["webhooks", EVERY, "matchConditions", EVERY, "expression"], BOOL);
  // Match conditions run before the variables exist.
  compileEach(["spec", "matchConditions", EVERY, "expression"], BOOL);
  for (const site of root.places(["spec", "variables", EVERY])) {
    variables.set(`variables.${textOf(site.child("name").value)}`, declared(compile(site.child("expression"))));
  }
  compileEach(["spec", "validations", EVERY, "expression"], BOOL);
  compileEach(["spec", "auditAnnotations", EVERY, "valueExpression"], STRING);
  for (const name of variables.keys()) if (name.startsWith("authorizer")) variables.delete(name);
  compileEach(["spec", "validations", EVERY, "messageExpression"], STRING);
  return problems;
}
