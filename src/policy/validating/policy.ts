import type { Budget } from "../../cel/budget.ts";
import type { Variable } from "../../cel/environment.ts";
import { serverLibrary } from "../../cel/library/server.ts";
import { Program } from "../../cel/program.ts";
import { remembered } from "../../cel/trace.ts";
import { BOOL, DYN, named, STRING, type Type } from "../../cel/types.ts";
import type { Value } from "../../cel/values.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import type { Action } from "../../primitives/diagnostic.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import type { JsonObject } from "../../primitives/json.ts";
import type { Release } from "../../primitives/release.ts";
import { compiling } from "../expression.ts";
import { type RequestView, requestVariables } from "../request.ts";
import type { BindingSpec, PolicySpec } from "./shapes.ts";

/** One evaluation of a policy, for one binding and one parameter object. */
export interface PolicyScope {
  readonly view: RequestView;
  readonly params: JsonObject | null;
  readonly budget: Budget;
  readonly variables: Map<PolicyProgram, Value>;
}

export type PolicyProgram = Program<PolicyScope>;

export interface Validation {
  /** `policy/validation-1` */
  readonly rule: string;
  readonly expression: string;
  readonly program: PolicyProgram;
  readonly message: string;
  readonly messageProgram: PolicyProgram | undefined;
}

export interface Binding extends Omit<BindingSpec, "policyName" | "validationActions"> {
  readonly action: Action;
}

/** The expressions of a ValidatingAdmissionPolicy. */
export interface Programs {
  readonly conditions: readonly PolicyProgram[];
  readonly validations: readonly Validation[];
  readonly annotations: readonly {
    readonly rule: string;
    readonly expression: string;
    readonly program: PolicyProgram;
  }[];
  readonly needsAuthorizer: boolean;
}

export interface ValidatingPolicy extends Programs {
  readonly name: string;
  readonly digest: string;
  readonly spec: PolicySpec;
  readonly document: Manifest;
  /** Why a server would not store it, though it can be run. */
  readonly refusal: string | undefined;
  /** None when the policy was sent alone. */
  readonly bindings: readonly Binding[];
}

export function policyVariables(hasParams: boolean): Map<string, Variable<PolicyScope>> {
  const variables = new Map<string, Variable<PolicyScope>>([
    ...requestVariables<PolicyScope>(),
    ["authorizer", { type: named("Authorizer"), read: () => null }],
    ["authorizer.requestResource", { type: named("ResourceCheck"), read: () => null }],
  ]);
  if (hasParams) variables.set("params", { type: DYN, read: ({ params }) => params });
  return variables;
}

/** Throws a `Flaw` for what cannot work. The types of a policy that a server accepts need no second look. */
export function compilePrograms(policyName: string, spec: PolicySpec, release: Release, isAccepted: boolean): Programs {
  const variables = policyVariables(Boolean(spec.paramKind));
  const environment = { variables, library: serverLibrary(release) };
  let needsAuthorizer = false;

  const compile = (source: string, path: FieldPath, expected?: Type): [PolicyProgram, Type] =>
    compiling(["spec", ...path], () => {
      const program = new Program(source, environment);
      needsAuthorizer ||= [...program.references].some((name) => name.startsWith("authorizer"));
      return [program, isAccepted ? DYN : program.check(expected)];
    });

  // Match conditions run before the variables exist.
  const conditions = spec.matchConditions.map(
    ({ expression }, i) => compile(expression, ["matchConditions", i, "expression"], BOOL)[0],
  );
  for (const [index, { name, expression }] of spec.variables.entries()) {
    const [program, type] = compile(expression, ["variables", index, "expression"]);
    const read = (scope: PolicyScope): Value =>
      remembered(scope.variables, program, () => program.evaluate(scope, scope.budget));
    variables.set(`variables.${name}`, { type, read });
  }
  const validations = spec.validations.map(({ expression, message, messageExpression }, index) => ({
    rule: `${policyName}/validation-${index + 1}`,
    expression,
    program: compile(expression, ["validations", index, "expression"], BOOL)[0],
    message: message || `failed expression: ${expression}`,
    messageProgram: messageExpression
      ? compile(messageExpression, ["validations", index, "messageExpression"], STRING)[0]
      : undefined,
  }));
  const annotations = spec.auditAnnotations.map(({ key, valueExpression }, index) => ({
    rule: `${policyName}/${key}`,
    expression: valueExpression,
    program: compile(valueExpression, ["auditAnnotations", index, "valueExpression"])[0],
  }));
  return { conditions, validations, annotations, needsAuthorizer };
}
