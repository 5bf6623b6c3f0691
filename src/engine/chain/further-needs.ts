import { type Catalog, DEFINITION_KIND } from "../../kubernetes/kinds.ts";
import { importDeployed } from "../../policy/importers/import.ts";
import type { Selection } from "../../policy/selection.ts";
import type { KeptFields } from "../cluster-facts.ts";
import { factFields } from "../fact-fields.ts";
import { type FactNeed, factNeeds } from "../fact-needs.ts";
import type { ObjectIndex } from "../object-index.ts";
import { customPolicyKinds, hasChain, isPolicyKind, POLICY_READ } from "./needs.ts";

/** What the chain reads that only the cluster itself can tell. */
export interface FurtherNeeds {
  /** The kinds of its policy engines. */
  readonly policies: readonly FactNeed[];
  /** What its policies read. A kind that the profile reads stays as the profile has it, which no policy may endanger. */
  readonly read: readonly FactNeed[];
  readonly fields: ReadonlyMap<string, KeptFields>;
  /** With the cluster's policies alone. */
  readonly held: Selection;
}

/** `index` and `catalog` have what was gathered so far. Each answer may bring policies that need more. */
export function furtherNeeds(selection: Selection, index: ObjectIndex, catalog: Catalog): FurtherNeeds {
  const isChained = hasChain(selection);
  const objects = isChained
    ? index
        .kindNames()
        .filter(isPolicyKind)
        .flatMap((kind) => index.ofKind(kind))
    : [];
  const { validating, mutating } = importDeployed(objects, selection.release);
  const support = index.ofKind(DEFINITION_KIND);
  const held = { ...selection, modules: [], validatingPolicies: validating, mutatingPolicies: mutating, support };

  const known = new Set(factNeeds(selection).map(({ kind }) => kind));
  const kinds = (isChained ? customPolicyKinds(catalog) : []).filter((kind) => !known.has(kind));
  const read = factNeeds(held).filter(({ kind }) => !known.has(kind) && !kinds.includes(kind));
  const fields = new Map(factFields(held));
  for (const kind of kinds) fields.set(kind, { "": POLICY_READ });
  return { policies: kinds.map((kind) => ({ kind, namespace: "" })), read, fields, held };
}
