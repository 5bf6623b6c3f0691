import { apiVersionOf } from "../../kubernetes/identity.ts";
import { Unknowable } from "../../policy/expression.ts";
import type { RequestView } from "../../policy/request.ts";
import type { Binding, ValidatingPolicy } from "../../policy/validating/policy.ts";
import type { Report } from "../../primitives/diagnostic.ts";
import type { JsonObject } from "../../primitives/json.ts";
import type { Context } from "../context.ts";
import type { Subject } from "../subject.ts";
import { isExempt, match } from "./match.ts";
import { paramsFor } from "./params.ts";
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
  const version = match(
    binding.matchResources ? [matchConstraints, binding.matchResources] : [matchConstraints],
    subject,
    namespaceObject,
  );
  if (version === undefined) return;
  if (policy.needsAuthorizer) throw new Unknowable("needs-authorizer", "The policy asks the cluster's authorizer.");

  const view = viewIn(version, subject, namespaceObject);
  const allParams = paramsFor(policy, binding, subject, context);
  if (allParams.length === 0) {
    const message = `no params found for policy binding: no ${paramKind?.kind} matches its paramRef`;
    const isDenied = binding.paramRef?.parameterNotFoundAction === "Deny" && failurePolicy === "Fail";
    if (!isDenied) throw new Unknowable("no-params", message);
    // A binding that cannot be set up denies, whatever its actions.
    report({
      rule: `${policy.name}/params`,
      action: "deny",
      path: [],
      message,
      fix: "Send the parameter object with the policy.",
    });
  }
  for (const params of allParams) {
    context.metered((budget) =>
      validate(policy, binding.action, { view, params, budget, variables: new Map() }, report),
    );
  }
}

/** Runs the ValidatingAdmissionPolicies as the server does, but reports every failure and not only the first. */
export function runValidatingPolicies(subject: Subject, context: Context, report: Report): void {
  if (isExempt(subject)) return;
  for (const policy of context.selection.validatingPolicies) {
    for (const binding of policy.bindings.length > 0 ? policy.bindings : TRIAL) {
      try {
        runBinding(policy, binding, subject, context, report);
      } catch (error) {
        if (!(error instanceof Unknowable)) throw error;
        report(error.about(policy.name));
      }
    }
  }
}
