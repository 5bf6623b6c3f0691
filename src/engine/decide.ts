import { DAY, type Exception } from "../policy/exceptions.ts";
import type { Basis } from "../primitives/basis.ts";
import type { Action, Diagnostic } from "../primitives/diagnostic.ts";
import { type FieldPath, startsWith } from "../primitives/field-path.ts";
import type { Enforcement } from "./enforcement.ts";
import type { OldFaults } from "./old-faults.ts";
import type { Unknowns } from "./unknowns.ts";
import type { Skip } from "./verdict.ts";

const NOTICE_PERIOD = 14 * DAY;

/** All that bears on the diagnostics of one object. */
export interface Case {
  /** Absent for a text that gives no object, which no profile can name. */
  readonly enforcement?: Enforcement | undefined;
  readonly unknowns?: Unknowns | undefined;
  /** The values of a wrong type, which have findings of their own. */
  readonly malformed?: readonly FieldPath[] | undefined;
  /** Why nothing about this request is denied. */
  readonly leniency?: string | undefined;
  readonly old?: OldFaults | undefined;
  /** The profile takes the schemas of catalogues for the cluster's own. */
  readonly trustsCatalogs?: boolean | undefined;
  basisOf?(diagnostic: Diagnostic): Basis | undefined;
}

/** What becomes of a diagnostic. With none of the three, the profile ignores it. */
export interface Decision {
  readonly finding?: { readonly action: Action; readonly note?: string | undefined };
  readonly exemption?: { readonly action: Action; readonly exception: Exception };
  readonly skip?: Omit<Skip, "rule"> | undefined;
}

const MALFORMED = { reason: "malformed", message: "A field that the rule reads has the wrong type." };
const OTHER_VERSION = "the cluster may have another version of it.";
const WAS_SO_BEFORE = "it was so before this update.";

/** The one place where a diagnostic becomes a denial, a warning, an exemption or a skip. It reads structure alone. */
export function decide(
  diagnostic: Diagnostic,
  { enforcement, unknowns, malformed, leniency, old, trustsCatalogs, basisOf }: Case,
): Decision {
  const { rule, path, message, error, unchecked, expected, catalog, action: asked = "deny" } = diagnostic;
  if (unchecked) return { skip: { reason: unchecked, message } };

  const { setting: action, skip } = enforcement?.settingFor(rule, asked) ?? { setting: asked };
  if (action === "ignore") return { skip };

  const { exception, left = 0 } = enforcement?.exceptionTo(rule) ?? {};
  if (exception && left > 0) {
    const note = `Its exception expires on ${exception.expires}.`;
    const notice = { action: action === "audit" ? action : "warn", note } as const;
    return { exemption: { action, exception }, finding: left <= NOTICE_PERIOD ? notice : undefined, skip };
  }

  const unknown = unknowns?.behind(diagnostic, () => basisOf?.(diagnostic));
  if (unknown) return { skip: { reason: unknown.reason, message: unknown.message } };
  if (error && malformed?.some((wrong) => startsWith(wrong, path))) return { skip: MALFORMED };

  const expiry = exception && `Its exception expired on ${exception.expires}.`;
  const note = catalog ? `${expiry ? `${expiry} ` : ""}The schema is from ${catalog.name}.` : expiry;
  const isInDoubt = catalog && !trustsCatalogs && (catalog.isAlpha || !expected);
  const excuse =
    action === "deny" &&
    (isInDoubt ? OTHER_VERSION : (leniency ?? diagnostic.doubt ?? (old?.excuse(diagnostic) && WAS_SO_BEFORE)));
  if (!excuse) return { finding: { action, note }, skip };
  return { finding: { action: "warn", note: `${note ? `${note} ` : ""}Only a warning: ${excuse}` }, skip };
}
