import { nameOf } from "../../kubernetes/identity.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { type FieldPath, valueAt } from "../../primitives/field-path.ts";
import { quote } from "../../primitives/wording.ts";
import { digestOf } from "../digest.ts";
import { Flaw, type PolicyError } from "../errors.ts";
import type { MutatingPolicy } from "../mutating/policy.ts";
import { serverDialect } from "../validating/compile.ts";
import type { Obstacle, ValidatingPolicy } from "../validating/policy.ts";
import type { Imported, Intake } from "./importer.ts";
import { borrowedShapes, EMPTY_SPEC, EVERYTHING } from "./shapes.ts";

export const NOT_RUN = "not-run";

/** `uses` completes "It uses", and `remedy` is a sentence. */
export const notRun = (uses: string, remedy: string, mutates?: boolean): Obstacle => ({
  reason: NOT_RUN,
  message: `It uses ${uses}, which kubeverdict does not run. ${remedy}`,
  mutates,
});

/** Whoever gives a policy believes that it is enforced, so only one that lies in a cluster may be skipped. */
export function refuseIfGiven(
  obstacle: Obstacle | undefined,
  name: string,
  path: FieldPath,
  intake: Pick<Intake, "isDeployed">,
): void {
  if (obstacle?.reason === NOT_RUN && !intake.isDeployed)
    throw new Flaw(`${quote(name)} cannot be enforced. ${obstacle.message}`, path);
}

type Match = Partial<Pick<ValidatingPolicy, "digest" | "spec" | "bindings" | "conditions">>;

/** A policy of which only the match is known. */
export function unrunnable(document: Manifest, obstacle: Obstacle, match: Match): ValidatingPolicy {
  return {
    name: nameOf(document.object),
    digest: digestOf(document.object),
    spec: EMPTY_SPEC,
    dialect: serverDialect(Infinity, false),
    document,
    isDerived: true,
    bindings: [{ action: "deny" }],
    conditions: [],
    validations: [],
    annotations: [],
    obstacle,
    ...match,
  };
}

export function unlessBlocked(policy: MutatingPolicy, obstacle: Obstacle | undefined): Partial<Imported> {
  if (!obstacle) return { mutating: [policy] };
  const { document, digest, bindings, conditions, spec } = policy;
  const match = { digest, bindings, conditions, spec: { ...EMPTY_SPEC, ...spec } };
  return { validating: [unrunnable(document, { ...obstacle, mutates: true }, match)] };
}

/** Where not even its match can be read, it may be about anything. */
export function unreadable(document: Manifest, { message }: PolicyError, mutates?: boolean): ValidatingPolicy {
  const written = valueAt(document.object, ["spec", "matchConstraints"]);
  const matchConstraints = borrowedShapes().matchConstraints.safeParse(written).data ?? EVERYTHING;
  const obstacle = { reason: "unreadable-policy", message: `The policy cannot be read. ${message}`, mutates };
  return unrunnable(document, obstacle, { spec: { ...EMPTY_SPEC, matchConstraints } });
}
