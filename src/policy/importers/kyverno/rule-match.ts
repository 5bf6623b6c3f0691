import { labelsOf, metadataOf, nameOf } from "../../../kubernetes/identity.ts";
import { selects } from "../../../kubernetes/selector.ts";
import { valueAt } from "../../../primitives/field-path.ts";
import { matchesGlob } from "../../../primitives/glob.ts";
import { type JsonObject, listOrEmpty, objectOrEmpty, stringOrEmpty } from "../../../primitives/json.ts";
import { compilePattern } from "../../../primitives/regex.ts";
import { Unknowable } from "../../expression.ts";
import type { Operation } from "../../request.ts";
import { allOf, anyOf, type Candidate, type Filter, isNamespace, type KindRule } from "../../validating/filter.ts";
import { notRun } from "../unrunnable.ts";
import type { Rules } from "./rule-shapes.ts";

type Block = Rules["block"];
type Match = Rules["match"];

export const ROLES = notRun("the roles of the sender", "Match on subjects instead, or leave it to Kyverno.");

/** Kyverno's patterns have `?` for one character, beside `*`. */
export function fits(pattern: string, text: string): boolean {
  if (!pattern.includes("?")) return matchesGlob(pattern, text);
  const source = pattern.replace(/[^\w\s]/gu, (char) => (char === "*" ? ".*" : char === "?" ? "." : `\\Q${char}\\E`));
  return compilePattern(`(?s)^${source}$`).test(text);
}

export const fitsAny = (patterns: readonly string[], text: string): boolean =>
  patterns.some((each) => fits(each, text));

const VERSION = /^(v\d+((alpha|beta)\d+)?|\*)$/;

/** Reads `[[group/]version/]Kind[/subresource]`, where a dot may stand before the subresource. */
export function parseKind(text: string): { group: string; version: string; kind: string; subresource: string } {
  const steps = text.replace(/\.(?=[^/]*$)/, "/").split("/");
  const [first = "", second = ""] = steps;
  const isAnyKind = steps.length === 2 && first === "*" && second === second.toLowerCase();
  const hasGroup = steps.length === 4 || (steps.length === 3 && !VERSION.test(first));
  const hasVersion = hasGroup || (steps.length > 1 && VERSION.test(first) && !isAnyKind);
  const [group = "", version = "", kind = "", subresource = ""] = [
    ...(hasGroup ? [] : hasVersion ? ["*"] : ["*", "*"]),
    ...steps,
  ];
  return { group, version, kind, subresource };
}

function byKind(text: string): Filter {
  const wanted = parseKind(text);
  return ({ kind, resource, subresource }) => {
    // The object of a subresource may be of another kind, as the Scale of a Deployment is.
    if (subresource !== "" && resource.resource !== kind.resource) {
      const isParent = fits(`${wanted.kind.toLowerCase().replace(/y$/, "")}*s`, resource.resource);
      return isParent && fits(wanted.group, resource.group) && fits(wanted.subresource, subresource);
    }
    if (!fits(wanted.kind, kind.kind) || !fits(wanted.group, kind.group) || !fits(wanted.version, kind.version))
      return false;
    return fits(wanted.subresource, subresource) || (kind.kind === "Pod" && subresource === "ephemeralcontainers");
  };
}

const objectOf = ({ object, oldObject }: Candidate): JsonObject => object ?? oldObject ?? {};

const hasEach = (wanted: Readonly<Record<string, string>>, actual: JsonObject): boolean =>
  Object.entries(wanted).every(([key, value]) =>
    Object.entries(actual).some(([name, text]) => fits(key, name) && fits(value, stringOrEmpty(text))),
  );

function isSender({ kind, name, namespace }: Block["subjects"][number], candidate: Candidate): boolean {
  const { username, groups } = objectOrEmpty(valueAt(candidate.request(), ["userInfo"]));
  if (kind === "Group") return listOrEmpty(groups).some((group) => fits(name, stringOrEmpty(group)));
  return fits(kind === "ServiceAccount" ? `system:serviceaccount:${namespace}:${name}` : name, stringOrEmpty(username));
}

export const namesRoles = ({ roles, clusterRoles }: Block): boolean => roles.length + clusterRoles.length > 0;

const byRoles: Filter = () => {
  throw new Unknowable(ROLES.reason, ROLES.message);
};

function byNamespaceLabels(selector: NonNullable<Block["resources"]["namespaceSelector"]>): Filter {
  const hasPattern = Object.entries(selector.matchLabels ?? {}).some((pair) => /[*?]/.test(pair.join()));
  return (candidate, inNamespace) => {
    if (isNamespace(candidate)) return false;
    if (candidate.namespace === "") return selects(selector as JsonObject, {});
    if (!hasPattern) return inNamespace(selector as JsonObject);
    return inNamespace({ matchExpressions: selector.matchExpressions ?? [] } as JsonObject, (labels) =>
      hasEach(selector.matchLabels ?? {}, labels),
    );
  };
}

/** An empty block matches nothing. */
function blockFilter(block: Block): Filter {
  const { kinds, name, names, namespaces, operations, annotations, selector, namespaceSelector } = block.resources;
  const nameIn = (object: JsonObject): string => nameOf(object) || stringOrEmpty(metadataOf(object).generateName);
  const tests: (Filter | false | "" | undefined)[] = [
    operations.length > 0 && (({ operation }) => operations.includes(operation)),
    kinds.length > 0 && anyOf(...kinds.map(byKind)),
    name && ((each) => fits(name, nameIn(objectOf(each)))),
    names.length > 0 && ((each) => fitsAny(names, nameIn(objectOf(each)))),
    namespaces.length > 0 &&
      ((each) => fitsAny(namespaces, isNamespace(each) ? nameOf(objectOf(each)) : each.namespace)),
    annotations && ((each) => hasEach(annotations, objectOrEmpty(metadataOf(objectOf(each)).annotations))),
    selector && ((each) => hasEach(selector.matchLabels ?? {}, labelsOf(objectOf(each)))),
    selector && ((each) => selects({ ...selector, matchLabels: {} } as JsonObject, labelsOf(objectOf(each)))),
    namespaceSelector && byNamespaceLabels(namespaceSelector),
    block.subjects.length > 0 && ((each) => block.subjects.some((subject) => isSender(subject, each))),
    namesRoles(block) && byRoles,
  ];
  return tests.some(Boolean) ? allOf(...tests) : () => false;
}

/** Of `any`, `all` and the older form without either, the first that is there counts. */
export const blocksOf = (match: Match): Block[] =>
  match.any.length > 0 ? match.any : match.all.length > 0 ? match.all : [match];

export const matchFilter = (match: Match): Filter =>
  (match.any.length > 0 ? anyOf : allOf)(...blocksOf(match).map(blockFilter));

/** Those that it names. Otherwise Kyverno would run an expression on a deletion too, where it has no object. */
export function operationsOf(match: Match): Operation[] {
  const named = blocksOf(match).map(({ resources }) => resources.operations);
  return [
    ...new Set(named.flatMap((operations): Operation[] => (operations.length > 0 ? operations : ["CREATE", "UPDATE"]))),
  ];
}

export function kindRulesOf(match: Match): KindRule[] {
  const kinds = blocksOf(match).flatMap(({ resources }) => resources.kinds);
  return (kinds.length > 0 ? kinds : ["*"]).map((text) => ({ ...parseKind(text), operations: operationsOf(match) }));
}
