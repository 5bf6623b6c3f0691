import type { Manifest } from "../../manifest/manifest.ts";
import type { Lookup } from "../validating/cluster-view.ts";
import type { PolicyCompiler } from "../validating/compile.ts";
import type { Binding, PolicyProgram } from "../validating/policy.ts";
import type { MutatingSpec } from "./shapes.ts";

export interface Mutation {
  /** `policy/mutation-1` */
  readonly rule: string;
  readonly patchType: "ApplyConfiguration" | "JSONPatch";
  readonly program: PolicyProgram;
}

/** The engine's own form of a policy that changes objects. */
export interface MutatingPolicy {
  readonly name: string;
  readonly digest: string;
  readonly spec: MutatingSpec;
  readonly document: Manifest;
  /** None when the policy was sent alone. */
  readonly bindings: readonly Binding[];
  readonly conditions: readonly PolicyProgram[];
  readonly mutations: readonly Mutation[];
  /**
   * A webhook runs it, after the server's own policies. Its mutations share their variables, and take effect
   * together or not at all.
   */
  readonly isWebhook?: boolean;
  /** An apply configuration may replace a list or a mapping that is atomic. */
  readonly setsAtomic?: boolean | undefined;
  /** The objects of the cluster that its expressions ask for. */
  readonly lookups?: readonly Lookup[] | undefined;
}

/** Throws a `Flaw` for what cannot work. */
export function compileMutations(policyName: string, spec: MutatingSpec, compiler: PolicyCompiler): Mutation[] {
  return spec.mutations.map((mutation, index) => {
    const [field, { expression }] =
      mutation.patchType === "JSONPatch"
        ? ["jsonPatch", mutation.jsonPatch]
        : ["applyConfiguration", mutation.applyConfiguration];
    const program = compiler.program(expression, ["mutations", index, field, "expression"]);
    return { rule: `${policyName}/mutation-${index + 1}`, patchType: mutation.patchType, program };
  });
}
