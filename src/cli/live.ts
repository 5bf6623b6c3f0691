import type { ClusterApi, Resource } from "../cluster/api.ts";
import { groupVersions, isRefusal, resourcesIn } from "../cluster/discovery.ts";
import { readFacts } from "../cluster/facts.ts";
import { ClusterFacts } from "../engine/cluster-facts.ts";
import { evaluate, toVerdict } from "../engine/evaluate.ts";
import { factNeeds } from "../engine/fact-needs.ts";
import { type RequestRule, requestNeeds } from "../engine/request-needs.ts";
import type { Finding, Result, Verdict } from "../engine/verdict.ts";
import { groupVersionKind, metadataOf } from "../kubernetes/identity.ts";
import { controllerKindOf, POD_TEMPLATES } from "../kubernetes/workloads.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { Source } from "../manifest/source.ts";
import { afterAdmission, type Selection } from "../policy/selection.ts";
import { InputError } from "../primitives/errors.ts";
import { type JsonObject, omit } from "../primitives/json.ts";

/** These come and go by the thousand, and nobody writes them. */
const TRANSIENT = ["events", "leases"];

export interface LiveObjects {
  readonly objects: readonly JsonObject[];
  readonly facts: ClusterFacts;
  /** The kinds, or whole groups, whose objects could not be read. */
  readonly unread: readonly Result[];
  /** Why some facts could not be read. */
  readonly refusals: readonly string[];
}

const NOT_READ = "not-read";

const notRead = (what: Partial<Result>, message: string): Result => ({
  ...what,
  verdict: "allow",
  findings: [],
  exempted: [],
  skipped: [{ rule: "audit", reason: NOT_READ, message }],
});

/** Whether a verdict on a cluster leaves out something that could not be read. */
export const isPartial = ({ results }: Verdict): boolean =>
  results.some(({ skipped }) => skipped.some(({ reason }) => reason === NOT_READ));

/** A pass on a part of the cluster is no pass. */
export function demandWhole(verdict: Verdict): void {
  if (isPartial(verdict))
    throw new InputError("Some of the cluster could not be read, so this is no pass. To accept that, give --partial.");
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
  const kind = controllerKindOf(object) ?? "";
  return POD_TEMPLATES.has(kind) && kind !== "core/Pod";
}

/** Reads all that these selections have anything to say about, with the facts that they need. */
export async function readLive(
  api: ClusterApi,
  selections: readonly Selection[],
  namespace: string | undefined,
): Promise<LiveObjects> {
  const needs = [
    ...new Map(
      selections
        .map(afterAdmission)
        .flatMap(factNeeds)
        .map((need) => [`${need.kind} ${need.namespace}`, need]),
    ).values(),
  ];
  const { objects: factObjects, covered, refusals } = await readFacts(api, needs);
  const facts = ClusterFacts.of(
    factObjects,
    covered.map((need) => ({ ...need, freshUntil: Infinity })),
  );
  const rules = selections.flatMap((selection) => requestNeeds(selection, facts.catalog()));
  const [lists, unread]: [JsonObject[][], Result[]] = [[], []];
  const skipping =
    (what: Partial<Result>, label: string) =>
    (error: unknown): [] => {
      if (!isRefusal(error) || error.status === 401) throw error;
      unread.push(
        notRead({ ...what, ...(namespace && { namespace }) }, `${label} could not be read. ${error.message}`),
      );
      return [];
    };
  for (const [group, versions] of await groupVersions(api)) {
    if (!rules.some(({ apiGroups }) => apiGroups.includes("*") || apiGroups.includes(group === "core" ? "" : group)))
      continue;
    for (const resource of await resourcesIn(api, versions).catch(
      skipping({ apiVersion: versions[0] }, `The group ${group}`),
    )) {
      if (!isWanted(resource, rules) || (namespace && !resource.namespaced)) continue;
      const { apiVersion, kind } = resource;
      lists.push(
        await api.list(resource, namespace).then(({ objects }) => objects, skipping({ apiVersion, kind }, kind)),
      );
    }
  }
  const objects = lists.flat().filter((object) => !isMadeByWorkload(object));
  if (objects.length + unread.length === 0)
    throw new InputError(["The cluster holds nothing that these policies judge.", ...refusals].join(" "));
  return { objects, facts, unread, refusals };
}

/** There is no file to point into. */
function resultsOf({ objects, facts }: LiveObjects, selection: Selection): Result[] {
  if (objects.length === 0) return [];
  const lean = objects.map((object) => ({ ...object, metadata: omit(metadataOf(object), ["managedFields"]) }));
  const { results } = evaluate({
    manifests: lean.map((object) => new Source("cluster", toJsonText(object))),
    cluster: facts,
    selection,
    now: new Date(),
    unlimited: true,
  });
  const placeless = <T extends Partial<Finding>>({ file, line, column, endColumn, ...rest }: T): T => rest as T;
  return results.map((result) => ({
    ...placeless(result),
    findings: result.findings.map(placeless),
    exempted: result.exempted.map(placeless),
  }));
}

export function judgeLive(live: LiveObjects, chosen: Selection): Verdict {
  const selection = afterAdmission(chosen);
  const results = resultsOf(live, selection);
  // A user of one namespace may not list Namespaces or CRDs, which is no loss while every rule could run.
  const areFactsMissed = results.some(({ skipped }) => skipped.length > 0);
  const missed = areFactsMissed ? live.refusals.map((refusal) => notRead({}, refusal)) : [];
  return toVerdict([...results, ...live.unread, ...missed], selection, areFactsMissed ? [] : live.refusals);
}
