import type { Finding, Skip } from "../engine/verdict.ts";
import { Source } from "../manifest/source.ts";
import { isJson } from "../manifest/split.ts";
import { childAt, parsePath } from "../primitives/field-path.ts";
import { canonicalJson, type Json, type JsonObject, objectOrEmpty, omit } from "../primitives/json.ts";

/** As Flux and envsubst have it. `$${` is a plain `${`. */
const VARIABLE = /(?<!\$)\$\{([A-Za-z_]\w*)((?::?[-=]|[:#%/^,])[^}\n]*)?\}/g;
const TEMPLATE_ACTION = /\{\{[^\n]*?\}\}/;
const ENCRYPTED = /ENC\[AES256_GCM,[^\]]*\]/g;
const WAS_ENCRYPTED = "ENC[]";
const SOPS_BLOCK = /^sops:.*(?:\r?\n(?:[ \t].*)?(?=\r?\n|$))*/gm;
const NO_SUBSTITUTION = /kustomize\.toolkit\.fluxcd\.io\/substitute"?: *"?disabled/;

/** These are about a key or a kind, whatever the value will be. */
const REGARDLESS_OF_VALUE =
  /^kubernetes\/(unknown-field|duplicate-key|field-not-served|feature-gate|removed-api|deprecated-api)$/;

export type Variables = ReadonlyMap<string, string>;

function substitute(text: string, variables: Variables): string {
  const resolved = (whole: string, name: string, operation = ""): string => {
    const [value, fallback] = [variables.get(name), /^:?[-=](.*)/.exec(operation)?.[1]];
    if (value === undefined || (operation !== "" && fallback === undefined)) return whole;
    return value === "" && operation.startsWith(":") ? (fallback ?? "") : value;
  };
  return text
    .split(/(?=^---)/m)
    .map((document) => (NO_SUBSTITUTION.test(document) ? document : document.replace(VARIABLE, resolved)))
    .join("");
}

/** Every line keeps its number, but in JSON. */
function withoutSops(text: string): string {
  const plain = text.replace(ENCRYPTED, WAS_ENCRYPTED);
  if (isJson(plain)) return JSON.stringify(omit(objectOrEmpty(JSON.parse(plain)), ["sops"]), null, "\t");
  return plain.replace(SOPS_BLOCK, (block) => block.replace(/.+/g, ""));
}

/** A file as the cluster will get it, as far as that can be known here. */
export function resolved(source: Source, variables: Variables): Source {
  const plain = source.text.includes("ENC[AES256_GCM,") ? withoutSops(source.text) : source.text;
  const text = variables.size > 0 ? substitute(plain, variables) : plain;
  return text === source.text ? source : new Source(source.name, text);
}

export const mayHoldPlaceholders = ({ text }: Source): boolean =>
  text.includes("${") || text.includes("{{") || text.includes(WAS_ENCRYPTED);

/** Why text cannot be judged as it stands, if it cannot. */
export function placeholderIn(text: string): Omit<Skip, "rule"> | undefined {
  const [, name] = new RegExp(VARIABLE.source).exec(text) ?? [];
  if (name)
    return { reason: "needs-rendering", message: `\${${name}} has no value. Give it with --var ${name}=VALUE.` };
  if (text.includes(WAS_ENCRYPTED)) return { reason: "redacted", message: "A value is encrypted with SOPS." };
  return TEMPLATE_ACTION.test(text)
    ? { reason: "needs-rendering", message: "This is a template. Render it, and pipe that in." }
    : undefined;
}

/** The placeholder that a finding may be owed to. */
export function placeholderBehind(
  { rule, path: written, message, error }: Finding,
  object: JsonObject,
): Omit<Skip, "rule"> | undefined {
  if (REGARDLESS_OF_VALUE.test(rule)) return undefined;
  const path = parsePath(written) ?? [];
  // The way to a field ends early at a placeholder that stands for a whole mapping.
  const value = path.reduce<Json | undefined>(
    (parent, step) => (typeof parent === "string" ? parent : childAt(parent, step)),
    object,
  );
  // A policy's finding on a whole mapping stands: any script in it could hold what looks like a variable.
  const isOwed = typeof value === "string" || error || (rule.startsWith("kubernetes/") && path.length > 0);
  return placeholderIn(`${written} ${message}`) ?? (isOwed ? placeholderIn(canonicalJson(value ?? null)) : undefined);
}
