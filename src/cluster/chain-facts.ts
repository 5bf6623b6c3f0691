import { type FurtherNeeds, furtherNeeds } from "../engine/chain/further-needs.ts";
import { builtInPolicyKinds, hasChain } from "../engine/chain/needs.ts";
import type { PolicyFacts } from "../engine/chain/policy-facts.ts";
import { NAMESPACE_KIND } from "../engine/context.ts";
import { type FactNeed, factNeeds } from "../engine/fact-needs.ts";
import { ObjectIndex } from "../engine/object-index.ts";
import { Definition, isDefinition } from "../kubernetes/custom/definition.ts";
import { groupKindOf, groupVersionKind, labelsOf, nameOf } from "../kubernetes/identity.ts";
import { Catalog, DEFINITION_KIND } from "../kubernetes/kinds.ts";
import { selects } from "../kubernetes/selector.ts";
import { CONFIGURATION_LABEL } from "../policy/importers/kyverno/installation.ts";
import { isEngineSettings } from "../policy/importers/table.ts";
import type { Selection } from "../policy/selection.ts";
import type { JsonObject } from "../primitives/json.ts";
import type { ClusterApi } from "./api.ts";
import { type ReadFacts, readFacts } from "./facts.ts";

/** Of a kind that serves as parameters alone, only those that a binding chooses. */
function isRead(object: JsonObject, { validatingPolicies, mutatingPolicies }: Selection): boolean {
  const kind = groupKindOf(groupVersionKind(object));
  const policies = [...validatingPolicies, ...mutatingPolicies];
  const references = policies
    .filter(({ spec: { paramKind } }) => paramKind && groupKindOf(groupVersionKind(paramKind)) === kind)
    .flatMap(({ bindings }) => bindings.flatMap(({ paramRef }) => paramRef ?? []));
  return (
    references.length === 0 ||
    policies.some(({ lookups }) => lookups?.some(({ apiVersion }) => apiVersion === object.apiVersion)) ||
    references.some(({ name, selector }) =>
      selector ? selects(selector as JsonObject, labelsOf(object)) : name === nameOf(object),
    )
  );
}

/** Reads some facts, and then the policies of the engines that their CRDs show. */
async function readPolicies(
  api: ClusterApi,
  selection: Selection,
  needs: readonly FactNeed[],
): Promise<ReadFacts & FurtherNeeds> {
  const first = await readFacts(api, needs);
  const catalog = new Catalog(first.objects);
  const engines = await readFacts(api, furtherNeeds(selection, new ObjectIndex([]), catalog).policies);
  const objects = [...first.objects, ...engines.objects];
  return {
    ...furtherNeeds(selection, new ObjectIndex(objects), catalog),
    objects,
    covered: [...first.covered, ...engines.covered],
    refusals: [...first.refusals, ...engines.refusals],
  };
}

/** Without it the defaults of Kyverno's chart count, so a user who may not list ConfigMaps only gets a warning. */
async function readEngineSettings(api: ClusterApi, objects: readonly JsonObject[]): Promise<ReadFacts> {
  const hasKyverno = objects.some((object) => groupVersionKind(object).group.endsWith("kyverno.io"));
  const needs = hasKyverno ? [{ kind: "core/ConfigMap", namespace: "" }] : [];
  const read = await readFacts(api, needs, { labelSelector: CONFIGURATION_LABEL });
  return { ...read, objects: read.objects.filter(isEngineSettings) };
}

/** The facts of a selection, with the cluster's policies and what those read. */
export async function readWithPolicies(
  api: ClusterApi,
  selection: Selection,
): Promise<ReadFacts & { readonly ofPolicies: PolicyFacts }> {
  const { objects, covered, refusals, read, held } = await readPolicies(api, selection, factNeeds(selection));
  const last = await readFacts(api, read);
  // `check` is otherwise given only the CRDs of its manifests.
  const definitions = objects.filter(
    (crd) => isDefinition(crd) && read.some(({ kind }) => kind === groupKindOf(new Definition(crd))),
  );
  const settings = await readEngineSettings(api, objects);
  const refused = read.filter((need) => !last.covered.includes(need));
  return {
    objects,
    covered,
    refusals: [...refusals, ...last.refusals, ...settings.refusals],
    ofPolicies: {
      kinds: [...new Set(read.map(({ kind }) => kind))].filter((kind) => !refused.some((need) => need.kind === kind)),
      objects: [...definitions, ...last.objects.filter((object) => isRead(object, held)), ...settings.objects],
    },
  };
}

/** What an agent must be let read for the cluster's policies. Only a profile can ask for Secrets. */
export async function grantsForPolicies(api: ClusterApi, selection: Selection): Promise<FactNeed[]> {
  if (!hasChain(selection)) return [];
  const needs = [NAMESPACE_KIND, DEFINITION_KIND, ...builtInPolicyKinds()].map((kind) => ({ kind, namespace: "" }));
  const { objects, read } = await readPolicies(api, selection, needs);
  const index = new ObjectIndex(objects);
  // A Role cannot be made in a namespace that does not exist.
  return read.filter(
    ({ kind, namespace }) => kind !== "core/Secret" && (namespace === "" || index.find(NAMESPACE_KIND, namespace)),
  );
}
