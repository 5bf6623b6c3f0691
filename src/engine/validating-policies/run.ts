import { apiVersionOf } from "../../kubernetes/identity.ts";
import { Unknowable } from "../../policy/expression.ts";
import type { RequestView } from "../../policy/request.ts";
import type { Binding, ValidatingPolicy } from "../../policy/validating/policy.ts";
import type { Basis } from "../../primitives/basis.ts";
import type { Exemption, Report } from "../../primitives/diagnostic.ts";
import type { JsonObject } from "../../primitives/json.ts";
import type { Context } from "../context.ts";
import type { Subject } from "../subject.ts";
import { clusterViewOf } from "./cluster-view.ts";
import { basisOfFilter, groundsOfMatch, isExempt, matchBound } from "./match.ts";
import { groundsOfParams, paramsFor } from "./params.ts";
import { validate } from "./validate.ts";

/** A policy with no binding was sent to be tried. */
const TRIAL: readonly Binding[] = [{ action: "deny" }];

/** The server converts an object to the version that the policy names. */
export function viewIn(version: string, subject: Subject, namespaceObject: () => JsonObject): RequestView {
  const { kind, object, oldObject, request } = subject;
  const view = { object, oldObject, request, namespaceObject: () => (subject.namespace ? namespaceObject() : null) };
  if (version === subject.resource.version) return view;
  const apiVersion = apiVersionOf({ group: kind.group, version });
  if (kind.origin !== "custom" || !kind.definition.convertsByRenaming) {
    throw new Unknowable(
      "needs-conversion",
      `The policy is for ${apiVersion}, and only a cluster can convert to that.`,
    );
  }
  return { ...view, object: object && { ...object, apiVersion }, oldObject: oldObject && { ...oldObject, apiVersion } };
}

function runBinding(
  policy: ValidatingPolicy,
  binding: Binding,
  subject: Subject,
  context: Context,
  report: Report,
): void {
  const namespaceObject = (): JsonObject => context.namespaceIn(context.peers, subject.namespace);
  const { matchConstraints, paramKind, failurePolicy } = policy.spec;
  const version = matchBound(matchConstraints, binding, subject, namespaceObject);
  if (version === undefined) return;

  const view = viewIn(version, subject, namespaceObject);
  const allParams = paramsFor(policy, binding, subject, context);
  const reach = (): Basis[] => [
    ...basisOfFilter(binding, subject, namespaceObject),
    ...groundsOfMatch(matchConstraints, binding, subject),
    ...groundsOfParams(policy, binding, subject, context),
  ];
  if (allParams.length === 0) {
    const message = `no params found for policy binding: no ${paramKind?.kind} matches its paramRef`;
    const isDenied = binding.paramRef?.parameterNotFoundAction === "Deny" && failurePolicy === "Fail";
    if (!isDenied) throw new Unknowable("no-params", message);
    // A binding that cannot be set up denies, whatever its actions.
    report({
      rule: `${policy.name}/params`,
      action: binding.actionWithoutParams ?? "deny",
      path: [],
      message,
      fix: "Send the parameter object with the policy.",
      basis: () => ({ aside: reach() }),
    });
  }
  const cluster = clusterViewOf(context);
  const bound = binding.conditions ? { ...policy, conditions: [...policy.conditions, ...binding.conditions] } : policy;
  for (const params of allParams) {
    context.metered((budget) =>
      validate(bound, binding.action, { view, params, budget, variables: new Map(), cluster }, reach, report),
    );
  }
}

/** What an exception covers needs no check, so none is missed. */
const exempting =
  (exemption: Exemption, report: Report): Report =>
  (diagnostic) => {
    if (!diagnostic.unchecked) report({ ...diagnostic, exemption });
  };

/** Runs the policies as a cluster does, but reports every failure and not only the first. */
export function runValidatingPolicies(
  subject: Subject,
  context: Context,
  report: Report,
  policies: readonly ValidatingPolicy[] = context.selection.validatingPolicies,
): void {
  if (isExempt(subject)) return;
  for (const policy of policies) {
    for (const binding of policy.bindings.length > 0 ? policy.bindings : TRIAL) {
      const own = binding.exemption ? exempting(binding.exemption, report) : report;
      try {
        runBinding(policy, binding, subject, context, own);
      } catch (error) {
        if (!(error instanceof Unknowable)) throw error;
        own(error.about(policy.name));
      }
    }
  }
}

/** The name of a policy that cannot be run, and that may change the object in a cluster. */
export function unrunnableMutatorOf(
  subject: Subject,
  context: Context,
  policies: readonly ValidatingPolicy[],
): string | undefined {
  let name: string | undefined;
  const mutators = policies.filter(({ obstacle }) => obstacle?.mutates);
  runValidatingPolicies(
    subject,
    context,
    ({ rule }) => {
      name ??= rule;
    },
    mutators,
  );
  return name;
}
