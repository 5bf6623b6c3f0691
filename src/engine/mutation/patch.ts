import { spend, spendOnText } from "../../cel/budget.ts";
import { fail } from "../../cel/errors.ts";
import { isList, isStringMap, kindOf, numericValue, type Value } from "../../cel/values.ts";
import type { DecodeOptions } from "../../kubernetes/decode.ts";
import type { Kind } from "../../kubernetes/kinds.ts";
import { decodeAs } from "../../kubernetes/receive.ts";
import { Unknowable } from "../../policy/expression.ts";
import type { Mutation } from "../../policy/mutating/policy.ts";
import { isDenial } from "../../primitives/diagnostic.ts";
import { type FieldPath, formatPath, valueAt } from "../../primitives/field-path.ts";
import { isObject, type Json, type JsonObject, narrowInteger } from "../../primitives/json.ts";
import { LIMITS } from "../../primitives/limits.ts";
import { applyConfiguration, atomicPartOf } from "./apply-configuration.ts";
import { applyJsonPatch } from "./json-patch.ts";

/** Charges for the whole of a value, as one part of it may be there many times over. */
function toJson(value: Value, depth = 0): Json {
  spend(10);
  if (depth > LIMITS.nesting) fail(`the value nests deeper than ${LIMITS.nesting} levels`);
  if (typeof value === "string") spendOnText(value.length);
  if (typeof value !== "object" || value === null) return value;
  if (isList(value)) return value.map((item) => toJson(item, depth + 1));
  if (isStringMap(value))
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, toJson(member, depth + 1)]));
  const number = numericValue(value) ?? fail(`a ${kindOf(value)} cannot be put into an object`);
  return typeof number === "bigint" ? narrowInteger(number) : number;
}

const hasList = (value: Json | undefined): boolean =>
  Array.isArray(value) || (isObject(value) && Object.values(value).some(hasList));

function configured(object: JsonObject, configuration: Json, kind: Kind, setsAtomic: boolean): JsonObject {
  if (!isObject(configuration)) return fail("an apply configuration must be an Object");
  const { metadata, ...content } = configuration;
  if (kind.origin === "unknown" && hasList(content))
    throw new Unknowable("no-schema", `How the lists of a ${kind.kind} merge is not known. Give its CRD as a fact.`);
  const atomic = !setsAtomic && atomicPartOf(configuration, kind.struct);
  if (atomic) fail(`an apply configuration cannot set ${formatPath(atomic)}, which is atomic. Use a JSON patch`);
  return applyConfiguration(object, configuration, kind.struct);
}

function patched(object: JsonObject, operations: Json): JsonObject {
  const isPatch = Array.isArray(operations) && operations.every(isObject);
  return isPatch ? applyJsonPatch(object, operations) : fail("a JSON patch must be a list of JSONPatch");
}

/** A JSON patch or a webhook gave what the server cannot decode. That is refused whatever the policy's `failurePolicy`. */
export class UndecodablePatch extends Error {}

/** A copy of an object, changed by the value of a mutation's expression. It runs inside `metered`, and fails as an expression does. */
export function applyPatch(
  object: JsonObject,
  patchType: Mutation["patchType"],
  value: Value,
  kind: Kind,
  setsAtomic = false,
): JsonObject {
  const change = toJson(value);
  return toJson(
    patchType === "JSONPatch" ? patched(object, change) : configured(object, change, kind, setsAtomic),
  ) as JsonObject;
}

/** The server drops a field that a webhook adds and the kind lacks. */
function withoutNewUnknowns(changed: JsonObject, before: JsonObject, kind: Kind, options: DecodeOptions): JsonObject {
  const pointerTo = (path: FieldPath): string =>
    path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
  const removals = decodeAs(changed, kind, options)
    .problems.filter(
      ({ atKey, path }) => atKey && valueAt(before, path) === undefined && valueAt(changed, path) !== undefined,
    )
    .map(({ path }) => ({ op: "remove", path: pointerTo(path) }));
  return applyJsonPatch(changed, removals);
}

/** A changed object as the server takes it back, with its defaults filled in again. It fails as `applyPatch` does. */
export function decodeAgain(
  changed: JsonObject,
  before: JsonObject,
  by: Mutation["patchType"] | "webhook",
  kind: Kind,
  options: DecodeOptions,
): JsonObject {
  const decoded = decodeAs(
    by === "webhook" ? withoutNewUnknowns(changed, before, kind, options) : changed,
    kind,
    options,
  );
  // A custom resource is pruned and checked later. Faults that the object came with have their own findings.
  const problem =
    kind.origin === "built-in" || by === "ApplyConfiguration" ? decoded.problems.find(isDenial) : undefined;
  if (!problem || decodeAs(before, kind, options).problems.some(isDenial)) return decoded.object;
  const message = `${formatPath(problem.path)}: ${problem.message.replace(/\.$/, "")}`;
  if (by !== "ApplyConfiguration") throw new UndecodablePatch(message);
  return fail(message);
}
