import { nameOf } from "../../kubernetes/identity.ts";
import { Unknowable } from "../../policy/expression.ts";
import type { MutatingPolicy } from "../../policy/mutating/policy.ts";
import type { Binding } from "../../policy/validating/policy.ts";
import type { Report } from "../../primitives/diagnostic.ts";
import type { JsonObject } from "../../primitives/json.ts";
import type { Context } from "../context.ts";
import type { Subject } from "../subject.ts";
import { isExempt, matchBound } from "../validating-policies/match.ts";
import { paramsFor } from "../validating-policies/params.ts";
import type { Draft } from "./draft.ts";
import { type Invocation, invoke } from "./invocation.ts";

/** A policy with no binding was sent to be tried. */
const TRIAL: readonly Binding[] = [{ action: "deny" }];

function orSkipped<T>({ name }: MutatingPolicy, report: Report, run: () => T): T | undefined {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof Unknowable)) throw error;
    report(error.about(name));
    return undefined;
  }
}

function invocationsOf(
  policy: MutatingPolicy,
  binding: Binding,
  subject: Subject,
  context: Context,
  report: Report,
): Invocation[] {
  const { matchConstraints, paramKind, failurePolicy } = policy.spec;
  const namespaceObject = (): JsonObject => context.namespaceIn(context.peers, subject.namespace);
  const version = matchBound(matchConstraints, binding, subject, namespaceObject);
  if (version === undefined) return [];
  const allParams = paramsFor(policy, binding, subject, context);
  if (allParams.length === 0 && binding.paramRef?.parameterNotFoundAction === "Deny" && failurePolicy === "Fail") {
    const message = `no params found for policy binding: no ${paramKind?.kind} matches its paramRef`;
    report({ rule: `${policy.name}/params`, path: [], message, fix: "Send the parameter object with the policy." });
  }
  const own = `${policy.digest} ${policy.bindings.indexOf(binding)}`;
  return allParams.map((params) => ({ key: `${own} ${nameOf(params ?? {})}`, policy, params, version, context }));
}

/**
 * Runs mutating policies as the server does. If one changes the object, there is a second round for those that ask for
 * it. `builtIn` stands for the server's own plugins, which come first in each round.
 */
export function runMutatingPolicies(
  draft: Draft,
  subject: Subject,
  contexts: readonly Context[],
  report: Report,
  builtIn?: () => void,
): void {
  const policies = (isExempt(subject) ? [] : contexts).flatMap((context) =>
    context.selection.mutatingPolicies.map((policy) => ({ policy, context })),
  );
  const matching = (): Invocation[] => {
    const current = { ...subject, object: draft.object };
    return policies.flatMap(({ policy, context }) =>
      (policy.bindings.length > 0 ? policy.bindings : TRIAL).flatMap(
        (binding) => orSkipped(policy, report, () => invocationsOf(policy, binding, current, context, report)) ?? [],
      ),
    );
  };
  const run = (invocation: Invocation): boolean | undefined =>
    orSkipped(invocation.policy, report, () => invoke(invocation, draft, subject, report));

  builtIn?.();
  const [start, reinvocable] = [draft.version, new Set<string>()];
  for (const invocation of matching())
    if (run(invocation) && invocation.policy.spec.reinvocationPolicy === "IfNeeded") reinvocable.add(invocation.key);
  if (draft.version === start) return;
  builtIn?.();
  if (reinvocable.size > 0) for (const invocation of matching()) if (reinvocable.has(invocation.key)) run(invocation);
}
