import type { Unknown } from "../engine/unknowns.ts";
import { OBJECT_META } from "../kubernetes/built-in-types.ts";
import { metadataOf } from "../kubernetes/identity.ts";
import { Catalog } from "../kubernetes/kinds.ts";
import { syntaxErrorIn } from "../manifest/document.ts";
import { keepManifests, Manifest } from "../manifest/manifest.ts";
import { Source } from "../manifest/source.ts";
import { documentAround } from "../manifest/split.ts";
import type { Unreadable } from "../manifest/unreadable.ts";
import { type PlacedText, textsIn } from "../primitives/field-path.ts";
import { canonicalJson, type JsonObject } from "../primitives/json.ts";
import { nearest } from "../primitives/suggestion.ts";
import { objectsOf } from "./definitions.ts";
import { NO_SUBSTITUTION, VARIABLE, WAS_ENCRYPTED } from "./substitution.ts";
import type { Unit } from "./unit.ts";

const TEMPLATE_ACTION = /\{\{[^\n]*?\}\}/g;
const PLACEHOLDER = new RegExp(`${VARIABLE.source}|${TEMPLATE_ACTION.source}`, "g");
const SCRIPT_FIELDS: readonly unknown[] = ["command", "args"];

type Cause = Pick<Unknown, "reason" | "message">;

const reason = "needs-rendering";
const TEMPLATE: Cause = { reason, message: "This is a template. Render it, and pipe that in." };
const ENCRYPTED: Cause = { reason: "redacted", message: "A value is encrypted with SOPS." };
const FRAGMENT: Cause = {
  reason,
  message: "No kustomization uses this file, and it may be a patch. Name it to have it judged.",
};
const SETTINGS: Cause = {
  reason: "no-schema",
  message: "Its metadata is not that of Kubernetes, so it may be the settings of another tool.",
};

function causeOf([, name]: RegExpExecArray): Cause {
  return name ? { reason, message: `\${${name}} has no value. Give it with --var ${name}=VALUE.` } : TEMPLATE;
}

const mayHoldPlaceholders = ({ text }: Source): boolean =>
  text.includes("${") || text.includes("{{") || text.includes(WAS_ENCRYPTED);

/**
 * The fields that hold a variable, a template's action or an encrypted value. A script has variables of its own, so
 * one there counts only if the object uses it elsewhere too, or if `isSubstituted` says that all of them are replaced.
 */
function placeholdersIn(object: JsonObject, isSubstituted: () => boolean): Unknown[] {
  const isScript = ({ path, atKey }: PlacedText): boolean =>
    !atKey &&
    (SCRIPT_FIELDS.includes(path.findLast((step) => typeof step === "string")) ||
      (object.kind === "ConfigMap" && path[0] === "data" && path.length > 1));
  const isOptedOut = NO_SUBSTITUTION.test(canonicalJson(metadataOf(object).annotations));
  const texts = [...textsIn(object)];
  const found = texts.flatMap((text) =>
    [...text.text.matchAll(PLACEHOLDER)].flatMap((match) => (match[1] && isOptedOut ? [] : { ...text, match })),
  );
  const evident = new Set(found.filter((each) => !isScript(each)).map(({ match }) => match[1] ?? match[0]));
  return [
    ...found
      .filter(({ match }) => evident.has(match[1] ?? match[0]) || (match[1] && isSubstituted()))
      .map(({ path, atKey, match }) => ({ path, atKey, ...causeOf(match) })),
    ...texts.filter(({ text }) => text.includes(WAS_ENCRYPTED)).map(({ path }) => ({ path, ...ENCRYPTED })),
  ];
}

/** A document that does not parse is unknown if its placeholders are why, or if a template leaves lines out of it. */
export function placeholdersBehind({ source, problem }: Unreadable): Unknown[] {
  const text = documentAround(source.text, problem.span.start);
  const [first] = text.matchAll(PLACEHOLDER);
  if (/^\s*\{\{/m.test(text)) return [{ path: [], ...TEMPLATE }];
  if (!first) return [];
  const parses = (each: string): boolean => !syntaxErrorIn(new Source("", each));
  const isAlone = (line: string): boolean => line.replace(PLACEHOLDER, "").trim() === "";
  const masked = text.replace(/.+/g, (line) => (isAlone(line) ? "" : line.replace(PLACEHOLDER, "x")));
  return masked.trim() === "" || (!parses(text) && parses(masked)) ? [{ path: [], ...causeOf(first) }] : [];
}

/** What a patch leaves out comes from its target, and its directives are no fields. */
function unknownsOfFragment(item: Manifest | Unreadable): Unknown[] {
  const keys = item instanceof Manifest ? [...textsIn(item.object)].filter(({ atKey }) => atKey) : [];
  const directives = keys.filter(({ text }) => text.startsWith("$"));
  return [
    { path: [], isPartial: true, ...FRAGMENT },
    ...directives.map(({ path, atKey }) => ({ path, atKey, ...FRAGMENT })),
  ];
}

/** For a kind with no schema: the fields of its metadata that no slip of the keyboard or of indentation explains. */
function foreignMetadata(object: JsonObject): Unknown[] {
  const [metadata, known] = [metadataOf(object), [...OBJECT_META.fields().keys(), "spec"]];
  if (metadata.namespace !== undefined) return [];
  return Object.keys(metadata)
    .filter((key) => !known.includes(key) && !nearest(key, known))
    .map((key) => ({ path: ["metadata", key], atKey: true, ...SETTINGS }));
}

/** By the place of each object among the results. `facts` are the CRDs that the units lack. */
export function unknownsIn(
  units: readonly Unit[],
  facts: readonly Source[],
  isSubstituted: (unit: Unit) => boolean,
): Map<number, Unknown[]> {
  const catalog = new Catalog(objectsOf([...facts.map((source) => ({ source })), ...units]));
  const unknowns = new Map<number, Unknown[]>();
  let index = 0;
  for (const unit of units) {
    const hasPlaceholders = mayHoldPlaceholders(unit.source);
    for (const item of keepManifests(unit.source)) {
      const found = unit.isFragment ? unknownsOfFragment(item) : [];
      if (hasPlaceholders)
        found.push(
          ...("problem" in item ? placeholdersBehind(item) : placeholdersIn(item.object, () => isSubstituted(unit))),
        );
      if ("object" in item && catalog.kindOf(item.object).origin === "unknown")
        found.push(...foreignMetadata(item.object));
      if (found.length > 0) unknowns.set(index, found);
      index++;
    }
  }
  return unknowns;
}
