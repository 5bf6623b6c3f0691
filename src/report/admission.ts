import type { Ruling } from "../engine/admit.ts";
import type { Review } from "../engine/review.ts";
import type { Finding } from "../engine/verdict.ts";
import type { Selection } from "../policy/selection.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { byteLength } from "../primitives/text.ts";
import { count, truncate } from "../primitives/wording.ts";
import { describeFinding, describeProfile, printable } from "./plain.ts";

/** Past this many characters of warnings, the server cuts each one short and drops the rest. */
const WARNING_ALLOWANCE = 4096;
const DENIAL_ALLOWANCE = 16_384;
const ROOM_FOR_REMAINDER = 64;

export interface AdmissionResponse {
  readonly apiVersion: string;
  readonly kind: "AdmissionReview";
  readonly response: {
    readonly uid: string;
    readonly allowed: boolean;
    readonly status?: { readonly code: number; readonly reason: string; readonly message: string };
    readonly warnings?: readonly string[];
    readonly auditAnnotations?: Readonly<Record<string, string | undefined>>;
  };
}

function fitting(lines: readonly string[], allowance: number): string[] {
  let room = allowance - ROOM_FOR_REMAINDER;
  // No character takes more than three bytes, so most lists need no counting.
  if (lines.reduce((length, line) => length + line.length, 0) <= allowance / 4 - ROOM_FOR_REMAINDER) return [...lines];
  const kept: string[] = [];
  for (const line of lines) {
    const short = truncate(line, allowance / 4 - ROOM_FOR_REMAINDER);
    room -= byteLength(short);
    if (room < 0) return [...kept, `And ${count(lines.length - kept.length, "more finding")}.`];
    kept.push(short);
  }
  return kept;
}

const moduleLists = new WeakMap<Selection, string>();

function describeModules(selection: Selection): string {
  return getOrCreate(moduleLists, selection, () =>
    selection.modules.map(({ module }) => `${module.name}@${module.version}#${module.digest}`).join(),
  );
}

export function unjudgedResponse({ apiVersion, request: { uid } }: Review): AdmissionResponse {
  return { apiVersion, kind: "AdmissionReview", response: { uid, allowed: true } };
}

export function admissionResponse({ review, result, selection }: Ruling): AdmissionResponse {
  const linesOf = (action: Finding["action"]): string[] =>
    result.findings.filter((finding) => finding.action === action).map(describeFinding);
  const skips = result.skipped.map(({ rule, message }) => printable(`[${rule}] Not checked: ${message}`));
  const denials = fitting(linesOf("deny"), DENIAL_ALLOWANCE);
  const warnings = fitting([...linesOf("warn"), ...skips], WARNING_ALLOWANCE);
  const audits = fitting(linesOf("audit"), WARNING_ALLOWANCE);
  const exemptions = fitting(result.exempted.map(describeFinding), WARNING_ALLOWANCE);
  return {
    apiVersion: review.apiVersion,
    kind: "AdmissionReview",
    response: {
      uid: review.request.uid,
      allowed: denials.length === 0,
      status: denials.length > 0 ? { code: 403, reason: "Forbidden", message: denials.join("\n") } : undefined,
      warnings: warnings.length > 0 ? warnings : undefined,
      auditAnnotations: {
        profile: describeProfile(selection.profile),
        modules: result.findings.length > 0 ? describeModules(selection) : undefined,
        findings: audits.join("\n") || undefined,
        exempted: exemptions.join("\n") || undefined,
      },
    },
  };
}
