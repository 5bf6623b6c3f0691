import { isAuthRequest } from "../kubernetes/auth-requests.ts";
import { SCHEMAS } from "../kubernetes/built-in-types.ts";
import type { Catalog, Kind } from "../kubernetes/kinds.ts";
import type { Struct } from "../kubernetes/schema.ts";
import type { Rule } from "../policy/module/rule.ts";
import { ANY_OBJECT, parseTarget, type Target, typesOf } from "../policy/module/target.ts";
import { OPERATIONS, type Operation } from "../policy/request.ts";
import type { SelectedModule } from "../policy/resolve.ts";
import { afterAdmission, type Selection } from "../policy/selection.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import { inRange, type Release } from "../primitives/release.ts";
import { templatesReachedBy } from "./modules/offspring.ts";
import { Walker } from "./modules/walker.ts";
import { requestsFor, SUBRESOURCE_KINDS } from "./validating-policies/needs.ts";

/** A rule of a webhook configuration. */
export interface RequestRule {
  readonly apiGroups: readonly string[];
  readonly apiVersions: readonly string[];
  readonly operations: readonly string[];
  readonly resources: readonly string[];
}

/** Events are most of a cluster's writes and nobody is their author, so a wildcard does not bring them. */
export const namesEvents = ({ apiGroups, resources }: Pick<RequestRule, "apiGroups" | "resources">): boolean =>
  resources.includes("events") || apiGroups.includes("events.k8s.io");

type Place = readonly [group: string, resource: string];

function placesOf(target: Target, { embeddings, release }: Selection, catalog: Catalog): Place[] {
  if (target.name === ANY_OBJECT && target.group === undefined)
    return [
      ["*", "*"],
      ["", "pods"],
    ];
  const walker = new Walker([[target, true]]);
  const holdsTarget = (struct: Struct): boolean => walker.reachesTarget(struct, new Set());
  const kindOf = (group = "", kind = "", version = "v1"): Kind =>
    catalog.find({ group: group === "core" ? "" : group, version, kind });
  const builtIn = Object.entries(SCHEMAS.kinds)
    .filter(([, data]) => data.resource && inRange(release, { since: data.since, until: data.until }))
    .map(([id]) => id.split("/"))
    .map(([group, version, kind]) => kindOf(group, kind, version))
    .filter(({ struct }) => holdsTarget(struct));
  const declared = embeddings
    .filter(({ struct }) => holdsTarget(struct))
    .map(({ kind }) => kindOf(...(kind.split("/") as [string, string])));
  const custom =
    target.group === undefined || typesOf(target, []).length > 0
      ? []
      : [kindOf(target.group, target.name)].filter(({ origin }) => origin === "custom" || origin === "unknown");
  const kinds =
    SUBRESOURCE_KINDS.has(target.name) && target.path.length + custom.length === 0
      ? []
      : [...builtIn, ...declared, ...custom];
  return [
    ...kinds.map(({ group, resource }): Place => [group, resource]),
    ...(SUBRESOURCE_KINDS.get(target.name) ?? []),
  ];
}

/** A review comes alone, so a rule that needs optional facts runs only if those are mirrored. */
const rulesAtAdmission = ({ module, mirrorFacts }: SelectedModule): readonly Rule[] =>
  module.rules().filter(({ spec }) => mirrorFacts || !spec.needs);

/** A rule for new Pods is put to the workloads that make them too, whenever one of those is written. */
function demandsOf(rule: Rule, release: Release): [Target, readonly Operation[]][] {
  if (rule.isAboutFiles()) return [];
  const operations = OPERATIONS.filter((operation) => rule.appliesTo(release, operation));
  const isOnCreation = operations.includes("CREATE") && (rule.spec.subresources?.includes("") ?? true);
  const templates = (isOnCreation ? templatesReachedBy(rule) : []).map((name) => parseTarget(name, []));
  return [
    ...(operations.length > 0 ? rule.targets : []).map((target): [Target, Operation[]] => [target, operations]),
    ...templates.map((target): [Target, Operation[]] => [target, ["CREATE", "UPDATE"]]),
  ];
}

function subresourcesOf([group, resource]: Place, { spec }: Rule): string[] {
  if (resource.includes("/")) return [resource];
  if (spec.subresources) return spec.subresources.map((name) => (name === "" ? resource : `${resource}/${name}`));
  return group === "" && resource === "pods" ? [resource, "pods/ephemeralcontainers", "pods/resize"] : [resource];
}

/** What a wildcard still takes in is left to the webhook's match conditions. */
function withoutAuthRequests({ apiGroups, apiVersions, operations, resources }: RequestRule): RequestRule[] {
  const rule = { apiGroups, apiVersions, operations, resources };
  if (!apiGroups.some((group) => resources.some((resource) => isAuthRequest(group, resource)))) return [rule];
  return apiGroups
    .map((group) => ({
      ...rule,
      apiGroups: [group],
      resources: resources.filter((each) => !isAuthRequest(group, each)),
    }))
    .filter((narrowed) => narrowed.resources.length > 0);
}

/** The requests that a selection can have anything to say about. `catalog` gives the plurals of custom kinds. */
export function requestNeeds(selection: Selection, catalog: Catalog): RequestRule[] {
  const operationsAt = new Map<string, Set<string>>();
  // Finding places takes a walk of every kind, and most rules share a few types.
  const known = new Map<string, Place[]>();
  const placesFor = ({ path, ...type }: Target): Place[] =>
    getOrCreate(known, JSON.stringify([type, path.length > 0]), () => placesOf({ path, ...type }, selection, catalog));
  for (const rule of afterAdmission(selection).modules.flatMap(rulesAtAdmission)) {
    for (const [target, operations] of demandsOf(rule, selection.release)) {
      for (const place of placesFor(target)) {
        for (const resource of subresourcesOf(place, rule).filter((each) => !isAuthRequest(place[0], each))) {
          for (const operation of operations)
            getOrCreate(operationsAt, `${place[0]} ${resource}`, () => new Set()).add(operation);
        }
      }
    }
  }
  // The server refuses a wildcard that is listed beside other resources.
  const grouped = new Map<string, RequestRule & { resources: string[] }>();
  for (const [key, set] of [...operationsAt].sort(([left], [right]) => left.localeCompare(right))) {
    const [[group = "", resource = ""], operations] = [
      key.split(" "),
      OPERATIONS.filter((operation) => set.has(operation)),
    ];
    const create = (): RequestRule & { resources: string[] } => ({
      apiGroups: [group],
      apiVersions: ["*"],
      operations,
      resources: [],
    });
    getOrCreate(grouped, `${group} ${operations} ${resource.includes("*") && resource}`, create).resources.push(
      resource,
    );
  }
  const ofPolicies = selection.validatingPolicies.flatMap((policy) => requestsFor(policy, catalog, selection.release));
  return [...grouped.values(), ...ofPolicies.flatMap(withoutAuthRequests)];
}
