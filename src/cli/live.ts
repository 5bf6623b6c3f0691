import type { ClusterApi, Resource } from "../cluster/api.ts";
import { groupVersions, isRefusal, resourcesIn } from "../cluster/discovery.ts";
import { readFacts } from "../cluster/facts.ts";
import { ClusterFacts } from "../engine/cluster-facts.ts";
import { evaluate } from "../engine/evaluate.ts";
import { factNeeds } from "../engine/fact-needs.ts";
import { type RequestRule, requestNeeds } from "../engine/request-needs.ts";
import type { Finding, Verdict } from "../engine/verdict.ts";
import { groupKindOf, groupVersionKind, metadataOf } from "../kubernetes/identity.ts";
import { POD_TEMPLATES } from "../kubernetes/workloads.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { Source } from "../manifest/source.ts";
import { SERVER_MODULE } from "../policy/module/module.ts";
import type { Selection } from "../policy/selection.ts";
import { InputError } from "../primitives/errors.ts";
import { type JsonObject, objectsIn, omit } from "../primitives/json.ts";

/** These come and go by the thousand, and nobody writes them. */
const TRANSIENT = ["events", "leases"];

export interface LiveObjects {
  readonly objects: readonly JsonObject[];
  readonly facts: ClusterFacts;
  /** What could not be read. */
  readonly notes: readonly string[];
}

function isWanted({ apiVersion, resource }: Resource, rules: readonly RequestRule[]): boolean {
  const { group } = groupVersionKind({ apiVersion });
  const lists = (values: readonly string[], value: string): boolean => values.includes("*") || values.includes(value);
  return (
    !TRANSIENT.includes(resource) &&
    rules.some(({ apiGroups, resources }) => lists(apiGroups, group) && lists(resources, resource))
  );
}

/** A Deployment speaks for its ReplicaSets and their Pods. */
function isMadeByWorkload(object: JsonObject): boolean {
  const isWorkload = (owner: JsonObject): boolean =>
    POD_TEMPLATES.has(groupKindOf(groupVersionKind(owner))) && owner.kind !== "Pod";
  return objectsIn(metadataOf(object).ownerReferences).some((owner) => owner.controller === true && isWorkload(owner));
}

/** Reads all that these selections have anything to say about, with the facts that they need. */
export async function readLive(
  api: ClusterApi,
  selections: readonly Selection[],
  namespace: string | undefined,
): Promise<LiveObjects> {
  const needs = [
    ...new Map(selections.flatMap(factNeeds).map((need) => [`${need.kind} ${need.namespace}`, need])).values(),
  ];
  const { objects: factObjects, covered, refusals } = await readFacts(api, needs);
  const facts = ClusterFacts.of(
    factObjects,
    covered.map((need) => ({ ...need, freshUntil: Infinity })),
  );
  const rules = selections.flatMap((selection) => requestNeeds(selection, facts.catalog()));
  const [lists, notes]: [JsonObject[][], string[]] = [[], [...refusals]];
  const noting = async <T>(what: string, read: () => Promise<T[]>): Promise<T[]> =>
    read().catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      notes.push(`${what} was not judged. ${error.message}`);
      return [];
    });
  for (const [group, versions] of await groupVersions(api)) {
    if (!rules.some(({ apiGroups }) => apiGroups.includes("*") || apiGroups.includes(group === "core" ? "" : group)))
      continue;
    for (const resource of await noting(group, () => resourcesIn(api, versions))) {
      if (!isWanted(resource, rules) || (namespace && !resource.namespaced)) continue;
      lists.push(await noting(resource.kind, async () => (await api.list(resource, namespace)).objects));
    }
  }
  const objects = lists.flat().filter((object) => !isMadeByWorkload(object));
  if (objects.length === 0)
    throw new InputError(["The cluster holds nothing that these policies judge.", ...notes].join(" "));
  return { objects, facts, notes };
}

/** The server has already validated what it holds, and there is no file to point into. */
export function judgeLive({ objects, facts, notes }: LiveObjects, selection: Selection): Verdict {
  const lean = objects.map((object) => ({ ...object, metadata: omit(metadataOf(object), ["managedFields"]) }));
  const verdict = evaluate({
    manifests: lean.map((object) => new Source("cluster", toJsonText(object))),
    cluster: facts,
    selection: { ...selection, modules: selection.modules.filter(({ module }) => module.name !== SERVER_MODULE) },
    notes,
    now: new Date(),
    unlimited: true,
  });
  const placeless = <T extends Partial<Finding>>({ file, line, column, endColumn, ...rest }: T): T => rest as T;
  const results = verdict.results.map((result) => ({
    ...placeless(result),
    findings: result.findings.map(placeless),
    exempted: result.exempted.map(placeless),
  }));
  return { ...verdict, results };
}
