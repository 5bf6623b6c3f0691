import type { Result } from "../../src/engine/verdict.ts";
import type { Answer } from "./oracle.ts";

/** Refusals that rest on what a cluster holds, or on how it was set up. */
const CLUSTER_STATE = new RegExp(
  [
    "no PriorityClass with name",
    "RuntimeClass .* not found",
    "not configured on this cluster|not configured for dual-stack|as indicated by `ipFamilies",
    "failed to allocate|provided port is|not in the valid range",
    "already exists|failed to lookup namespace",
    // A claim can grow or change its class once it is bound, which takes a controller.
    'for bound claims[^]*("storage"|[+] +"VolumeAttributesClassName")',
    "admin access to devices",
    "is already marked as default",
  ].join("|"),
);

/** Warnings of ours that the server does not give. */
const OUR_OWN = /\/(feature-gate|apply-needs-name|apply-too-large|opt-in-api|scale-to-zero|node-port-range)$/;

/** How a verdict differs from the server's answer, if it does. */
export function disagreement(answer: Answer, { findings }: Result, comparesWarnings: boolean): string | undefined {
  const denials = findings.filter(({ action }) => action === "deny");
  const warnings = findings.filter(({ action, rule }) => action === "warn" && !OUR_OWN.test(rule));
  const describe = ({ rule, path, message }: Result["findings"][number]): string => `${rule} at ${path}: ${message}`;
  const failure = findings.find(({ error }) => error);
  if (failure) return `failed to run ${describe(failure)}`;
  if (!answer.allowed) {
    const isOptIn = findings.some(({ rule }) => /\/(opt-in-api|scale-to-zero)$/.test(rule));
    return denials.length > 0 || isOptIn || CLUSTER_STATE.test(answer.message)
      ? undefined
      : `missed: ${answer.message}`;
  }
  if (denials[0]) return `wrongly denied by ${describe(denials[0])}`;
  if (!comparesWarnings) return undefined;
  if (answer.message && findings.length === 0) return `missed the warning: ${answer.message}`;
  return warnings[0] && !answer.message ? `wrongly warned by ${describe(warnings[0])}` : undefined;
}
