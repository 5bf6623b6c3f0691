import { type JsonObject, objectOrEmpty, stringOrEmpty } from "../primitives/json.ts";

/** The core group is the empty string. */
export interface GroupVersionKind {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

export function groupVersionKind(object: JsonObject): GroupVersionKind {
  const apiVersion = stringOrEmpty(object.apiVersion);
  const slash = apiVersion.indexOf("/");
  return {
    group: apiVersion.slice(0, Math.max(0, slash)),
    version: apiVersion.slice(slash + 1),
    kind: stringOrEmpty(object.kind),
  };
}

export function apiVersionOf({ group, version }: Omit<GroupVersionKind, "kind">): string {
  return group === "" ? version : `${group}/${version}`;
}

/** Names a kind in all its versions, as `apps/Deployment` or `core/Pod`. */
export function groupKindOf({ group, kind }: Omit<GroupVersionKind, "version">): string {
  return `${group || "core"}/${kind}`;
}

export function typeIdOf({ group, version, kind }: GroupVersionKind): string {
  return `${group || "core"}/${version}/${kind}`;
}

export const metadataOf = (object: JsonObject | undefined): JsonObject => objectOrEmpty(object?.metadata);
export const nameOf = (object: JsonObject | undefined): string => stringOrEmpty(metadataOf(object).name);
export const namespaceOf = (object: JsonObject | undefined): string => stringOrEmpty(metadataOf(object).namespace);
export const labelsOf = (object: JsonObject | undefined): JsonObject => objectOrEmpty(metadataOf(object).labels);
