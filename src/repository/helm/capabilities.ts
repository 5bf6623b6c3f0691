import type { Unknown } from "../../engine/unknowns.ts";
import { kindsServedBy } from "../../kubernetes/availability.ts";
import { Definition } from "../../kubernetes/custom/definition.ts";
import { apiVersionOf, type GroupVersionKind } from "../../kubernetes/identity.ts";
import { type JsonObject, stringOrEmpty } from "../../primitives/json.ts";
import type { Release } from "../../primitives/release.ts";
import type { Chart } from "./chart.ts";

/** What `.Capabilities.APIVersions` holds in a cluster: each version of a group, alone and with each of its kinds. */
export function apiVersionsOf(
  release: Release,
  crds: readonly JsonObject[],
  others: readonly GroupVersionKind[],
): Set<string> {
  const custom = crds
    .map((crd) => new Definition(crd))
    .flatMap(({ group, kind, versions }) => [...versions.keys()].map((version) => ({ group, version, kind })));
  const kinds = [...kindsServedBy(release), ...custom, ...others];
  return new Set(kinds.flatMap((each) => [apiVersionOf(each), `${apiVersionOf(each)}/${each.kind}`]));
}

/** With no cluster, helm claims every version that Kubernetes ever had, and none can be taken off its list. */
export function doubtsAboutVersion(object: JsonObject, chart: Chart, served: ReadonlySet<string>): Unknown[] {
  const apiVersion = stringOrEmpty(object.apiVersion);
  if (served.has(apiVersion) || !chart.templates().some(({ text }) => text.includes(`Has "${apiVersion}"`))) return [];
  const message = `The chart asks whether the cluster has ${apiVersion}, and only a cluster can say no.`;
  return [{ path: [], reason: "needs-rendering", message }];
}
