import type { Finding, Result, Verdict } from "../engine/verdict.ts";
import type { Source } from "../manifest/source.ts";
import { hashOf } from "../primitives/hash.ts";
import { count } from "../primitives/wording.ts";
import { describeObject, describeProfile } from "./plain.ts";

const SEVERITY = { deny: 0, warn: 1, audit: 2 };

export interface Entry<Item extends Finding = Finding> {
  readonly result: Result;
  readonly finding: Item;
}

/** Every finding with its object, the most severe first. */
export function entriesOf({ results }: Verdict): Entry[] {
  return results
    .flatMap((result) => result.findings.map((finding) => ({ result, finding })))
    .sort((left, right) => SEVERITY[left.finding.action] - SEVERITY[right.finding.action]);
}

/** `Deployment shop/web of overlays/prod, spec.replicas` */
export function describePlace({ result, finding }: Entry): string {
  return [describeObject(result) + (result.root ? ` of ${result.root}` : ""), finding.path].filter(Boolean).join(", ");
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
    const identity = [entry.finding.rule, portableName(entry.finding.file ?? ""), describePlace(entry)].join("\n");
    seen.set(identity, (seen.get(identity) ?? 0) + 1);
    return hashOf(`${identity}\n${seen.get(identity)}`);
  };
}

/** Each cause of a skip once, with the objects that it touches. */
export function skipGroups({ results }: Verdict): { rule: string; message: string; which: string }[] {
  const groups = new Map<string, { rule: string; message: string; objects: Result[] }>();
  for (const result of results) {
    for (const { rule, message } of result.skipped) {
      const group = groups.get(`${rule} ${message}`) ?? { rule, message, objects: [] };
      groups.set(`${rule} ${message}`, group);
      group.objects.push(result);
    }
  }
  return [...groups.values()].map(({ objects, ...group }) => {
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
}: Verdict): string {
  const by = profile.revision === undefined ? "" : ` by ${describeProfile(profile)}`;
  const figures = [
    `${denied} denied`,
    `${warned} with warnings`,
    ...(skipped > 0 ? [`${skipped} not fully checked`] : []),
  ];
  return `${count(objects, "object")} for Kubernetes ${kubernetes}${by}; ${figures.join(", ")}`;
}
