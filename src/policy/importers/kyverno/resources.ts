import { spend } from "../../../cel/budget.ts";
import type { Variable } from "../../../cel/environment.ts";
import type { Declaration, Overload } from "../../../cel/library/declare.ts";
import { parse } from "../../../cel/parser.ts";
import { childrenOf, dottedName, type Expression } from "../../../cel/syntax.ts";
import { named } from "../../../cel/types.ts";
import { Opaque, type OpaqueType, type Value } from "../../../cel/values.ts";
import { labelsOf } from "../../../kubernetes/identity.ts";
import { selects } from "../../../kubernetes/selector.ts";
import type { JsonObject } from "../../../primitives/json.ts";
import type { ClusterView, Lookup } from "../../validating/cluster-view.ts";
import type { PolicyScope } from "../../validating/policy.ts";

type Resource = Pick<Lookup, "apiVersion" | "resource">;
/** With a namespace, that of a namespaced policy, whose calls leave it out. */
type Client = Opaque<{ readonly cluster: ClusterView; readonly namespace: string | undefined }>;

const CLIENT: OpaqueType<Client["value"]> = { name: "kyverno.Resources", identity: () => "" };
const RESOURCE: OpaqueType<Resource> = { name: "kyverno.GVR", identity: (each) => JSON.stringify(each) };

export const resourceVariable = (isNamespaced: boolean): Variable<PolicyScope> => ({
  type: named(CLIENT.name),
  read({ cluster, view }: PolicyScope): Client {
    const namespace = isNamespaced ? String(view.request().namespace) : undefined;
    return new Opaque(CLIENT, { cluster, namespace });
  },
});

/** Takes the resource, in either of its forms, and the namespace from the front of a call's arguments. */
function lookupIn(args: readonly unknown[], own: string | undefined): [Lookup, rest: unknown] {
  const [first, ...others] = args;
  const resource = first instanceof Opaque ? first.value : { apiVersion: first, resource: others.shift() };
  return [{ ...resource, namespace: own ?? others.shift() }, others[0]];
}

function get({ value: { cluster, namespace } }: Client, ...args: Value[]): Value {
  const [lookup, name] = lookupIn(args, namespace);
  return cluster.find({ ...lookup, name: name as string }).at(-1) ?? null;
}

function list({ value: { cluster, namespace } }: Client, ...args: Value[]): Value {
  const [lookup, labels = {}] = lookupIn(args, namespace);
  const found = cluster.find(lookup);
  spend(found.length);
  const items = found.filter((object) => selects({ matchLabels: labels as JsonObject }, labelsOf(object)));
  return { apiVersion: lookup.apiVersion, metadata: {}, items };
}

const toResource = ({ value: { cluster } }: Client, apiVersion: string, kind: string): Value =>
  new Opaque(RESOURCE, { apiVersion, resource: cluster.resourceOf(apiVersion, kind) });

/** Each has a second spelling since Kyverno 1.18. */
export function resourceFunctions(isNamespaced: boolean): Declaration[] {
  const method = (
    names: string,
    parameters: string,
    run: Overload["run"],
    result = "map<string, dyn>",
  ): Declaration[] =>
    names.split(" ").map((name): Declaration => [`<${CLIENT.name}>.${name}(${parameters}): ${result}`, run]);
  const places = ["string, string", RESOURCE.name].map((resource) => (isNamespaced ? resource : `${resource}, string`));
  return [
    ...places.flatMap((place) => [
      // It gives null for an object that is not there.
      ...method("Get get", `${place}, string`, get, "dyn"),
      ...method("List list", place, list),
      ...method("List list", `${place}, map<string, string>`, list),
    ]),
    ...method("ToGVR toGVR", "string, string", toResource, RESOURCE.name),
  ];
}

const textIn = (node: Expression | undefined): string | undefined =>
  node?.type === "constant" && typeof node.value === "string" ? node.value : undefined;

/** What the expressions ask for by names that are written out. `resourceOf` gives the plural of a kind. */
export function lookupsIn(
  sources: readonly string[],
  namespace: string | undefined,
  resourceOf: ClusterView["resourceOf"],
): Lookup[] {
  const visit = (node: Expression): Lookup[] => {
    const below = childrenOf(node).flatMap(visit);
    if (node.type !== "call" || !node.isMethod || dottedName(node.args[0]) !== "resource") return below;
    const [, apiVersion, name, written = ""] = node.args.map(textIn);
    if (apiVersion === undefined || name === undefined) return below;
    const resource = node.name.endsWith("GVR") ? resourceOf(apiVersion, name) : name;
    return [...below, { apiVersion, resource, namespace: namespace ?? written }];
  };
  return sources.filter((source) => source.includes("resource")).flatMap((source) => visit(parse(source)));
}
