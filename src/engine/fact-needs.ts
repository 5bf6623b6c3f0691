import { groupKindOf, groupVersionKind } from "../kubernetes/identity.ts";
import { DEFINITION_KIND } from "../kubernetes/kinds.ts";
import { type FactEntry, originsOf } from "../policy/module/facts.ts";
import type { SelectedModule } from "../policy/resolve.ts";
import type { Selection } from "../policy/selection.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { chainReads } from "./chain/needs.ts";
import { NAMESPACE_KIND } from "./context.ts";
import { lookupsOf } from "./validating-policies/needs.ts";

export interface FactNeed {
  readonly kind: string;
  /** Empty for the whole cluster. */
  readonly namespace: string;
}

const mirrored = new WeakMap<Selection, ReadonlySet<FactEntry>>();

/** The entries of `facts` that are read from a cluster. An optional one is only if the profile asks. */
export function mirroredEntries(selection: Selection): ReadonlySet<FactEntry> {
  const entriesOf = ({ module, mirrorFacts }: SelectedModule): FactEntry[] =>
    Object.values(module.facts).filter(({ optional }) => mirrorFacts || !optional);
  return getOrCreate(mirrored, selection, () => new Set(selection.modules.flatMap(entriesOf)));
}

/** The objects of a cluster that a selection reads. */
export function factNeeds(selection: Selection): FactNeed[] {
  const { validatingPolicies, mutatingPolicies, embeddings } = selection;
  const declared = [...mirroredEntries(selection)].flatMap((spec) =>
    originsOf(spec, embeddings).map(({ kind }) => ({ kind, namespace: spec.namespace ?? "" })),
  );
  const params = [...validatingPolicies, ...mutatingPolicies].flatMap(({ spec: { paramKind }, bindings }) =>
    bindings.flatMap(({ paramRef }) =>
      paramKind && paramRef
        ? { kind: groupKindOf(groupVersionKind(paramKind)), namespace: paramRef.namespace ?? "" }
        : [],
    ),
  );
  const all = [
    ...[NAMESPACE_KIND, DEFINITION_KIND].map((kind) => ({ kind, namespace: "" })),
    ...declared,
    ...chainReads(selection).map(([kind]) => ({ kind, namespace: "" })),
    ...params,
    ...lookupsOf(selection),
  ];
  const isWhole = (kind: string): boolean => all.some((need) => need.kind === kind && need.namespace === "");
  const distinct = all
    .filter(({ kind, namespace }) => namespace === "" || !isWhole(kind))
    .map((need) => [`${need.kind} ${need.namespace}`, need] as const);
  return [...new Map(distinct).values()];
}
