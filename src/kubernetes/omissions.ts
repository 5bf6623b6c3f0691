import { childAt, type FieldPath, type PathStep, startsWith, valueAt } from "../primitives/field-path.ts";
import { type Json, type JsonObject, listOrEmpty, objectsIn } from "../primitives/json.ts";
import type { Release } from "../primitives/release.ts";
import { IMAGE_VOLUMES_SINCE } from "./feature-gates.ts";

/** A list item that the server takes out before it validates. */
export interface Omission {
  readonly list: FieldPath;
  readonly index: number;
}

/** Finds them below a decoded struct. Those of one list come last first, so that each index holds when its turn comes. */
export type Omitter = (object: JsonObject, release: Release) => readonly Omission[];

const NONE: readonly Omission[] = [];

function itemsAt(object: JsonObject, list: FieldPath, isOmitted: (item: Json) => boolean): Omission[] {
  return listOrEmpty(valueAt(object, list))
    .flatMap((item, index) => (isOmitted(item) ? [{ list, index }] : []))
    .reverse();
}

const namedIn = (names: ReadonlySet<Json | undefined>) => (item: Json) => names.has(childAt(item, "name"));
const isImageVolume = (volume: Json): boolean => childAt(volume, "image") !== undefined;

/** While their gate is off, image volumes go with all that mounts them. */
const imageVolumes: Omitter = (spec, release) => {
  if (release >= IMAGE_VOLUMES_SINCE || !listOrEmpty(spec.volumes).some(isImageVolume)) return NONE;
  const names = new Set(objectsIn(spec.volumes).flatMap(({ image, name }) => (image ? [name] : [])));
  const mountLists = ["initContainers", "containers"].flatMap((group) =>
    listOrEmpty(spec[group]).map((_, index): PathStep[] => [group, index, "volumeMounts"]),
  );
  return [
    ...itemsAt(spec, ["volumes"], isImageVolume),
    ...mountLists.flatMap((list) => itemsAt(spec, list, namedIn(names))),
  ];
};

/** A claim template takes the place of any volume that has its name. */
const replacedVolumes: Omitter = (spec) => {
  const names = new Set(objectsIn(spec.volumeClaimTemplates).map(({ metadata }) => childAt(metadata, "name")));
  return itemsAt(spec, ["template", "spec", "volumes"], namedIn(names));
};

export const OMITTERS: ReadonlyMap<string, Omitter> = new Map([
  ["core/v1/PodSpec", imageVolumes],
  ["apps/v1/StatefulSetSpec", replacedVolumes],
]);

/** Where a place was before these items were taken out, in this order. */
export function pathBefore(omissions: readonly Omission[], path: FieldPath): FieldPath {
  return omissions.reduceRight((later, { list, index }) => {
    const step = later[list.length];
    const hasMoved = typeof step === "number" && step >= index && startsWith(later, list);
    return hasMoved ? later.with(list.length, step + 1) : later;
  }, path);
}
