import { typeIdsByName } from "../kubernetes/built-in-types.ts";
import { groupVersionKind, metadataOf } from "../kubernetes/identity.ts";
import { keepManifests, Manifest } from "../manifest/manifest.ts";
import type { Source } from "../manifest/source.ts";
import { splitDocuments } from "../manifest/split.ts";
import type { Unreadable } from "../manifest/unreadable.ts";
import { childAt } from "../primitives/field-path.ts";
import type { JsonObject } from "../primitives/json.ts";

/** Groups whose objects have a name, and are for a tool all the same. */
const TOOL_GROUPS = ["kubeverdict", "kustomize.config.k8s.io", "skaffold", "kind.x-k8s.io", "backstage.io", "kpt.dev"];
const HEAD_FIELDS = ["apiVersion", "kind", "metadata"].map(
  (name) => new RegExp(`^(?:${name}|[ \\t{]*"${name}"):`, "im"),
);

function isForCluster(object: JsonObject): boolean {
  const { name, generateName, annotations } = metadataOf(object);
  const { group, version, kind } = groupVersionKind(object);
  if (
    TOOL_GROUPS.includes(group) ||
    version === "builtin" ||
    childAt(annotations, "config.kubernetes.io/local-config") === "true"
  )
    return false;
  // An object of a built-in kind that has no name is a mistake, and any other is some program's configuration.
  const isBuiltIn = typeIdsByName().has(kind) && (object.metadata ?? object.spec) !== undefined;
  return (
    Boolean(name ?? generateName) || isBuiltIn || kind === "KubeSchedulerConfiguration" || kind === "AdmissionReview"
  );
}

/** Two of the three fields make a manifest with a slip. Values files and Chart.yaml have one at most. */
const looksLikeManifest = (text: string): boolean => HEAD_FIELDS.filter((field) => field.test(text)).length >= 2;

function documentAround({ source: { text }, problem }: Unreadable): string {
  for (const piece of splitDocuments(text))
    if ("end" in piece && problem.span.start < piece.end) return text.slice(piece.start, piece.end);
  return text;
}

/** Whether a file that was found in a folder is meant for a cluster. */
export function holdsManifests(source: Source): boolean {
  if (!/kind|apiVersion/i.test(source.text)) return false;
  // A JSON Schema has these words as the names of its properties.
  const isBroken = (item: Unreadable): boolean =>
    looksLikeManifest(documentAround(item)) &&
    !(source.name.endsWith(".json") && /"(\$schema|properties|openapi|swagger)"/.test(source.text));
  return keepManifests(source).some((item) => (item instanceof Manifest ? isForCluster(item.object) : isBroken(item)));
}
