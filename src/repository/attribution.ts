import { nameOf } from "../kubernetes/identity.ts";
import { Site } from "../kubernetes/site.ts";
import { keepManifests, Manifest } from "../manifest/manifest.ts";
import { childAt, type FieldPath, parsePathPattern, valueAt } from "../primitives/field-path.ts";
import { type JsonObject, objectsIn, stringOrEmpty, textOf } from "../primitives/json.ts";
import { isDnsSubdomain } from "../primitives/names.ts";
import type { Kustomization } from "./kustomization.ts";
import { appliesTo, correspondingPath, couldGive, type Patch, placeIn } from "./patches.ts";
import type { Tree } from "./tree.ts";
import { type Place, startOf } from "./unit.ts";

/** Finds where a field of a rendered object was set. With no path, it gives the object's own source. */
export type Locator = (path: FieldPath, atKey: boolean) => Place;

/** The fields of a kustomization that set values, by the name of the field that they end up in. */
const SETTERS: readonly (readonly [lastSteps: RegExp, fields: string])[] = [
  [/image$/, "images[].digest images[].newTag images[].newName"],
  [/replicas$/, "replicas[].count"],
  [/namespace$/, "namespace"],
  [/^metadata name$/, "nameSuffix namePrefix"],
  [/(labels|matchLabels|selector) \S+$/, "commonLabels[] labels[].pairs[]"],
  [/annotations \S+$/, "commonAnnotations[]"],
  [
    /^data /,
    "configMapGenerator[].literals[] configMapGenerator[].files[] secretGenerator[].literals[] secretGenerator[].files[]",
  ],
];

const placeOf = (manifest: Manifest, path: FieldPath, atKey = false): Place => ({
  file: manifest.source.name,
  ...manifest.locate(path, atKey ? "key" : "value"),
});

function setByField({ manifest }: Kustomization, rendered: JsonObject, path: FieldPath): Place | undefined {
  const [value, key] = [textOf(valueAt(rendered, path)), String(path.at(-1))];
  const fields = SETTERS.find(([steps]) => steps.test(path.join(" ")))?.[1].split(" ") ?? [];
  const places: FieldPath[] = [];
  for (const field of manifest ? fields : []) {
    for (const site of new Site(manifest?.object, undefined).places(parsePathPattern(field) ?? [])) {
      const text = textOf(site.value);
      const isPair = field.endsWith("[]") && typeof site.step === "string";
      const isCause = isPair
        ? site.step === key
        : path[0] === "data"
          ? text.split("=", 1)[0]?.endsWith(key)
          : value.includes(text);
      if (site.value !== undefined && isCause) places.push(site.path);
    }
  }
  return manifest && places[0] && placeOf(manifest, places[0]);
}

/** Of the objects of a file, the one whose name is the longest part of the rendered name. */
function baseIn(file: string, rendered: JsonObject, tree: Tree): Manifest | undefined {
  const sameKind = keepManifests(tree.source(file)).filter(
    (item): item is Manifest => item instanceof Manifest && item.object.kind === rendered.kind,
  );
  const named = sameKind.filter(({ object }) => nameOf(rendered).includes(nameOf(object)));
  return named.sort((left, right) => nameOf(right.object).length - nameOf(left.object).length)[0] ?? sameKind[0];
}

function generatorIn({ manifest, file }: Kustomization, rendered: JsonObject): Place {
  const field = rendered.kind === "Secret" ? "secretGenerator" : "configMapGenerator";
  const index = objectsIn(childAt(manifest?.object, field)).findIndex(({ name }) =>
    nameOf(rendered).includes(stringOrEmpty(name)),
  );
  return manifest ? placeOf(manifest, index < 0 ? [] : [field, index, "name"]) : startOf(file);
}

export interface Layers {
  /** The root comes last. */
  readonly closure: readonly Kustomization[];
  patches(): readonly Patch[];
  readonly tree: Tree;
}

/** `origin` is the file that kustomize read the object from, or the kustomization that generated it. */
export function locatorFor(
  rendered: JsonObject,
  origin: string | undefined,
  { closure, patches, tree }: Layers,
): Locator {
  const generator = closure.find(({ file }) => file === origin);
  const base = origin && !generator && tree.typeOf(origin) === "file" ? baseIn(origin, rendered, tree) : undefined;
  const names = [nameOf(base?.object ?? rendered), nameOf(rendered)];

  const inPatches = (path: FieldPath, atKey: boolean): Place | undefined => {
    for (const patch of patches().toReversed()) {
      const place = appliesTo(patch, rendered.kind, names) && placeIn(patch, rendered, path);
      if (place) return placeOf(patch.manifest, place, atKey);
    }
    return undefined;
  };
  const locate: Locator = (path, atKey) => {
    if (path.length === 0)
      return base ? placeOf(base, []) : generatorIn(generator ?? (closure.at(-1) as Kustomization), rendered);
    const inBase = correspondingPath(rendered, path, base?.object);
    const value = valueAt(rendered, path);
    const isAsInBase = inBase.length === path.length && couldGive(valueAt(base?.object, inBase), value);
    // A patch repeats the name and the keys that it goes by, without setting them.
    const isOnlyNamed = isAsInBase && (path.at(-1) === "name" || path.length === 1);
    const found = isOnlyNamed ? undefined : inPatches(path, atKey);
    if (found) return found;
    if (base && isAsInBase) return placeOf(base, inBase, atKey);
    // A prefix is only to blame for a name that was good without it.
    const isOwnName = path.join() === "metadata,name" && !(base && isDnsSubdomain(nameOf(base.object)));
    const byField =
      !isOwnName &&
      value !== undefined &&
      closure
        .toReversed()
        .map((layer) => setByField(layer, rendered, path))
        .find(Boolean);
    if (byField) return byField;
    // What is missing belongs with whoever wrote its nearest parent.
    return base && inBase.length >= path.length - 1 ? placeOf(base, inBase) : locate(path.slice(0, -1), false);
  };
  return locate;
}
