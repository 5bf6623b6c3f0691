import type { Span } from "../../primitives/diagnostic.ts";
import { type Edit, type Mend, withEdits } from "../../primitives/edit.ts";
import { childAt, parsePath, valueAt } from "../../primitives/field-path.ts";
import { jsonEquals } from "../../primitives/json.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import type { Source } from "../source.ts";
import { type Body, splitDocuments } from "../split.ts";
import { UnreadableError } from "../unreadable.ts";
import { alignedEdits, stringAround } from "./alignment.ts";
import { type Change, editDocument } from "./document.ts";
import { Draft } from "./draft.ts";
import { type Splice, spliced } from "./splices.ts";

/** What the editor needs of a finding. */
export interface Mendable {
  readonly path: string;
  readonly line?: number | undefined;
  readonly column?: number | undefined;
  readonly mend?: Mend | undefined;
}

export interface Mended<Item> {
  readonly text: string;
  readonly mended: readonly Item[];
}

interface Spliced<Item> {
  readonly splices: readonly Splice[];
  readonly mended: readonly Item[];
}

const joined = <Item>(parts: readonly Spliced<Item>[]): Spliced<Item> => ({
  splices: parts.flatMap(({ splices }) => splices),
  mended: parts.flatMap(({ mended }) => mended),
});

/** The code that authenticates a SOPS file covers its plain values too. */
const isEncrypted = (draft: Draft): boolean => childAt(childAt(draft.value(), "sops"), "mac") !== undefined;

/** The finding is about what `${NAME}` became, and to write that in its place would lose the variable. */
function replacesVariable(edit: Edit, draft: Draft): boolean {
  const written = valueAt(draft.value(), edit.path);
  return edit.op === "set" && typeof written === "string" && written.includes("${");
}

const changesNothing = (change: Change, draft: Draft): boolean =>
  jsonEquals(withEdits(draft.value(), change), draft.value());

/** The lines of a `|` string that holds YAML are a document as they stand, however far they are indented. */
function mendString<Item extends Mendable>(
  text: string,
  node: Span,
  offsets: ReadonlyMap<Item, number>,
): Spliced<Item> {
  const start = node.start + (/^\|.*\r?\n/.exec(text.slice(node.start, node.end))?.[0].length ?? Infinity);
  const within = new Map([...offsets].flatMap(([finding, at]) => (at < start ? [] : [[finding, at - start] as const])));
  return within.size > 0 ? mendBody(text, { start, end: node.end, syntax: "yaml" }, within) : joined([]);
}

function mendDocument<Item extends Mendable>(draft: Draft, offsets: ReadonlyMap<Item, number>): Mended<Item> {
  const [findings, strings] = [new Map<Change, Item>(), new Map<Span, Map<Item, number>>()];
  for (const [finding, offset] of isEncrypted(draft) ? [] : offsets) {
    const path = parsePath(finding.path);
    if (!path || !finding.mend) continue;
    const around = stringAround(draft.root(), offset, path);
    if (around) {
      getOrCreate(strings, around, () => new Map()).set(finding, offset);
      continue;
    }
    const change = alignedEdits(draft, offset, path, finding.mend.edits);
    if (change && !changesNothing(change, draft) && !change.some((edit) => replacesVariable(edit, draft)))
      findings.set(change, finding);
  }
  // The other findings wait for the next call, since their places move.
  const inner = joined([...strings].map(([node, within]) => mendString(draft.text, node, within)));
  if (inner.mended.length > 0) return { text: spliced(draft.text, inner.splices), mended: inner.mended };
  const { draft: edited, made } = editDocument(draft, [...findings.keys()]);
  return {
    text: edited.text,
    mended: edited.text === draft.text ? [] : made.map((change) => findings.get(change) as Item),
  };
}

function mendBody<Item extends Mendable>(
  whole: string,
  { start, end, syntax }: Pick<Body, "start" | "end" | "syntax">,
  offsets: ReadonlyMap<Item, number>,
): Spliced<Item> {
  const before = whole.slice(start, end);
  try {
    const { text, mended } = mendDocument(new Draft(before, syntax), offsets);
    return { splices: mended.length > 0 ? [difference(before, text, start)] : [], mended };
  } catch (error) {
    // A template is no YAML, and stays as it is.
    if (error instanceof UnreadableError) return joined([]);
    throw error;
  }
}

/** Edits a text by the findings on it. Each call starts from the text as it was given. */
export class Mender {
  private readonly source: Source;
  private readonly bodies: readonly Body[];

  constructor(source: Source) {
    this.source = source;
    this.bodies = [...splitDocuments(source.text)].filter((piece): piece is Body => "end" in piece);
  }

  /** Each splice is the least that turns one document into its mended form. */
  splicesFor<Item extends Mendable>(findings: readonly Item[]): Spliced<Item> {
    return joined([...this.byDocument(findings)].map(([body, offsets]) => mendBody(this.source.text, body, offsets)));
  }

  /** How much text each edit of a finding takes to read again. */
  sizeOfDocument(finding: Mendable): number {
    const [body] = this.byDocument([finding]).keys();
    return body ? body.end - body.start : 0;
  }

  private byDocument<Item extends Mendable>(findings: readonly Item[]): Map<Body, Map<Item, number>> {
    const grouped = new Map<Body, Map<Item, number>>();
    for (const finding of findings) {
      const { line, column, mend } = finding;
      if (!mend || line === undefined || column === undefined) continue;
      const { start } = this.source.span({ line, column, endColumn: column });
      const body = this.bodies.find(({ end }) => start < end);
      if (body) getOrCreate(grouped, body, () => new Map()).set(finding, start - body.start);
    }
    return grouped;
  }
}

function difference(before: string, after: string, offset: number): Splice {
  const most = Math.min(before.length, after.length);
  // A character of two code units, or a CRLF, is not cut in two.
  const cuts = (at: number): boolean => /^(\r\n|[\ud800-\udbff].)$/s.test(before.slice(Math.max(at - 1, 0), at + 1));
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  if (cuts(head)) head--;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  if (tail > 0 && cuts(before.length - tail)) tail--;
  return { start: offset + head, end: offset + before.length - tail, text: after.slice(head, after.length - tail) };
}

/**
 * A text with the edits of its findings made, and no other byte changed. A finding is left out when it touches the
 * same field as an earlier one, or when its document would not read back as exactly the intended object.
 *
 * @example
 * const { text } = mendSource(new Source("app.yaml", yaml), verdict.results[0].findings);
 */
export function mendSource<Item extends Mendable>(source: Source, findings: readonly Item[]): Mended<Item> {
  const { splices, mended } = new Mender(source).splicesFor(findings);
  return { text: spliced(source.text, splices), mended };
}
