import { asBool } from "../../../cel/closure.ts";
import { failureOf } from "../../../cel/program.ts";
import { listOf, STRING } from "../../../cel/types.ts";
import { nameOf } from "../../../kubernetes/identity.ts";
import type { Manifest } from "../../../manifest/manifest.ts";
import type { Exemption } from "../../../primitives/diagnostic.ts";
import { valueAt } from "../../../primitives/field-path.ts";
import { type JsonObject, objectsIn, stringOrEmpty } from "../../../primitives/json.ts";
import { parseTimestamp } from "../../../primitives/timestamp.ts";
import { quote } from "../../../primitives/wording.ts";
import { Flaw, within } from "../../errors.ts";
import { PolicyCompiler } from "../../validating/compile.ts";
import type { Binding, Dialect, PolicyProgram, PolicyScope } from "../../validating/policy.ts";
import type { CompanionImporter } from "../importer.ts";
import { readCustom } from "../shapes.ts";
import { type Kyverno, kyvernoShapes } from "./shapes.ts";

type Spec = Kyverno["exception"]["spec"];

interface Exception extends Spec {
  readonly exemption: Exemption;
  covers(scope: PolicyScope): boolean;
}

export const exemptionBy = ({ object }: Manifest): Exemption => ({
  reason: `The PolicyException ${quote(nameOf(object))} covers it.`,
});

const referencesOf = (exception: JsonObject): JsonObject[] => objectsIn(valueAt(exception, ["spec", "policyRefs"]));

export const EXCEPTION_REFERENCES: Pick<CompanionImporter, "serves" | "wanted"> = {
  serves: (exception, policy) =>
    referencesOf(exception).some(({ kind, name }) => kind === policy.kind && name === nameOf(policy)),
  wanted(exception) {
    const [{ kind = "policy", name } = {}] = referencesOf(exception);
    return { kind: stringOrEmpty(kind), name: stringOrEmpty(name), path: ["spec", "policyRefs"] };
  },
};

/** A condition that fails to run does not hold, so a broken exception lets nothing through. */
function holds(condition: PolicyProgram, scope: PolicyScope): boolean {
  try {
    return asBool(condition.evaluate(scope, scope.budget));
  } catch (error) {
    failureOf(error);
    return false;
  }
}

function readException(document: Manifest, dialect: Dialect): Exception {
  const { spec } = readCustom(document, kyvernoShapes().exception);
  const { conditions, blocked } = new PolicyCompiler({ ...spec, variables: [] }, dialect, {});
  if (blocked) throw new Flaw(`The exception cannot be honoured. ${blocked.obstacle.message}`, blocked.path);
  const end = spec.expiresAt === undefined ? Infinity : Number((parseTimestamp(spec.expiresAt) ?? 0n) / 1_000_000n);
  const covers = (scope: PolicyScope): boolean =>
    scope.cluster.now.getTime() <= end && conditions.every((condition) => holds(condition, scope));
  return { ...spec, covers, exemption: { ...exemptionBy(document), expires: spec.expiresAt } };
}

export interface Excepting {
  /** With `exceptions.allowedImages` and `exceptions.allowedValues`. */
  readonly dialect: Dialect;
  /** False for an object that is exempt from the whole policy. */
  readonly conditions: readonly PolicyProgram[];
  /** For each exception, what it takes out of the policy. */
  readonly exempted: readonly Pick<Binding, "conditions" | "exemption">[];
}

/** An exception that lists images or values only hands them to the policy. Any other switches the policy off. */
export function withExceptions(documents: readonly Manifest[], dialect: Dialect): Excepting {
  const exceptions = documents.map((document) => within(document, () => readException(document, dialect)));
  const variables = new Map(dialect.variables);
  for (const [name, field] of [
    ["exceptions.allowedImages", "images"],
    ["exceptions.allowedValues", "allowedValues"],
  ] as const) {
    const read = (scope: PolicyScope): string[] =>
      exceptions.flatMap((each) => (each.covers(scope) ? each[field] : []));
    variables.set(name, { type: listOf(STRING), read });
  }
  const whole = exceptions.filter(({ images, allowedValues }) => images.length + allowedValues.length === 0);
  const isLiable: PolicyProgram = { source: "", evaluate: (scope) => !whole.some(({ covers }) => covers(scope)) };
  const exempted = whole.map(({ covers, exemption }) => ({
    conditions: [{ source: "", evaluate: covers }],
    exemption,
  }));
  return { dialect: { ...dialect, variables }, conditions: whole.length > 0 ? [isLiable] : [], exempted };
}
