import type { Budget } from "../../cel/budget.ts";
import { estimateCost } from "../../cel/cost/estimate.ts";
import { ITEMS, KEYS, VALUES } from "../../cel/cost/sizes.ts";
import type { Environment } from "../../cel/environment.ts";
import { buildLibrary } from "../../cel/library/declare.ts";
import { serverFunctions } from "../../cel/library/server.ts";
import { Program } from "../../cel/program.ts";
import { ANY, BOOL, mapTo, named, recordType, STRING } from "../../cel/types.ts";
import { derived } from "../../kubernetes/codes.ts";
import { checkExpression } from "../../kubernetes/compiling.ts";
import { SHARED_DEVICES_SINCE } from "../../kubernetes/feature-gates.ts";
import { Site } from "../../kubernetes/site.ts";
import { admissionExpressionProblems } from "../../policy/validating/server-check.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import { EVERY, type PathPattern } from "../../primitives/field-path.ts";
import { type JsonObject, stringOrEmpty } from "../../primitives/json.ts";
import { lazy } from "../../primitives/lazy.ts";
import type { Release } from "../../primitives/release.ts";

const DEVICE_FIELDS = {
  driver: STRING,
  attributes: mapTo(mapTo(ANY)),
  capacity: mapTo(mapTo(named("kubernetes.Quantity"))),
};

/** Device selectors had versions and cel.bind before other expressions did. */
const deviceLibrary = lazy(() => buildLibrary([...serverFunctions(), "cel.bind"]));

function deviceEnvironment(release: Release): Environment<unknown> {
  const gated = release >= SHARED_DEVICES_SINCE && { allowMultipleAllocations: BOOL };
  const type = recordType("Device", { ...DEVICE_FIELDS, ...gated });
  return { variables: new Map([["device", { type, read: () => null }]]), library: deviceLibrary() };
}

const SELECTOR_COST_LIMIT = 1_000_000;

/** The limits of a ResourceSlice: 32 domains of 63 characters, each with 32 names of 32, and values of 64. */
function sizeInDevice([variable, field, domain, name, ...rest]: readonly string[]): number | undefined {
  const isMember = (step: string): boolean => step === VALUES || step === ITEMS;
  if (variable !== "device" || rest.length > 0) return undefined;
  if (field !== "attributes" && field !== "capacity") return field === "driver" ? 63 : 1;
  if (domain === undefined) return 32;
  if (!isMember(domain)) return domain === KEYS && name === undefined ? 63 : undefined;
  if (name === undefined || name === KEYS) return 32;
  return field === "attributes" ? 64 : isMember(name) ? 0 : undefined;
}

const SELECTORS: PathPattern = ["selectors", EVERY, "cel", "expression"];
const REQUESTS: PathPattern = ["devices", "requests", EVERY];
const ALTERNATIVES: PathPattern[] = [[], ["exactly"], ["firstAvailable", EVERY]];
const IN_CLAIM = ALTERNATIVES.map((steps) => [...REQUESTS, ...steps, ...SELECTORS]);

const DEVICE_SELECTORS = new Map<string, PathPattern[]>([
  ["DeviceClass", [["spec", ...SELECTORS]]],
  ["ResourceClaim", IN_CLAIM.map((steps) => ["spec", ...steps])],
  ["ResourceClaimTemplate", IN_CLAIM.map((steps) => ["spec", "spec", ...steps])],
]);

function selectorProblems(object: JsonObject, release: Release, budget: Budget): Diagnostic[] {
  const problems: Diagnostic[] = [];
  const root = new Site(object, undefined);
  for (const { value, path } of (DEVICE_SELECTORS.get(stringOrEmpty(object.kind)) ?? []).flatMap((at) =>
    root.places(at),
  )) {
    if (typeof value !== "string") continue;
    checkExpression(path, budget, problems.push.bind(problems), () => {
      const tree = new Program(value, deviceEnvironment(release)).checkAsServer([BOOL, ANY]);
      const { cost, unsized } = estimateCost(tree, sizeInDevice);
      if (cost <= SELECTOR_COST_LIMIT) return;
      problems.push({
        rule: derived("expression-cost"),
        path,
        offset: unsized?.offset,
        message: `The server estimates the cost of this selector above its limit.${unsized ? " It cannot tell how large this value is." : ""}`,
        fix: "Nest fewer loops, and read attributes directly, as in device.attributes['example.com'].model.",
      });
    });
  }
  return problems;
}

/** Compiles the expressions in an admission or a device object, as the server does before it stores one. */
export function expressionProblems(object: JsonObject, group: string, release: Release, budget: Budget): Diagnostic[] {
  if (group === "resource.k8s.io") return selectorProblems(object, release, budget);
  return group === "admissionregistration.k8s.io" ? admissionExpressionProblems(object, release, budget) : [];
}
