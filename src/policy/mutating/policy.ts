import type { Variable } from "../../cel/environment.ts";
import type { Library } from "../../cel/library/declare.ts";
import { Program } from "../../cel/program.ts";
import { remembered } from "../../cel/trace.ts";
import { BOOL, type Type } from "../../cel/types.ts";
import type { Value } from "../../cel/values.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { compiling } from "../expression.ts";
import type { Binding, PolicyProgram, PolicyScope } from "../validating/policy.ts";
import { mutationType } from "../validating/server-check.ts";
import type { MutatingSpec } from "./shapes.ts";

export interface Mutation {
  /** `policy/mutation-1` */
  readonly rule: string;
  readonly patchType: "ApplyConfiguration" | "JSONPatch";
  readonly program: PolicyProgram;
}

export interface MutatingPrograms {
  readonly conditions: readonly PolicyProgram[];
  readonly mutations: readonly Mutation[];
  readonly needsAuthorizer: boolean;
}

/** The engine's own form of a policy that changes objects. */
export interface MutatingPolicy extends MutatingPrograms {
  readonly name: string;
  readonly digest: string;
  readonly spec: MutatingSpec;
  readonly document: Manifest;
  /** None when the policy was sent alone. */
  readonly bindings: readonly Binding[];
}

/** Throws a `Flaw` for what cannot work. The policy's own variables are added to `given`. */
export function compileMutations(
  policyName: string,
  spec: MutatingSpec,
  given: ReadonlyMap<string, Variable<PolicyScope>>,
  library: Library,
): MutatingPrograms {
  const variables = new Map(given);
  const environment = { variables, library, objectType: mutationType };
  let needsAuthorizer = false;
  const compile = (source: string, path: FieldPath, expected?: Type): [PolicyProgram, Type] =>
    compiling(["spec", ...path, "expression"], () => {
      const program = new Program(source, environment);
      needsAuthorizer ||= [...program.references].some((name) => name.startsWith("authorizer"));
      return [program, program.check(expected)];
    });

  const conditions = spec.matchConditions.map(
    ({ expression }, i) => compile(expression, ["matchConditions", i], BOOL)[0],
  );
  for (const [index, { name, expression }] of spec.variables.entries()) {
    const [program, type] = compile(expression, ["variables", index]);
    const read = (scope: PolicyScope): Value =>
      remembered(scope.variables, program, () => program.evaluate(scope, scope.budget));
    variables.set(`variables.${name}`, { type, read });
  }
  const mutations = spec.mutations.map((mutation, index) => {
    const [field, { expression }] =
      mutation.patchType === "JSONPatch"
        ? ["jsonPatch", mutation.jsonPatch]
        : ["applyConfiguration", mutation.applyConfiguration];
    const [program] = compile(expression, ["mutations", index, field]);
    return { rule: `${policyName}/mutation-${index + 1}`, patchType: mutation.patchType, program };
  });
  return { conditions, mutations, needsAuthorizer };
}
