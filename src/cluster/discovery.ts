import { listOrEmpty, objectOrEmpty, objectsIn, stringOrEmpty } from "../primitives/json.ts";
import { type ClusterApi, ClusterError, type Resource } from "./api.ts";

/** The versions of each API group, the preferred one first. The core group is `core`. */
export async function groupVersions(api: ClusterApi): Promise<Map<string, string[]>> {
  const groups = objectsIn((await api.send("GET", "/apis")).groups).map(({ name, preferredVersion, versions }) => {
    const all = [objectOrEmpty(preferredVersion), ...objectsIn(versions)].map(({ groupVersion }) =>
      stringOrEmpty(groupVersion),
    );
    return [stringOrEmpty(name), [...new Set(all.filter(Boolean))]] as [string, string[]];
  });
  return new Map([["core", ["v1"]], ...groups]);
}

/** The kinds of a group that can be listed, each in the first of these versions that has it. */
export async function resourcesIn(api: ClusterApi, apiVersions: readonly string[]): Promise<Resource[]> {
  const found = new Map<string, Resource>();
  for (const apiVersion of apiVersions) {
    const { resources } = await api.send("GET", `/${apiVersion.includes("/") ? "apis" : "api"}/${apiVersion}`);
    for (const { name, kind, namespaced, verbs } of objectsIn(resources)) {
      const resource = {
        apiVersion,
        kind: stringOrEmpty(kind),
        resource: stringOrEmpty(name),
        namespaced: namespaced === true,
      };
      if (listOrEmpty(verbs).includes("list") && !resource.resource.includes("/") && !found.has(resource.kind))
        found.set(resource.kind, resource);
    }
  }
  return [...found.values()];
}

/** Finds a kind such as `apps/Deployment`. Nothing when the cluster does not serve it. */
export async function findResource(api: ClusterApi, groupKind: string): Promise<Resource | undefined> {
  const [group = "", kind] = groupKind.split("/");
  const versions = group === "core" ? ["v1"] : ((await groupVersions(api)).get(group) ?? []);
  return (await resourcesIn(api, versions)).find((resource) => resource.kind === kind);
}

export const isRefusal = (error: unknown): error is ClusterError =>
  error instanceof ClusterError && error.status !== undefined;
