import { groupVersionKind } from "../kubernetes/identity.ts";
import { type JsonObject, listOrEmpty, omit, stringOrEmpty } from "../primitives/json.ts";
import { didYouMean } from "../primitives/suggestion.ts";
import { quote } from "../primitives/wording.ts";
import { IMPORTERS, isKubernetes } from "./importers/table.ts";

const isKustomization = (object: JsonObject): boolean => groupVersionKind(object).group === "kustomize.config.k8s.io";

/** A folder of policies that is deployed too has one. If it only lists what lies there, the files say it all. */
export const isPlainKustomization = (object: JsonObject): boolean =>
  isKustomization(object) &&
  Object.keys(omit(object, ["apiVersion", "kind", "metadata", "resources"])).length === 0 &&
  !listOrEmpty(object.resources).some((path) => /^\/|\.\.|[:?]|\.\w+\//.test(stringOrEmpty(path)));

/** Why an object does not belong among policies. `ownKinds` are those that no importer takes. */
export function describeStray(object: JsonObject, ownKinds: readonly string[]): string {
  const { group, kind } = groupVersionKind(object);
  if (isKustomization(object))
    return "This kustomization changes the policies, or adds some. Give the output of kustomize build instead.";
  const namesake = IMPORTERS.find((importer) => importer.kind === kind);
  const hint = namesake
    ? ` Did you mean the apiVersion "${namesake.group}/${namesake.versions[0]}"?`
    : didYouMean(kind, [...ownKinds, ...IMPORTERS.flatMap((importer) => importer.kind ?? [])]);
  const isOfEngine = !namesake && IMPORTERS.some((importer) => importer.group === group && !isKubernetes(importer));
  return isOfEngine
    ? `kubeverdict does not run a ${quote(kind)}. Leave it to the cluster.${hint}`
    : `A ${quote(kind)} is neither a policy nor a parameter of one.${hint}`;
}
