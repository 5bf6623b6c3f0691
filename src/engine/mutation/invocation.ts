import { metered } from "../../cel/budget.ts";
import { asBool } from "../../cel/closure.ts";
import { failureOf } from "../../cel/program.ts";
import { trace } from "../../cel/trace.ts";
import { Unknowable } from "../../policy/expression.ts";
import type { MutatingPolicy } from "../../policy/mutating/policy.ts";
import { watchedView } from "../../policy/request.ts";
import type { PolicyProgram, PolicyScope } from "../../policy/validating/policy.ts";
import type { Diagnostic, Report } from "../../primitives/diagnostic.ts";
import type { JsonObject } from "../../primitives/json.ts";
import type { Context } from "../context.ts";
import type { Subject } from "../subject.ts";
import { clusterViewOf } from "../validating-policies/cluster-view.ts";
import { viewIn } from "../validating-policies/run.ts";
import type { Draft } from "./draft.ts";
import { MissingPlace } from "./json-patch.ts";
import { applyPatch, decodeAgain, UndecodablePatch } from "./patch.ts";

/** A policy that matches a request, with one of its bindings and one parameter object. */
export interface Invocation {
  /** The same in both rounds. */
  readonly key: string;
  readonly policy: MutatingPolicy;
  readonly params: JsonObject | null;
  /** That in which the policy sees the object. */
  readonly version: string;
  /** The one that has the policy. */
  readonly context: Context;
}

function failure(
  error: unknown,
  rule: string,
  { spec }: MutatingPolicy,
  program: PolicyProgram,
  scope: PolicyScope,
): Diagnostic {
  if (error instanceof Unknowable) return error.about(rule);
  const isFatal = error instanceof UndecodablePatch;
  return {
    rule,
    path: error instanceof MissingPlace ? error.path : [],
    message: `The policy fails on this object: ${isFatal ? error.message : failureOf(error)}.`,
    error: true,
    unchecked: isFatal || spec.failurePolicy === "Fail" ? undefined : "failure-ignored",
    basis: (budget) =>
      trace((watch) => {
        program.evaluate({ ...scope, view: watchedView(scope.view, watch), variables: new Map() }, budget);
      }),
  };
}

/** Runs a policy's mutations in order, if its conditions hold. Says whether they did. Throws `Unknowable`. */
export function invoke(
  { policy, params, version, context }: Invocation,
  draft: Draft,
  subject: Subject,
  report: Report,
): boolean {
  const namespaceObject = (): JsonObject => context.namespaceIn(context.peers, subject.namespace);
  return context.metered((budget) => {
    const [cluster, kept] = [clusterViewOf(context), policy.isWebhook ? new Map() : undefined];
    let current = draft.object;
    const currentScope = (): PolicyScope => {
      const view = viewIn(version, { ...subject, object: current }, namespaceObject);
      return { view, params, budget, variables: kept ?? new Map(), cluster };
    };
    // One condition that is false outweighs any that fail.
    const [before, failures]: [PolicyScope, Diagnostic[]] = [currentScope(), []];
    for (const program of policy.conditions) {
      try {
        if (!asBool(program.evaluate(before, budget))) return false;
      } catch (error) {
        failures.push(failure(error, `${policy.name}/match`, policy, program, before));
      }
    }
    for (const each of failures) report(each);
    if (failures.length > 0) return false;

    const { name, mutations, isWebhook, setsAtomic } = policy;
    for (const [index, { rule, patchType, program }] of mutations.entries()) {
      const scope = currentScope();
      try {
        const value = program.evaluate(scope, budget);
        const { kind } = subject;
        current = metered(budget, (object) => applyPatch(object, patchType, value, kind, setsAtomic), current);
        // A webhook answers once, so the server sees nothing of the steps between.
        if (isWebhook && index < mutations.length - 1) continue;
        const by = isWebhook ? "webhook" : patchType;
        draft.change({ kind: "policy", name }, decodeAgain(current, draft.object, by, kind, context.receptionOf(kind)));
      } catch (error) {
        report(failure(error, rule, policy, program, scope));
        if (isWebhook) break;
      }
      current = draft.object;
    }
    return true;
  });
}
