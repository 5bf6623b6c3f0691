import { nameOf, namespaceOf } from "../kubernetes/identity.ts";
import type { Kind } from "../kubernetes/kinds.ts";
import type { Received } from "../kubernetes/receive.ts";
import type { Manifest } from "../manifest/manifest.ts";
import type { Operation } from "../policy/request.ts";
import type { FieldPath } from "../primitives/field-path.ts";
import type { JsonObject } from "../primitives/json.ts";
import { lazy } from "../primitives/lazy.ts";

export interface GroupVersionResource {
  readonly group: string;
  readonly version: string;
  readonly resource: string;
}

/** One request to a cluster: a real one, or the one that applying a manifest would make. */
export interface Subject {
  readonly kind: Kind;
  readonly resource: GroupVersionResource;
  readonly subresource: string;
  readonly operation: Operation;
  readonly name: string;
  /** Empty for an object that has none. */
  readonly namespace: string;
  readonly username: string;
  readonly object: JsonObject | null;
  readonly oldObject: JsonObject | null;
  /** An API server sent it, so its resource and scope are no guess. */
  readonly isLive: boolean;
  /** Where the request defines the same object before this one. */
  readonly earlierCopy?: string | undefined;
  /** Where it is written, if it is no real request. */
  readonly manifest?: Manifest | undefined;
  /** For what a controller would make: of which object, and from which of its fields. */
  readonly made?: { readonly owner: Subject; readonly at: FieldPath } | undefined;
  /** The `request` of expressions. */
  request(): JsonObject;
}

export interface User extends JsonObject {
  username: string;
  groups: string[];
}

/** Nobody is signed in when a file is judged, so no rule can mistake it for a privileged request. */
const USER: User = { username: "kubeverdict", groups: ["system:authenticated"] };

export function manifestSubject(
  { object, oldObject }: Received,
  kind: Kind,
  { manifest, earlierCopy }: Pick<Subject, "manifest" | "earlierCopy"> = {},
  user: User = USER,
): Subject {
  const { group, version } = kind;
  const resource = { group, version, resource: kind.resource };
  const operation = oldObject ? "UPDATE" : "CREATE";
  const name = nameOf(object);
  const namespace = namespaceOf(object);
  const request = lazy(() => {
    const gvk = { group, version, kind: kind.kind };
    // The server takes a Namespace to be in itself.
    const requestNamespace = resource.resource === "namespaces" && group === "" ? name : namespace;
    return {
      kind: gvk,
      requestKind: gvk,
      resource,
      requestResource: resource,
      name,
      ...(requestNamespace && { namespace: requestNamespace }),
      operation,
      userInfo: user,
      dryRun: false,
      options: { apiVersion: "meta.k8s.io/v1", kind: oldObject ? "UpdateOptions" : "CreateOptions" },
    };
  });
  const { username } = user;
  return {
    kind,
    resource,
    subresource: "",
    operation,
    name,
    namespace,
    username,
    object,
    oldObject,
    isLive: false,
    earlierCopy,
    manifest,
    request,
  };
}
