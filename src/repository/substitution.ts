import { readDocuments } from "../manifest/document.ts";
import { scanJson } from "../manifest/json-scan.ts";
import { Source } from "../manifest/source.ts";
import { isJson } from "../manifest/split.ts";
import type { Span } from "../primitives/diagnostic.ts";
import { expand, expansionsIn } from "./envsubst.ts";
import { type Origin, placeIn, type Unit } from "./unit.ts";

/** As Flux and envsubst have it. `$${` is a plain `${`. */
export const VARIABLE: RegExp = /(?<!\$)\$\{([A-Za-z_]\w*)((?::?[-=]|[:#%/^,])[^}\n]*)?\}/g;
export const NO_SUBSTITUTION: RegExp = /kustomize\.toolkit\.fluxcd\.io\/substitute"?: *"?disabled/;
export const WAS_ENCRYPTED = "ENC[]";
const ENCRYPTED = /ENC\[AES256_GCM,[^\]]*\]/g;
const SOPS_BLOCK = /^sops:.*(?:\r?\n(?:[ \t].*)?(?=\r?\n|$))*/gm;

export type Variables = ReadonlyMap<string, string>;

interface Replacement extends Span {
  readonly text: string;
}

const replacing = ({ 0: found, index }: RegExpExecArray, text: string): Replacement => ({
  start: index,
  end: index + found.length,
  text,
});

function* substitutions(text: string, variables: Variables): Generator<Replacement> {
  let from = 0;
  for (const document of text.split(/(?=^---)/m)) {
    for (const each of NO_SUBSTITUTION.test(document) ? [] : expansionsIn(document)) {
      const text = "name" in each ? expand(each, ({ name }) => variables.get(name)) : undefined;
      if (text !== undefined) yield { start: from + each.start, end: from + each.end, text };
    }
    from += document.length;
  }
}

function sopsMember(source: Source): Replacement[] {
  const [document] = readDocuments(source);
  const { key, value, exact } = (document && "value" in document && document.placeOf(["sops"])) || {};
  if (!exact || !key || !value) return [];
  const [before, end] = [
    source.text.slice(0, key.start).trimEnd(),
    scanJson(source.text, value.start).end ?? value.end,
  ];
  const isLast = source.text.slice(end).trimStart().startsWith("}");
  return [
    { start: isLast ? before.length - 1 : key.start, end: isLast ? end : source.text.indexOf(",", end) + 1, text: "" },
  ];
}

export const isEncrypted = ({ text }: Source): boolean => text.includes("ENC[AES256_GCM,");

function withoutSops(source: Source): Replacement[] {
  const { text } = source;
  const blocks = isJson(text)
    ? sopsMember(source)
    : [...text.matchAll(SOPS_BLOCK)].map((block) => replacing(block, ""));
  return [...blocks, ...[...text.matchAll(ENCRYPTED)].map((value) => replacing(value, WAS_ENCRYPTED))];
}

/** What is within a replacement was written as the whole of what it replaced. */
function writtenSpan(offset: number, replacements: readonly Replacement[]): Span {
  let shift = 0;
  for (const replacement of replacements) {
    const { start, end, text } = replacement;
    if (offset < start + shift) break;
    if (offset < start + shift + text.length) return replacement;
    shift += text.length - (end - start);
  }
  return { start: offset - shift, end: offset - shift + 1 };
}

/** A text as the cluster will get it, as far as that can be known here. */
export function resolved(unit: Unit, variables: Variables = new Map()): Unit {
  const { source: written } = unit;
  const found = isEncrypted(written) ? withoutSops(written) : [];
  const wanted = variables.size > 0 ? [...found, ...substitutions(written.text, variables)] : found;
  if (wanted.length === 0) return unit;

  const replacements: Replacement[] = [];
  let [text, from] = ["", 0];
  for (const replacement of wanted.sort((left, right) => left.start - right.start)) {
    if (replacement.start < from) continue;
    replacements.push(replacement);
    [text, from] = [text + written.text.slice(from, replacement.start) + replacement.text, replacement.end];
  }
  const source = new Source(written.name, text + written.text.slice(from));
  const origin: Origin = (at, path) => {
    const { start, end } = source.span(at);
    const position = written.position({
      start: Math.min(writtenSpan(start, replacements).start, written.text.trimEnd().length - 1),
      end: writtenSpan(end - 1, replacements).end,
    });
    return placeIn(unit, position, path);
  };
  return { ...unit, source, origin };
}
