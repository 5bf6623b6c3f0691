import { labelsOf, metadataOf, nameOf } from "../../../kubernetes/identity.ts";
import { selects } from "../../../kubernetes/selector.ts";
import { matchesGlob } from "../../../primitives/glob.ts";
import { type JsonObject, stringOrEmpty } from "../../../primitives/json.ts";
import { Unknowable } from "../../expression.ts";
import type { Operation } from "../../request.ts";
import {
  allOf,
  anyOf,
  type Candidate,
  type Filter,
  isNamespace,
  type KindRule,
  matchesAny,
} from "../../validating/filter.ts";
import type { Intake } from "../importer.ts";
import { readCustom } from "../shapes.ts";
import { type Gatekeeper, gatekeeperShapes } from "./shapes.ts";

type Match = Gatekeeper["match"];

/** Its webhook is not called for a subresource that repeats the object, such as `status`, but for these. */
const SUBRESOURCES = ["", "ephemeralcontainers", "resize", "scale", "eviction", "binding"];
const OWN_NAMESPACE = "gatekeeper-system";

const orAll = (names: readonly string[]): readonly string[] => (names.length > 0 ? names : ["*"]);

export function kindRulesOf({ kinds }: Match, operations: readonly Operation[]): KindRule[] {
  return (kinds.length > 0 ? kinds : [{ apiGroups: [], kinds: [] }]).flatMap((entry) =>
    orAll(entry.apiGroups).flatMap((group) =>
      orAll(entry.kinds).map((kind) => ({ group, kind, subresource: "", operations })),
    ),
  );
}

/** A Namespace counts as being in itself. Other objects that have none pass every test of a namespace. */
const namespaceFor = (candidate: Candidate): string =>
  isNamespace(candidate) ? nameOf(candidate.object ?? candidate.oldObject ?? {}) : candidate.namespace;

const outside =
  (patterns: readonly string[]): Filter =>
  (candidate) =>
    namespaceFor(candidate) === "" || !matchesAny(patterns, namespaceFor(candidate));

function hasName(object: JsonObject, pattern: string): boolean {
  const prefix = stringOrEmpty(metadataOf(object).generateName);
  return matchesGlob(pattern, nameOf(object)) || (pattern.endsWith("*") && matchesGlob(pattern, prefix));
}

/** The part of a match that looks at one version of the object. */
function byContent({ labelSelector, namespaceSelector, name }: Match, version: "object" | "oldObject"): Filter {
  return (candidate, inNamespace) => {
    const object = candidate[version];
    if (!object || (name && !hasName(object, name))) return false;
    if (labelSelector && !selects(labelSelector as JsonObject, labelsOf(object))) return false;
    if (!namespaceSelector) return true;
    if (isNamespace(candidate)) return selects(namespaceSelector as JsonObject, labelsOf(object));
    return candidate.namespace === "" || inNamespace(namespaceSelector as JsonObject);
  };
}

/** The namespaces that a cluster's Gatekeeper leaves alone: its own, and those that its Config names. */
function exclusionsIn({ companions, isDeployed }: Intake, process: string): string[] {
  const configured = companions
    .filter(({ object }) => object.kind === "Config")
    .flatMap((config) => readCustom(config, gatekeeperShapes().config).spec.match)
    .filter(({ processes }) => matchesAny(processes, process))
    .flatMap(({ excludedNamespaces }) => excludedNamespaces);
  return isDeployed ? [OWN_NAMESPACE, ...configured] : configured;
}

/** Gatekeeper lets few Namespaces have this label, so one that is not at hand is taken to lack it. */
const isWatched: Filter = (_, inNamespace) => {
  try {
    return inNamespace({ matchExpressions: [{ key: "admission.gatekeeper.sh/ignore", operator: "DoesNotExist" }] });
  } catch (error) {
    if (error instanceof Unknowable && error.reason === "no-facts") return true;
    throw error;
  }
};

export function filterOf(
  match: Match,
  operations: readonly Operation[],
  intake: Intake,
  process: "webhook" | "mutation-webhook",
): Filter {
  const { scope, namespaces, excludedNamespaces, source } = match;
  const kinds = kindRulesOf(match, operations);
  return allOf(
    ({ kind, operation, subresource }) =>
      // Only an ExpansionTemplate makes generated objects.
      source !== "Generated" &&
      operations.includes(operation) &&
      SUBRESOURCES.includes(subresource) &&
      kinds.some((rule) => ["*", kind.kind].includes(rule.kind) && ["*", kind.group].includes(rule.group)),
    scope !== "*" && (({ namespace }) => (namespace === "") === (scope === "Cluster")),
    namespaces.length > 0 && ((each) => namespaceFor(each) === "" || matchesAny(namespaces, namespaceFor(each))),
    outside([...excludedNamespaces, ...exclusionsIn(intake, process)]),
    intake.isDeployed && isWatched,
    anyOf(byContent(match, "object"), byContent(match, "oldObject")),
  );
}
