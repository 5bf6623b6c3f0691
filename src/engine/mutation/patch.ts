import { spend, spendOnText } from "../../cel/budget.ts";
import { fail } from "../../cel/errors.ts";
import { isList, isStringMap, kindOf, numericValue, type Value } from "../../cel/values.ts";
import type { DecodeOptions } from "../../kubernetes/decode.ts";
import type { Kind } from "../../kubernetes/kinds.ts";
import { decodeAs } from "../../kubernetes/receive.ts";
import { Unknowable } from "../../policy/expression.ts";
import type { MutatingPolicy, Mutation } from "../../policy/mutating/policy.ts";
import { type Diagnostic, isDenial } from "../../primitives/diagnostic.ts";
import { formatPath } from "../../primitives/field-path.ts";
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

function configured(object: JsonObject, configuration: Json, kind: Kind, setsAtomic = false): JsonObject {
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

/** A JSON patch gave what the server cannot decode. That is refused whatever the policy's `failurePolicy`. */
export class UndecodablePatch extends Error {}

/**
 * A copy of a decoded object, changed by the value of a mutation's expression, and with its defaults filled in again.
 * It runs inside `metered`, and fails as an expression does.
 */
export function applyPatch(
  object: JsonObject,
  patchType: Mutation["patchType"],
  value: Value,
  kind: Kind,
  options: DecodeOptions,
  { isWebhook, setsAtomic }: MutatingPolicy,
): JsonObject {
  const isJsonPatch = patchType === "JSONPatch";
  const changed = isJsonPatch ? patched(object, toJson(value)) : configured(object, toJson(value), kind, setsAtomic);
  const decoded = decodeAs(toJson(changed) as JsonObject, kind, options);
  const counts = (each: Diagnostic): boolean => isDenial(each) && !(isWebhook && isJsonPatch && !each.expected);
  // A custom resource is pruned and checked later. Faults that the object came with have their own findings.
  const problem = kind.origin === "built-in" || !isJsonPatch ? decoded.problems.find(counts) : undefined;
  if (!problem || decodeAs(object, kind, options).problems.some(isDenial)) return decoded.object;
  const message = `${formatPath(problem.path)}: ${problem.message.replace(/\.$/, "")}`;
  if (isJsonPatch) throw new UndecodablePatch(message);
  return fail(message);
}
