import { groupVersionKind, nameOf, namespaceOf } from "../../kubernetes/identity.ts";
import type { Kind } from "../../kubernetes/kinds.ts";
import { Unknowable } from "../../policy/expression.ts";
import type { ClusterView, Lookup } from "../../policy/validating/cluster-view.ts";
import type { JsonObject } from "../../primitives/json.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import { isDnsLabel } from "../../primitives/names.ts";
import { type Context, NAMESPACE_KIND, unknownFacts } from "../context.ts";

function kindFor({ apiVersion, resource }: Lookup, { catalog }: Context): Kind {
  const kind = catalog.byResource(apiVersion, resource);
  if (kind) return kind;
  throw new Unknowable("no-schema", `The kind of ${resource} in ${apiVersion} is not known. Give its CRD as a fact.`);
}

function find(lookup: Lookup, context: Context): JsonObject[] {
  const [kind, { name }, { trusted }] = [kindFor(lookup, context), lookup, context];
  const { groupKind } = kind;
  if (groupKind === NAMESPACE_KIND && name !== undefined) return [context.namespaceIn(context.peers, name)];
  const namespace = (kind.namespaced && lookup.namespace) || undefined;
  const homeOf = (object: JsonObject): string => (kind.namespaced ? namespaceOf(object) || context.namespace : "");
  const found = (name === undefined ? trusted.ofKind(groupKind) : trusted.named(groupKind, name)).filter(
    (object) => namespace === undefined || homeOf(object) === namespace,
  );
  const knowledge = context.knowledgeOf(groupKind, namespace);
  if (knowledge !== "fresh") throw unknownFacts(knowledge, kind.kind);
  if (namespace === undefined || isDnsLabel(namespace))
    context.trail?.note({ kind: groupKind, namespace: namespace ?? "", name });
  // Of two copies, the later counts.
  const distinct = new Map(found.map((object) => [`${homeOf(object)} ${nameOf(object)}`, object]));
  return Array.from(distinct.values(), (object) => context.readable(object));
}

const views = new WeakMap<Context, ClusterView>();

/** Answers from the facts what a policy would ask of the API server. */
export const clusterViewOf = (context: Context): ClusterView =>
  getOrCreate(views, context, () => ({
    now: context.now,
    find: (lookup) => find(lookup, context),
    resourceOf: (apiVersion, kind) => context.catalog.find(groupVersionKind({ apiVersion, kind })).resource,
  }));
