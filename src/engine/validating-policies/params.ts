import { groupKindOf, groupVersionKind, labelsOf, namespaceOf } from "../../kubernetes/identity.ts";
import { selects } from "../../kubernetes/selector.ts";
import type { MutatingPolicy } from "../../policy/mutating/policy.ts";
import type { Binding, ValidatingPolicy } from "../../policy/validating/policy.ts";
import type { Ground } from "../../primitives/basis.ts";
import type { JsonObject } from "../../primitives/json.ts";
import { isUnreliable } from "../cluster-facts.ts";
import { type Context, unknownFacts } from "../context.ts";
import { fieldsOfParams } from "../fact-fields.ts";
import type { Subject } from "../subject.ts";

/** The parameter objects with which a binding runs its policy, once for each. Null stands for none being wanted. */
export function paramsFor(
  { spec, bindings }: ValidatingPolicy | MutatingPolicy,
  { paramRef, params }: Binding,
  subject: Subject,
  context: Context,
): (JsonObject | null)[] {
  if (!spec.paramKind) return [params ?? null];
  const kind = context.catalog.find(groupVersionKind(spec.paramKind));
  const stored = (objects: readonly JsonObject[]): JsonObject[] => objects.map((object) => context.readable(object));
  if (!paramRef) {
    // A policy that was sent alone is being tried, with whatever parameters came with it.
    const given = bindings.length === 0 ? context.selection.support.filter((object) => object.kind === kind.kind) : [];
    return given.length > 0 ? stored(given) : [null];
  }
  const namespace = paramRef.namespace ?? subject.namespace;
  const isInReach = (object: JsonObject): boolean => {
    // Without a CRD, an object that names no namespace may be of a kind that has none.
    if (!kind.namespaced || (kind.origin === "unknown" && namespaceOf(object) === "")) return true;
    return namespaceOf(context.stored(object)) === namespace;
  };
  const { name, selector } = paramRef;
  const named =
    name === undefined ? undefined : context.trusted.named(kind.groupKind, name).filter(isInReach).slice(-1);
  // One that came with the policy takes the place of the cluster's.
  if (named?.some((object) => context.selection.support.includes(object))) return stored(named);
  const knowledge = context.knowledgeOf(kind.groupKind, namespace, () => fieldsOfParams(spec));
  if (isUnreliable(knowledge)) throw unknownFacts(knowledge, kind.kind);
  context.trail?.note({ kind: kind.groupKind, namespace, name });
  const isSelected = (object: JsonObject): boolean =>
    isInReach(object) && selects(selector as JsonObject, labelsOf(object));
  const found = named ?? context.trusted.ofKind(groupKindOf(kind)).filter(isSelected);
  if (found.length === 0 && knowledge === "none" && context.isOfHeldPolicies) throw unknownFacts(knowledge, kind.kind);
  return stored(found);
}

/** A binding that names no namespace takes its parameters from that of the object. */
export function groundsOfParams(
  { spec: { paramKind } }: ValidatingPolicy,
  { paramRef }: Binding,
  { namespace }: Subject,
  { catalog }: Context,
): Ground[] {
  const isLocal = paramKind && paramRef && !paramRef.namespace && catalog.find(groupVersionKind(paramKind)).namespaced;
  return isLocal ? [{ path: ["metadata", "namespace"], value: namespace, isShallow: false }] : [];
}
