import { nameOf } from "../../kubernetes/identity.ts";
import { Site } from "../../kubernetes/site.ts";
import type { Source } from "../../manifest/source.ts";
import { type FieldPath, parsePathPattern, valueAt } from "../../primitives/field-path.ts";
import { type JsonObject, textOf } from "../../primitives/json.ts";
import { isDnsSubdomain } from "../../primitives/names.ts";
import type { Locator, Written } from "../written.ts";
import { generatedFrom } from "./generated.ts";
import type { Kustomization } from "./kustomization.ts";
import { appliesTo, correspondingPath, couldGive, type Patch, setBy } from "./patches.ts";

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

function setByField({ settings }: Kustomization, rendered: JsonObject, path: FieldPath): Written | undefined {
  const [value, key] = [textOf(valueAt(rendered, path)), String(path.at(-1))];
  for (const field of SETTERS.find(([steps]) => steps.test(path.join(" ")))?.[1].split(" ") ?? []) {
    for (const site of new Site(settings.value, undefined).places(parsePathPattern(field) ?? [])) {
      const text = textOf(site.value);
      const isPair = field.endsWith("[]") && typeof site.step === "string";
      const isCause = isPair
        ? site.step === key
        : path[0] === "data"
          ? text.split("=", 1)[0]?.endsWith(key)
          : value.includes(text);
      if (site.value !== undefined && isCause) return settings.at(...site.path);
    }
  }
  return undefined;
}

/** Of the objects of a file, the one whose name is the longest part of the rendered name. */
function baseAmong(objects: readonly Written[], rendered: JsonObject): Written | undefined {
  const sameKind = objects.filter(({ object }) => object.kind === rendered.kind);
  const named = sameKind.filter(({ object }) => nameOf(rendered).includes(nameOf(object)));
  return named.sort((left, right) => nameOf(right.object).length - nameOf(left.object).length)[0] ?? sameKind[0];
}

function generatorIn({ settings }: Kustomization, rendered: JsonObject): Written {
  const generators = settings.at(rendered.kind === "Secret" ? "secretGenerator" : "configMapGenerator").items;
  return generators.map((each) => each.at("name")).find(({ text }) => nameOf(rendered).includes(text)) ?? settings;
}

export interface Layers {
  /** The root comes last. */
  readonly closure: readonly Kustomization[];
  patches(): readonly Patch[];
  objectsIn(file: string): readonly Written[];
  read(file: string): Source | undefined;
}

/** `origin` is the file that kustomize read the object from, or the kustomization that generated it. */
export function locatorFor(rendered: JsonObject, origin: string | undefined, layers: Layers): Locator {
  const { closure, patches } = layers;
  const generator = closure.find(({ file }) => file === origin);
  const base = origin && !generator ? baseAmong(layers.objectsIn(origin), rendered) : undefined;
  const names = [nameOf(base?.object ?? rendered), nameOf(rendered)];

  const inPatches = (path: FieldPath): Written | undefined => {
    for (const patch of patches().toReversed()) {
      const field = appliesTo(patch, rendered.kind, names) && setBy(patch, rendered, path);
      if (field) return field;
    }
    return undefined;
  };
  const find = (path: FieldPath): Written => {
    if (path.length === 0) return base ?? generatorIn(generator ?? (closure.at(-1) as Kustomization), rendered);
    const inBase = correspondingPath(rendered, path, base?.object);
    const value = valueAt(rendered, path);
    const isAsInBase = inBase.length === path.length && couldGive(valueAt(base?.object, inBase), value);
    // A patch repeats the name and the keys that it goes by, without setting them.
    const isOnlyNamed = isAsInBase && (path.at(-1) === "name" || path.length === 1);
    const found = isOnlyNamed ? undefined : inPatches(path);
    if (found) return found;
    if (base && isAsInBase) return base.at(...inBase);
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
    return base && inBase.length >= path.length - 1 ? base.at(...inBase) : find(path.slice(0, -1));
  };
  const inGeneratorsFile = (path: FieldPath): Written | undefined => {
    const [field, key] = path;
    if (!generator || rendered.kind !== "ConfigMap" || field !== "data" || key === undefined) return undefined;
    return generatedFrom(String(key), textOf(valueAt(rendered, path)), closure, layers.read);
  };
  return (path, atKey) => {
    // A path goes on below a string that holds a document, such as a patch of a Flux Kustomization.
    const length = path.findIndex((_, index) => typeof valueAt(rendered, path.slice(0, index)) === "string");
    const [outer, inner] = length < 0 ? [path, []] : [path.slice(0, length), path.slice(length)];
    const field = (!atKey && inGeneratorsFile(outer)) || find(outer);
    return (field.value === valueAt(rendered, outer) ? field.at(...inner) : field).place(atKey && path.length > 0);
  };
}
