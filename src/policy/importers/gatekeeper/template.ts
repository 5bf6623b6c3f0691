import { DYN } from "../../../cel/types.ts";
import { groupVersionKind } from "../../../kubernetes/identity.ts";
import type { Manifest } from "../../../manifest/manifest.ts";
import { type FieldPath, valueAt } from "../../../primitives/field-path.ts";
import type { JsonObject } from "../../../primitives/json.ts";
import { lazy } from "../../../primitives/lazy.ts";
import { Flaw, parseWith } from "../../errors.ts";
import { OPERATIONS, type Operation } from "../../request.ts";
import { serverDialect } from "../../validating/compile.ts";
import type { Dialect } from "../../validating/policy.ts";
import type { PolicySpec } from "../../validating/shapes.ts";
import { EMPTY_SPEC, readCustom } from "../shapes.ts";
import { notRun } from "../unrunnable.ts";
import { gatekeeperShapes } from "./shapes.ts";

const CEL_ENGINE = "K8sNativeValidation";

export const TARGET_PATH: FieldPath = ["spec", "targets", 0];

export const REGO = notRun(
  "Rego",
  `Add CEL to the template, with the engine ${CEL_ENGINE}, or leave it to Gatekeeper.`,
);

/** Gatekeeper brings its own CEL, so the cluster's release does not matter. */
export const gatekeeperDialect: () => Dialect = lazy(() => {
  const server = serverDialect(Infinity, true);
  const variables = new Map(server.variables)
    .set("variables.anyObject", { type: DYN, read: ({ view }) => view.object ?? view.oldObject })
    .set("variables.params", { type: DYN, read: ({ params }) => valueAt(params, ["spec", "parameters"]) ?? null });
  return { ...server, variables, conditionsSeeVariables: true };
});

export interface Template {
  readonly operations: readonly Operation[];
  /** That of its parameters. Absent where they are kept as they are. */
  readonly schema: JsonObject | undefined;
  /** Absent for one that has only Rego. With both, Gatekeeper runs the CEL. */
  readonly cel: { readonly spec: PolicySpec; place(path: FieldPath): FieldPath } | undefined;
}

function celOf(source: unknown, index: number): Template["cel"] {
  const at = [...TARGET_PATH, "code", index, "source"];
  try {
    const { matchCondition, generateVAP, ...rest } = parseWith(gatekeeperShapes().source, source ?? {});
    const place = ([field = "", ...below]: FieldPath): FieldPath => [
      ...at,
      field === "matchConditions" ? "matchCondition" : field,
      ...below,
    ];
    return { spec: { ...EMPTY_SPEC, ...rest, matchConditions: matchCondition }, place };
  } catch (error) {
    throw error instanceof Flaw ? new Flaw(error.message, [...at, ...error.path]) : error;
  }
}

/** Throws a `Flaw` of the document, or a `PolicyError`. */
export function readTemplate(document: Manifest): Template {
  const { crd, targets } = readCustom(document, gatekeeperShapes().template).spec;
  const [{ code, operations = ["CREATE", "UPDATE"] }] = targets;
  const { openAPIV3Schema, legacySchema = groupVersionKind(document.object).version !== "v1" } =
    crd.spec.validation ?? {};
  const index = code.findIndex(({ engine }) => engine === CEL_ENGINE);
  return {
    operations: OPERATIONS.filter((each) => operations.includes(each) || operations.includes("*")),
    schema: legacySchema ? undefined : openAPIV3Schema,
    cel: index < 0 ? undefined : celOf(code[index]?.source, index),
  };
}
