import { buildLibrary, type Declaration, type Library } from "../../../cel/library/declare.ts";
import { serverFunctions } from "../../../cel/library/server.ts";
import { timestamp } from "../../../cel/library/time.ts";
import { DYN, named } from "../../../cel/types.ts";
import { Opaque, type OpaqueType } from "../../../cel/values.ts";
import { getOrCreate } from "../../../primitives/lazy.ts";
import { requestVariables } from "../../request.ts";
import type { Dialect, Obstacle, PolicyScope } from "../../validating/policy.ts";
import { notRun } from "../unrunnable.ts";
import { generalFunctions } from "./functions.ts";
import { imageFunctions } from "./images.ts";
import { resourceFunctions, resourceVariable } from "./resources.ts";

export const LEAVE_IT = "Leave it to Kyverno.";
const USE_FACTS = "Read the data with resource.Get or resource.List, or leave it to Kyverno.";

/** These have signatures alone, so that a policy with one compiles, and is told apart from one with a typo. */
const SERVICES: readonly (readonly [variable: string, obstacle: Obstacle, methods: string])[] = [
  ["http", notRun("HTTP calls", USE_FACTS), "Get get Post post Client client"],
  ["globalContext", notRun("a GlobalContextEntry", USE_FACTS), "Get get"],
  ["image", notRun("data from an image registry", LEAVE_IT), "GetMetadata getMetadata"],
];
const OTHER_FUNCTIONS = [
  ..."random random.random x509.decode gzip.compress gzip.decompress json.marshal time.toCron".split(" "),
  ..."listObjToMap transform.listObjToMap regex.extract regex.extractAll regex.replace".split(" "),
  ..."sqrt sign isInf isNaN isFinite bitAnd bitOr bitXor bitNot bitShiftLeft bitShiftRight"
    .split(" ")
    .map((name) => `math.${name}`),
];

const ARGUMENTS = [0, 1, 2, 3, 4].map((count) => Array(count).fill("dyn").join());
const anyCallOf = (name: string): Declaration[] => ARGUMENTS.map((parameters) => [`${name}(${parameters}): dyn`]);

const CLOCK: OpaqueType<Date> = { name: "kyverno.Clock", identity: String };
const SERVICE = "kyverno.Service";

const clockFunctions: readonly Declaration[] = [
  [`<${CLOCK.name}>.now(): timestamp`, ({ value }: Opaque<Date>) => timestamp(BigInt(value.getTime()) * 1_000_000n)],
  [
    "time.truncate(timestamp, duration): timestamp",
    ({ value }: Opaque<bigint>, { value: step }: Opaque<bigint>) =>
      // Go counts the steps from the year 1.
      timestamp(step > 0n ? value - ((value + 62_135_596_800_000_000_000n) % step) : value),
  ],
];

function libraryFor(isNamespaced: boolean): Library {
  const methods = new Set(SERVICES.flatMap(([, , names]) => names.split(" ")));
  return buildLibrary([
    ...serverFunctions(),
    ...generalFunctions,
    ...imageFunctions,
    ...clockFunctions,
    ...resourceFunctions(isNamespaced),
    ...[...methods].flatMap((name) => anyCallOf(`<${SERVICE}>.${name}`)),
    ...["resource.Post", "resource.post", ...OTHER_FUNCTIONS].flatMap(anyCallOf),
  ]);
}

function create(isNamespaced: boolean): Dialect {
  const variables = new Map(requestVariables<PolicyScope>())
    .set("request.object", { type: DYN, read: ({ view }) => view.object })
    .set("request.oldObject", { type: DYN, read: ({ view }) => view.oldObject })
    .set("resource", resourceVariable(isNamespaced))
    .set("time", { type: named(CLOCK.name), read: ({ cluster }) => new Opaque(CLOCK, cluster.now) });
  const obstacles = new Map(OTHER_FUNCTIONS.map((name) => [name, notRun(`the function ${name}()`, LEAVE_IT)]));
  for (const name of ["resource.Post", "resource.post"])
    obstacles.set(name, notRun("a request to the cluster", LEAVE_IT));
  for (const [name, obstacle] of SERVICES) {
    variables.set(name, { type: named(SERVICE), read: () => null });
    // `image` is a function too, so only its methods tell.
    for (const each of name === "image" ? ["GetMetadata", "getMetadata"] : [name]) obstacles.set(each, obstacle);
  }
  const manner = { stopsAtFailure: true, neverIgnoresValidations: true, takesAnyMessage: true };
  return { library: libraryFor(isNamespaced), variables, obstacles, conditionsSeeVariables: true, ...manner };
}

const dialects = new Map<boolean, Dialect>();

/** Kyverno brings its own CEL, so the cluster's release does not matter. */
export const kyvernoDialect = (isNamespaced: boolean): Dialect =>
  getOrCreate(dialects, isNamespaced, () => create(isNamespaced));
