import type { Finding, Result, Skip, Verdict } from "../engine/verdict.ts";
import type { Source } from "../manifest/source.ts";
import { hashOf } from "../primitives/hash.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { count, enumerate } from "../primitives/wording.ts";
import { describeObject, describeProfile } from "./plain.ts";

const SEVERITY = { deny: 0, warn: 1, audit: 2 };

export interface Entry<Item extends Finding = Finding> {
  readonly result: Result;
  readonly finding: Item;
  /** The further objects of environments that have the same finding at the same place. */
  readonly others?: Result[];
}

/** Every finding with its object, in order. A fault in what environments or a chart's trials share comes once. */
export function findingsOf({ results }: Verdict): Entry[] {
  const shared = new Map<string, Required<Entry>>();
  return results.flatMap((result) =>
    result.findings.flatMap((finding): Entry | [] => {
      const { environment, root, kind, namespace, name } = result;
      if (environment === undefined && root === undefined) return { result, finding };
      const { rule, action, message, path, file, line, column } = finding;
      const key = [
        rule,
        action,
        message,
        path,
        file,
        line,
        column,
        kind,
        ...(environment ? [] : [root, namespace, name]),
      ].join("\n");
      const entry = getOrCreate(shared, key, () => ({ result, finding, others: [] }));
      if (entry.finding === finding) return entry;
      if (environment) entry.others.push(result);
      return [];
    }),
  );
}

/** The same, with the most severe first. */
export const entriesOf = (verdict: Verdict): Entry[] =>
  findingsOf(verdict).sort((left, right) => SEVERITY[left.finding.action] - SEVERITY[right.finding.action]);

/** `Deployment shop/web of overlays/prod, spec.replicas` */
function describeField({ result, finding }: Entry): string {
  return [describeObject(result) + (result.root ? ` of ${result.root}` : ""), finding.path].filter(Boolean).join(", ");
}

/** The same, and then `(live and test)` for the environments that it reaches. */
export function describePlace(entry: Entry): string {
  const { result, others = [] } = entry;
  if (result.environment === undefined) return describeField(entry);
  const environments = enumerate(
    [...new Set([result, ...others].flatMap(({ environment }) => environment ?? []))],
    "and",
  );
  const more = others.filter(({ environment }) => environment === result.environment).length;
  return `${describeField(entry)} (${more > 0 ? `and ${count(more, "more object")}, ` : ""}in ${environments})`.trimStart();
}

/** A file's name as code hosts want it. */
export const portableName = (file: string): string => file.replaceAll("\\", "/").replace(/^(\.\/)+/, "");

/** A name that two files share cannot say which one to quote. */
export function byUniqueName(sources: readonly Source[]): Map<string, Source | undefined> {
  const named = new Map<string, Source | undefined>();
  for (const source of sources) named.set(source.name, named.has(source.name) ? undefined : source);
  return named;
}

/** Names findings so that each keeps its name when lines move, and no two share one. */
export function fingerprinter(): (entry: Entry) => string {
  const seen = new Map<string, number>();
  return (entry) => {
    const identity = [entry.finding.rule, portableName(entry.finding.file ?? ""), describeField(entry)].join("\n");
    seen.set(identity, (seen.get(identity) ?? 0) + 1);
    return hashOf(`${identity}\n${seen.get(identity)}`);
  };
}

export interface SkipGroup extends Skip {
  readonly objects: readonly Result[];
  /** The one object, or how many there are. */
  readonly which: string;
}

/** Each cause of a skip once, with the objects that it touches. */
export function skipGroups({ results }: Verdict): SkipGroup[] {
  const groups = new Map<string, Skip & { objects: Result[] }>();
  for (const result of results) {
    for (const { rule, reason, message } of result.skipped) {
      const group = groups.get(`${rule} ${message}`) ?? { rule, reason, message, objects: [] };
      groups.set(`${rule} ${message}`, group);
      group.objects.push(result);
    }
  }
  return [...groups.values()].map((group) => {
    const { objects } = group;
    const [only, another] = objects;
    return {
      ...group,
      which: only && !another ? describeObject(only) || (only.file ?? "") : count(objects.length, "object"),
    };
  });
}

/** `2 objects for Kubernetes 1.34; 1 denied, 0 with warnings` */
export function describeSummary({
  summary: { objects, denied, warned, skipped },
  kubernetes,
  profile,
  environments = [],
}: Verdict): string {
  const releases = enumerate([...new Set([kubernetes, ...environments.map((each) => each.kubernetes)])].sort(), "and");
  const by = profile.revision === undefined ? "" : ` by ${describeProfile(profile)}`;
  const figures = [
    `${denied} denied`,
    `${warned} with warnings`,
    ...(skipped > 0 ? [`${skipped} not fully checked`] : []),
  ];
  return `${count(objects, "object")} for Kubernetes ${releases}${by}; ${figures.join(", ")}`;
}
