import type { Diagnostic } from "../primitives/diagnostic.ts";
import { type JsonObject, objectOrEmpty, objectsIn, stringOrEmpty } from "../primitives/json.ts";
import { nearest } from "../primitives/suggestion.ts";
import { enumerate, quote } from "../primitives/wording.ts";
import { derived } from "./codes.ts";
import { apiVersionOf, type GroupVersionKind, nameOf } from "./identity.ts";

/** An item of what a server answers at `/apis`. Facts of this kind list all the kinds that a cluster has. */
export const DISCOVERY_KIND = "apidiscovery.k8s.io/APIGroupDiscovery";

export const kindsInDiscovery = (group: JsonObject): GroupVersionKind[] =>
  objectsIn(group.versions).flatMap(({ version, resources }) =>
    objectsIn(resources).map(({ responseKind }) => ({
      group: nameOf(group),
      version: stringOrEmpty(version),
      kind: stringOrEmpty(objectOrEmpty(responseKind).kind),
    })),
  );

export function asDiscovery(kinds: readonly GroupVersionKind[]): JsonObject {
  const items = [...new Set(kinds.map(({ group }) => group))].map((name) => ({
    metadata: { name },
    versions: kinds
      .filter(({ group }) => group === name)
      .map(({ version, kind }) => ({ version, resources: [{ responseKind: { kind } }] })),
  }));
  return { apiVersion: "apidiscovery.k8s.io/v2", kind: "APIGroupDiscoveryList", items };
}

/** The kind that was most likely meant: the same one in a group that is spelt alike, or a like one in the same group. */
function meant(
  { group, kind }: GroupVersionKind,
  served: readonly GroupVersionKind[],
  mostEdits?: number,
): { field: string; name: string } | undefined {
  const namesakes = served.filter((each) => each.kind === kind).map((each) => each.group);
  const otherGroup = nearest(group, namesakes, mostEdits);
  if (otherGroup !== undefined) return { field: "apiVersion", name: otherGroup };
  const siblings = served.filter((each) => each.group === group).map((each) => each.kind);
  const otherKind = nearest(kind, siblings, mostEdits);
  return otherKind === undefined ? undefined : { field: "kind", name: otherKind };
}

/**
 * What a cluster that serves these kinds has against another. `gap` says why the list may fall short. Then only a slip
 * of one letter is denied: two already part TCPRoute from UDPRoute.
 */
export function absenceProblem(
  gvk: GroupVersionKind,
  served: readonly GroupVersionKind[],
  gap: string | undefined,
): Diagnostic | undefined {
  const versions = served.filter(({ group, kind }) => group === gvk.group && kind === gvk.kind);
  if (versions.some(({ version }) => version === gvk.version)) return undefined;
  const lack = `The cluster has no ${gvk.kind} in ${quote(apiVersionOf(gvk))}, and nothing here installs it.`;
  const isCertain = gap === undefined || (versions.length === 0 && meant(gvk, served, 1) !== undefined);
  const [action, doubt] = isCertain ? (["deny", ""] as const) : (["warn", ` Only a warning: ${gap}`] as const);
  if (versions.length > 0) {
    const fix = `Use ${enumerate([...new Set(versions.map(apiVersionOf))], "or")}.`;
    return { rule: derived("api-not-served"), action, path: ["apiVersion"], message: lack + doubt, fix };
  }
  const other = meant(gvk, served);
  return {
    rule: derived("unknown-kind"),
    action,
    path: [other?.field ?? "kind"],
    message: `${lack}${other ? ` Did you mean ${quote(other.name)}?` : ""}${doubt}`,
    fix: `${other ? `Correct ${other.field}, or install` : "Install"} its CRD. If the cluster has it by now, renew the snapshot.`,
  };
}
