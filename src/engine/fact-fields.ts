import { groupKindOf, groupVersionKind } from "../kubernetes/identity.ts";
import { DEFINITION_KIND } from "../kubernetes/kinds.ts";
import { LABELS, readsOfParams, SELECTORS } from "../policy/fact-reads.ts";
import { type FactEntry, type Origin, originsOf } from "../policy/module/facts.ts";
import type { MutatingSpec } from "../policy/mutating/shapes.ts";
import type { Selection } from "../policy/selection.ts";
import type { PolicySpec } from "../policy/validating/shapes.ts";
import { getOwn } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { atPath, covers, type Projection, union } from "../primitives/projection.ts";
import { chainReads } from "./chain/needs.ts";
import { type KeptFields, WHOLE } from "./cluster-facts.ts";
import { NAMESPACE_KIND } from "./context.ts";
import { mirroredEntries } from "./fact-needs.ts";
import { lookupsOf } from "./validating-policies/needs.ts";

export const IDENTITY: Projection = [["apiVersion"], ["kind"], ["metadata", "name"], ["metadata", "namespace"]]
  .map((path) => atPath(path))
  .reduce(union);
const OWNERS = atPath(["metadata", "ownerReferences"]);
const SELECTOR = SELECTORS.map((path) => atPath(path)).reduce(union);

const ofSelections = new WeakMap<Selection, Map<FactEntry, Map<string, Projection>>>();
const ofPolicies = new WeakMap<PolicySpec, Projection>();

function workOut({ reads, optional }: FactEntry, { kind, template }: Origin, { embeddings }: Selection): Projection {
  const read = reads?.() ?? true;
  return [
    atPath(template ?? [], read),
    ...(optional ? [OWNERS] : []),
    // A workload selects by its own selector, and not by its Pod's.
    ...(template && covers(read, SELECTOR) ? [SELECTOR] : []),
    // The API server has not filled in the defaults there, and they depend on other fields.
    ...embeddings.filter((embedding) => embedding.kind === kind).map(({ path }) => atPath(path)),
  ].reduce(union);
}

/** What the rules read of one kind, through one entry of a module's `facts`. */
export function fieldsOfFact(spec: FactEntry, origin: Origin, selection: Selection): Projection {
  const bySpec = getOrCreate(ofSelections, selection, () => new Map<FactEntry, Map<string, Projection>>());
  const byOrigin = getOrCreate(bySpec, spec, () => new Map<string, Projection>());
  return getOrCreate(byOrigin, `${origin.kind} ${origin.template?.map(String)}`, () =>
    workOut(spec, origin, selection),
  );
}

/** A binding may choose them by their labels. */
export const fieldsOfParams = (spec: PolicySpec | MutatingSpec): Projection =>
  "mutations" in spec ? true : getOrCreate(ofPolicies, spec, () => union(readsOfParams(spec), atPath(LABELS)));

/** For each kind of facts, the fields that a selection reads. Namespaces and CRDs serve any profile, and stay whole. */
export function factFields(selection: Selection): Map<string, KeptFields> {
  const fields = new Map<string, KeptFields>();
  const add = (kind: string, namespace: string, more: Projection): void => {
    const known = fields.get(kind) ?? {};
    fields.set(kind, { ...known, [namespace]: union(getOwn(known, namespace) ?? IDENTITY, more) });
  };
  for (const spec of mirroredEntries(selection)) {
    for (const origin of originsOf(spec, selection.embeddings))
      add(origin.kind, spec.namespace ?? "", fieldsOfFact(spec, origin, selection));
  }
  for (const { spec, bindings } of [...selection.validatingPolicies, ...selection.mutatingPolicies]) {
    for (const { paramRef } of bindings)
      if (spec.paramKind && paramRef)
        add(groupKindOf(groupVersionKind(spec.paramKind)), paramRef.namespace ?? "", fieldsOfParams(spec));
  }
  for (const [kind, read] of chainReads(selection)) add(kind, "", read);
  for (const { kind, namespace } of lookupsOf(selection)) add(kind, namespace, true);
  return fields.set(NAMESPACE_KIND, WHOLE).set(DEFINITION_KIND, WHOLE);
}
