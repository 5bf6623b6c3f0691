import { amended } from "../engine/amend.ts";
import type { Finding, Result } from "../engine/verdict.ts";
import { itemSchema, memberSchema, type OpenApi, preservesUnknown } from "../kubernetes/custom/open-api.ts";
import { groupVersionKind } from "../kubernetes/identity.ts";
import { Manifest } from "../manifest/manifest.ts";
import type { Unreadable } from "../manifest/unreadable.ts";
import { type FieldPath, parsePath } from "../primitives/field-path.ts";
import { placeholderBehind, placeholderIn } from "./placeholders.ts";
import type { Unit } from "./prepare.ts";
import type { SchemaShelf } from "./schemas.ts";

const STRAY = {
  reason: "needs-rendering",
  message: "No kustomization uses this file, and it may be a patch. Name it to have it judged.",
};
const ABOUT_KEY = /\/(unknown-field|field-not-served|feature-gate)$/;

/** A finding that rests on text which will be different when it is applied says nothing. */
export function withoutGuesses(
  result: Result,
  item: Manifest | Unreadable,
  { source, isStray }: Unit,
  hasPlaceholders: boolean,
): Result {
  if (!isStray && !hasPlaceholders) return result;
  return amended(result, (finding) => {
    // A template can fail to parse far from its first action.
    const context = (): string =>
      /^[^#\n]*\{\{/m.test(source.text) ? source.text.replaceAll("${", "") : source.line(finding.line ?? 1);
    const placeholder = item instanceof Manifest ? placeholderBehind(finding, item.object) : placeholderIn(context());
    return placeholder ?? (isStray && finding.action === "deny" ? STRAY : finding);
  });
}

/** Points from a rendered object to the files that it was made of. */
export function attributed(result: Result, { locator }: Unit, root: string | undefined): Result {
  if (!locator) return root === undefined ? result : { ...result, root };
  const placed = <T extends Finding>(finding: T): T => ({
    ...finding,
    ...locator()(parsePath(finding.path) ?? [], ABOUT_KEY.test(finding.rule)),
  });
  const { file, line } = locator()([], false);
  return { ...result, file, line, root, findings: result.findings.map(placed), exempted: result.exempted.map(placed) };
}

function hasField(schema: OpenApi | undefined, [step, ...rest]: FieldPath): boolean {
  if (!schema || step === undefined || preservesUnknown(schema)) return schema !== undefined;
  return hasField(typeof step === "number" ? itemSchema(schema) : memberSchema(schema, step), rest);
}

/** For a release that is newer than the engine's schemas, the cluster's own say whether an unknown field exists. */
export function withNewerFields(result: Result, item: Manifest | Unreadable, shelf: SchemaShelf): Result {
  return amended(result, (finding) => {
    const isOpen = finding.rule === "kubernetes/unknown-field" && finding.action === "warn" && item instanceof Manifest;
    const schema = isOpen ? shelf.schemaOf(groupVersionKind(item.object)) : undefined;
    if (!schema) return finding;
    return hasField(schema, parsePath(finding.path) ?? []) ? undefined : { ...finding, action: "deny" };
  });
}
