import { SCHEMAS } from "../../kubernetes/built-in-types.ts";
import { Catalog } from "../../kubernetes/kinds.ts";
import type { Selection } from "../../policy/selection.ts";
import type { KindRule } from "../../policy/validating/filter.ts";
import type { ValidatingPolicy } from "../../policy/validating/policy.ts";
import type { ResourceRule } from "../../policy/validating/shapes.ts";
import { inRange, type Release } from "../../primitives/release.ts";

type Place = readonly [group: string, resource: string];

/** A kind that is neither built in nor defined may be in any group that the rule allows. */
function placesOf({ group, kind }: KindRule, catalog: Catalog, release: Release): Place[] {
  const anyGroup = /[*?]/.test(group);
  if (/[*?]/.test(kind)) return [[anyGroup ? "*" : group, "*"]];
  const builtIn = Object.entries(SCHEMAS.kinds)
    .filter(([id, data]) => id.endsWith(`/${kind}`) && data.resource && inRange(release, data))
    .map(([id, { resource = "" }]): Place => [id.replace(/^core\/.*|\/.*/, ""), resource]);
  const defined = [...catalog.allDefinitions().values()]
    .filter((definition) => definition.kind === kind)
    .map((definition): Place => [definition.group, definition.plural]);
  const known = [...builtIn, ...defined].filter(([own]) => anyGroup || own === group);
  return known.length > 0 ? known : [[anyGroup ? "*" : group, catalog.find({ group, version: "", kind }).resource]];
}

function rulesFor(rule: KindRule, catalog: Catalog, release: Release): ResourceRule[] {
  const { kind, subresource, operations } = rule;
  const below = SUBRESOURCE_KINDS.get(kind);
  return (below ?? placesOf(rule, catalog, release)).map(([group, resource]) => {
    const own = subresource === "" ? resource : `${resource}/${/[*?]/.test(subresource) ? "*" : subresource}`;
    const resources = own === "pods" ? [own, "pods/ephemeralcontainers"] : [own];
    return { apiGroups: [group], apiVersions: ["*"], operations: [...operations], resources, scope: "*" };
  });
}

/** The kinds that only a subresource takes. */
export const SUBRESOURCE_KINDS = new Map<string, readonly Place[]>([
  ["Eviction", [["", "pods/eviction"]]],
  [
    "Binding",
    [
      ["", "pods/binding"],
      ["", "bindings"],
    ],
  ],
  ["Scale", [["*", "*/scale"]]],
]);

/** The requests that a webhook must send for a policy. `catalog` gives the plurals of custom kinds. */
export function requestsFor({ spec, kinds }: ValidatingPolicy, catalog: Catalog, release: Release): ResourceRule[] {
  return kinds?.flatMap((rule) => rulesFor(rule, catalog, release)) ?? spec.matchConstraints.resourceRules;
}

/** The facts that the policies look up. The kind of a custom resource is known from a CRD that came with them. */
export function lookupsOf({
  validatingPolicies,
  mutatingPolicies,
  support,
}: Selection): { kind: string; namespace: string }[] {
  const catalog = new Catalog(support);
  return [...validatingPolicies, ...mutatingPolicies]
    .flatMap(({ lookups = [] }) => lookups)
    .flatMap(({ apiVersion, resource, namespace }) => {
      const kind = catalog.byResource(apiVersion, resource);
      return kind ? { kind: kind.groupKind, namespace: kind.namespaced ? namespace : "" } : [];
    });
}
