import { apiVersionOf, metadataOf, nameOf } from "../kubernetes/identity.ts";
import { writtenPath } from "../kubernetes/written-path.ts";
import type { Manifest } from "../manifest/manifest.ts";
import type { Unreadable } from "../manifest/unreadable.ts";
import { type FieldPath, formatPath, valueAt } from "../primitives/field-path.ts";
import { stringOrEmpty } from "../primitives/json.ts";
import type { Exemption, Observation, Observations } from "./observations.ts";
import type { Subject } from "./subject.ts";
import { type Finding, outcomeOf, type Result } from "./verdict.ts";

function pathInFile({ path }: Observation, { object, isLive }: Subject, manifest: Manifest | undefined): FieldPath {
  return manifest && !isLive && path.length > 0
    ? writtenPath(manifest.object, path, valueAt(object, path) !== undefined)
    : path;
}

function toFinding(observation: Observation, subject: Subject, manifest: Manifest | undefined): Finding {
  const { rule, action, message, fix, error, span, atKey, offset } = observation;
  const path = pathInFile(observation, subject, manifest);
  if (!manifest) return { rule, action, path: formatPath(path), message, fix, error };
  const { line, column, endColumn } = span
    ? manifest.source.position(span)
    : (offset !== undefined && manifest.locateInString(path, offset)) || manifest.locate(path, atKey ? "key" : "value");
  return {
    rule,
    action,
    path: formatPath(path),
    message,
    fix,
    error,
    file: manifest.source.name,
    line,
    column,
    endColumn,
  };
}

const FEW = 16;

function repeatsRule(findings: readonly Finding[]): boolean {
  return findings.some(({ rule }, index) => findings.findIndex((other) => other.rule === rule) < index);
}

/** Several containers can lead a rule to one field of their Pod. */
function distinct<Item extends Finding>(findings: Item[]): Item[] {
  if (findings.length <= FEW && !repeatsRule(findings)) return findings;
  const keyOf = ({ rule, action, path, line, message }: Finding): string =>
    `${rule} ${action} ${path} ${line} ${message}`;
  return [...new Map(findings.map((finding) => [keyOf(finding), finding])).values()];
}

const byPosition = (left: Finding, right: Finding): number =>
  (left.line ?? 0) - (right.line ?? 0) || (left.column ?? 0) - (right.column ?? 0);

function expiryNotice({ observation, exception }: Exemption): Observation {
  return {
    ...observation,
    action: observation.action === "audit" ? "audit" : "warn",
    message: `${observation.message} (Its exception expires on ${exception.expires}.)`,
  };
}

/** Gives what was found its place in the file, when there is one. */
export function toResult(found: Observations, subject: Subject, manifest?: Manifest): Result {
  const notices = found.exempted.filter(({ endsSoon }) => endsSoon).map(expiryNotice);
  const items = notices.length > 0 ? [...found.items, ...notices] : found.items;
  const findings = distinct(items.map((item) => toFinding(item, subject, manifest)));
  if (items.some(({ path, span }) => span || path.length > 0)) findings.sort(byPosition);
  const exempted = found.exempted.map(({ observation, exception: { reason, expires } }) => ({
    ...toFinding(observation, subject, manifest),
    reason,
    expires,
  }));
  const written = subject.isLive ? undefined : manifest?.object;
  return {
    apiVersion: apiVersionOf(subject.kind),
    kind: subject.kind.kind,
    namespace: subject.namespace || undefined,
    // The subject of a manifest with `generateName` has a made-up name.
    name: written ? nameOf(written) || stringOrEmpty(metadataOf(written).generateName) : subject.name,
    file: manifest?.source.name,
    line: manifest?.locate([]).line,
    verdict: outcomeOf(findings),
    findings,
    exempted: distinct(exempted),
    skipped: found.skipped,
  };
}

export function unreadableResult({ source, problem }: Unreadable): Result {
  const { message, fix, span } = problem;
  const position = source.position(span);
  const finding: Finding = {
    rule: "manifest/syntax",
    action: "deny",
    path: "",
    message,
    fix,
    file: source.name,
    ...position,
  };
  return { file: source.name, line: position.line, verdict: "deny", findings: [finding], exempted: [], skipped: [] };
}
