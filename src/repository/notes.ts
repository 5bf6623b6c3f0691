import type { Result } from "../engine/verdict.ts";
import { count } from "../primitives/wording.ts";

/** Says how much of a run could not be checked, and how to change that. */
export function notesOn(results: readonly Result[], passedOver: number, mayFetch: boolean): string[] {
  const incomplete = results.filter(({ skipped }) => skipped.length > 0);
  const share = (...reasons: string[]): string | undefined => {
    const amount = incomplete.filter(({ skipped }) => skipped.some(({ reason }) => reasons.includes(reason))).length;
    return amount > 0 ? `${amount} of ${count(results.length, "object")}` : undefined;
  };
  const [schemas, facts] = [share("no-schema"), share("no-facts", "stale-facts")];
  const rendering = share("needs-rendering", "needs-network", "does-not-build");
  const elsewhere = mayFetch && share("needs-network", "no-schema");
  return [
    elsewhere && `${elsewhere} need a chart, a base or a schema from elsewhere. Give --fetch to get what can be had.`,
    schemas &&
      `${schemas} had no schema. Give their CRDs with --schemas, or take them from a cluster with kubeverdict snapshot.`,
    rendering && `${rendering} could not be rendered, or hold a variable with no value.`,
    facts && `${facts} needed facts of the cluster. Give --cluster, --snapshot or --facts.`,
    passedOver > 0 &&
      `${count(passedOver, "file")} held no manifests, and ${passedOver === 1 ? "was" : "were"} passed over.`,
  ].filter((note) => typeof note === "string");
}
