import { namespaceOf } from "../../../kubernetes/identity.ts";
import type { Manifest } from "../../../manifest/manifest.ts";
import { allOf, type Filter } from "../../validating/filter.ts";
import type { Intake } from "../importer.ts";

// What Kyverno's chart keeps from every policy, unless it is told otherwise.
const NAMESPACES = ["kube-system", "kube-public", "kube-node-lease", "kyverno"];
const KINDS = ["Event", "Node", "APIService", "Binding", "ReplicaSet"];

const isSeen: Filter = ({ namespace, kind }) => !NAMESPACES.includes(namespace) && !KINDS.includes(kind.kind);

/** The requests that reach a policy at all. One that is given with no namespace goes wherever it is applied. */
export function reachOf({ object }: Manifest, { isDeployed, isNamespaced }: Intake): Filter | undefined {
  if (!isDeployed && !isNamespaced) return undefined;
  const own = namespaceOf(object) || (isDeployed ? "default" : undefined);
  return allOf(isDeployed && isSeen, isNamespaced && (({ namespace }) => (own ? namespace === own : namespace !== "")));
}
