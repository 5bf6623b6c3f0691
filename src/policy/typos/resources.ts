import { builtInGroups, knownType, SCHEMAS } from "../../kubernetes/built-in-types.ts";
import type { Definition } from "../../kubernetes/custom/definition.ts";
import { ANY, type Schema } from "../../kubernetes/schema.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { lazy } from "../../primitives/lazy.ts";
import { nearest, SLIP } from "../../primitives/suggestion.ts";
import { quote } from "../../primitives/wording.ts";
import { Flaw } from "../errors.ts";
import type { MatchResources, ResourceRule } from "../validating/shapes.ts";
import { schemaOfDefinition } from "./schemas.ts";

type Report = (typo: Flaw) => void;

export interface Resource {
  /** Empty for the core group. */
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
  /** Absent where there may be others. */
  readonly versions: readonly string[] | undefined;
  schema(): Schema;
}

const builtInResources = lazy(() =>
  Object.entries(SCHEMAS.kinds).flatMap(([id, { resource }]): Resource[] => {
    const [name = "", version = "", kind = ""] = id.split("/");
    const group = name === "core" ? "" : name;
    return resource ? [{ group, kind, plural: resource, versions: [version], schema: () => knownType(id) }] : [];
  }),
);

export const resourcesWith = (definitions: Iterable<Definition>): Resource[] => [
  ...builtInResources(),
  ...[...definitions].map((each) => ({
    ...each,
    versions: each.isPartial ? undefined : [...each.versions.keys()],
    schema: () => schemaOfDefinition(each),
  })),
];

/** Those of the built-in kinds. An aggregated API may have others, so only a near miss counts. */
const SUBRESOURCES =
  "approval attach binding ephemeralcontainers eviction exec finalize log portforward proxy resize scale status token".split(
    " ",
  );

/** A CRD's group has a dot, so no other group can hold more than is known. `extensions` is older than the schemas. */
const isClosedGroup = (group: string): boolean =>
  group !== "*" && group !== "extensions" && (!group.includes(".") || builtInGroups().has(group));

function hintFor(name: string, groups: readonly string[], known: readonly Resource[]): string | undefined {
  const isClosed = groups.every(isClosedGroup);
  const elsewhere = known.find(({ plural }) => plural === name);
  if (elsewhere) {
    const isMeant = isClosed || nearest(elsewhere.group, groups, SLIP) !== undefined;
    return isMeant ? `Did you mean the group ${quote(elsewhere.group)}?` : undefined;
  }
  const own = known.filter(({ group }) => groups.includes(group) || groups.includes("*"));
  const plurals = own.map(({ plural }) => plural);
  const meant =
    own.find(({ kind }) => kind.toLowerCase() === name.toLowerCase())?.plural ??
    nearest(name, plurals, SLIP) ??
    (isClosed ? plurals.find((plural) => plural.startsWith(name)) : undefined);
  return meant && `Did you mean ${quote(meant)}?`;
}

/** For a rule that takes every resource, so that none of them can show a group to be wrong. */
function searchGroups({ apiGroups }: ResourceRule, at: FieldPath, known: readonly Resource[], report: Report): void {
  const groups = new Set(known.map(({ group }) => group));
  for (const [index, group] of apiGroups.entries()) {
    if (groups.has(group) || group === "*") continue;
    const meant = group === "core" || group === "v1" ? "" : nearest(group, groups, SLIP);
    if (meant === undefined) continue;
    report(new Flaw(`There is no group ${quote(group)}. Did you mean ${quote(meant)}?`, [...at, "apiGroups", index]));
  }
}

function searchVersions(
  { apiVersions }: ResourceRule,
  at: FieldPath,
  found: readonly Resource[],
  report: Report,
): void {
  const served = found.flatMap(({ versions }) => versions ?? apiVersions);
  const [first] = found;
  if (!first || apiVersions.some((version) => version === "*" || served.includes(version))) return;
  const message = `No version of this rule has the resource ${quote(first.plural)}. Did you mean ${quote(served[0] ?? "*")}?`;
  report(new Flaw(message, [...at, "apiVersions", 0]));
}

function searchRule(rule: ResourceRule, at: FieldPath, known: readonly Resource[], report: Report): Schema[] {
  const { apiGroups, resources } = rule;
  return resources.flatMap((text, index) => {
    const [name = "", subresource] = text.split("/");
    const place = [...at, "resources", index];
    const meant = subresource && !SUBRESOURCES.includes(subresource) && nearest(subresource, SUBRESOURCES, SLIP);
    if (meant && apiGroups.every(isClosedGroup))
      report(new Flaw(`There is no subresource ${quote(subresource)}. Did you mean ${quote(meant)}?`, place));
    if (name === "*") {
      searchGroups(rule, at, known, report);
      return [ANY];
    }
    const found = known.filter(
      ({ group, plural }) => plural === name && (apiGroups.includes(group) || apiGroups.includes("*")),
    );
    const hint = found.length === 0 && hintFor(name, apiGroups, known);
    if (hint) report(new Flaw(`No group of this rule has the resource ${quote(name)}. ${hint}`, place));
    const isAllKnown = apiGroups.every((group) => isClosedGroup(group) || found.some((each) => each.group === group));
    if (isAllKnown) searchVersions(rule, at, found, report);
    const isKnown = found.length > 0 && (subresource === undefined || subresource === "status");
    return isKnown ? found.map(({ schema }) => schema()) : [ANY];
  });
}

/** Searches the rules of a policy or a binding, and gives the schemas of what they match. */
export function searchResources(
  criteria: MatchResources | undefined,
  at: FieldPath,
  known: readonly Resource[],
  report: Report,
): Schema[] {
  const [matched = []] = (["resourceRules", "excludeResourceRules"] as const).map((key) =>
    (criteria?.[key] ?? []).flatMap((rule, index) => searchRule(rule, [...at, key, index], known, report)),
  );
  return matched;
}
