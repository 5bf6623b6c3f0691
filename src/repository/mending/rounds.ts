import type { Finding, Verdict } from "../../engine/verdict.ts";
import { mendSource } from "../../manifest/editing/mend.ts";
import { Source } from "../../manifest/source.ts";
import type { Judged } from "../judge.ts";
import type { Tree } from "../tree.ts";
import { grouped, nameOf, objections } from "./review.ts";

/** One run over a state of the files. */
export interface Run {
  readonly tree: Tree;
  readonly verdict: Verdict;
  readonly judged: readonly Judged[];
}

export interface Mending<State extends Run> {
  /** That of the files as they are to be. Nothing has been written. */
  readonly last: State;
  readonly mended: number;
  /** Why each finding of that run stays, though it has an edit that is allowed. */
  readonly refusals: ReadonlyMap<Finding, string>;
}

/** Rules whose edits undo each other would never come to rest. */
const MOST_ROUNDS = 100;
const UNWRITABLE =
  "the file cannot take that edit, as when the value comes from a variable, an alias shares it, or the file is encrypted.";

/** Several objects can lead to one edit of a file, which is then made or dropped for all. */
const placeOf = ({ file, line, column, rule }: Finding): string => `${file}:${line}:${column} ${rule}`;

/** Each finding, under a name that it keeps when lines move. */
function* named({ judged }: Run, canMend: (finding: Finding) => boolean): Generator<[Finding, string]> {
  for (const { scope, result, isShown } of judged)
    for (const finding of isShown ? result.findings : [])
      if (canMend(finding)) yield [finding, `${scope} ${nameOf(result)} ${finding.rule} ${finding.path}`];
}

/** A round that is tried again gives most files the same findings as before. */
const attempts = new WeakMap<Source, { findings: readonly Finding[]; source: Source; mended: readonly Finding[] }>();

function attempt(source: Source, findings: readonly Finding[]): { source: Source; mended: readonly Finding[] } {
  const known = attempts.get(source);
  if (known?.findings.length === findings.length && known.findings.every((each, index) => each === findings[index]))
    return known;
  const { text, mended } = mendSource(source, findings);
  const made = { findings, source: new Source(source.name, text), mended };
  attempts.set(source, made);
  return made;
}

function edited(tree: Tree, findings: readonly Finding[]): { tree: Tree; mended: Set<Finding> } {
  const [sources, mended] = [[] as Source[], new Set<Finding>()];
  for (const [source, own] of grouped(findings, ({ file = "" }) => tree.source(file))) {
    const result = attempt(source, own);
    if (result.mended.length > 0) sources.push(result.source);
    for (const finding of result.mended) mended.add(finding);
  }
  return { tree: tree.with(sources), mended };
}

/**
 * Mends and judges in turn, until nothing changes. When a round brings an objection, half of its suspects wait and the
 * round is tried again, so one bad edit costs few runs and takes no good one with it.
 */
export async function mendAll<State extends Run>(
  first: State,
  run: (tree: Tree) => Promise<State>,
  isAllowed: (finding: Finding) => boolean,
): Promise<Mending<State>> {
  const canMend = (finding: Finding): boolean => finding.mend !== undefined && isAllowed(finding);
  const [dropped, waiting] = [new Map<string, string>(), new Set<string>()];
  let [last, total] = [first, 0];
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const names = new Map(named(last, canMend));
    const barred = new Set([...names].flatMap(([finding, name]) => (dropped.has(name) ? placeOf(finding) : [])));
    const chosen = [...names.keys()].filter((each) => !barred.has(placeOf(each)) && !waiting.has(placeOf(each)));
    const { tree, mended } = edited(last.tree, chosen);
    if (mended.size === 0 && waiting.size === 0) break;
    const next = mended.size > 0 ? await run(tree) : last;
    const raised = next === last ? [] : objections(last.judged, next.judged, mended, canMend);
    for (const { suspects, reason } of raised) {
      const places = [...new Set(suspects.map(placeOf))];
      if (places.length === 1) for (const finding of suspects) dropped.set(names.get(finding) ?? "", reason);
      else for (const place of places.slice(places.length >> 1)) waiting.add(place);
    }
    if (raised.length > 0) continue;
    [last, total] = [next, total + new Set([...mended].map(placeOf)).size];
    waiting.clear();
  }
  const left = [...named(last, canMend)];
  const reasons = new Map(
    left.flatMap(([finding, name]) => (dropped.has(name) ? [[placeOf(finding), dropped.get(name)]] : [])),
  );
  const refusals = new Map(left.map(([finding]) => [finding, reasons.get(placeOf(finding)) ?? UNWRITABLE]));
  return { last, mended: total, refusals };
}
