import { allOf, type Filter } from "../../validating/filter.ts";
import type { Intake } from "../importer.ts";

// What Kyverno's chart keeps from every policy, unless it is told otherwise.
const NAMESPACES = ["kube-system", "kube-public", "kube-node-lease", "kyverno"];
const KINDS = ["Event", "Node", "APIService", "Binding", "ReplicaSet"];

const isSeen: Filter = ({ namespace, kind }) => !NAMESPACES.includes(namespace) && !KINDS.includes(kind.kind);

/** The requests that reach a policy at all. A namespaced one that names no namespace goes wherever it is applied. */
export function reachOf(
  namespace: string | undefined,
  { isDeployed }: Intake,
  isNamespaced: boolean,
): Filter | undefined {
  if (!isDeployed && !isNamespaced) return undefined;
  return allOf(
    isDeployed && isSeen,
    isNamespaced && ((candidate) => candidate.namespace === (namespace ?? (candidate.namespace || undefined))),
  );
}
