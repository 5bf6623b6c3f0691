import { join, relative, sep } from "node:path";
import { KEYS, type Kustomization } from "../kustomize/kustomization.ts";
import { exclusionRules, type Rules } from "../tree.ts";
import type { Workshop } from "../workshop.ts";
import type { Shape, Written } from "../written.ts";

/** What Flux leaves out of a source unless it is told otherwise. */
const NOT_IN_SOURCE =
  ".github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml " +
  "codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml";

/** The files that a source leaves out, as its `ignore` and the `.sourceignore` files have it. */
function ignoredIn(top: string, folder: string, ignore: Written | undefined, { tree }: Workshop): Rules {
  const steps = relative(top, folder).split(sep).filter(Boolean);
  const above = steps.map((_, length) => join(top, ...steps.slice(0, length), ".sourceignore"));
  const within = tree.files(folder, []).filter((name) => name.split(sep).at(-1) === ".sourceignore");
  const files = [...above.filter((name) => tree.typeOf(name)), ...within];
  return [
    ...exclusionRules(ignore?.exists ? [] : NOT_IN_SOURCE.split(" "), top),
    ...files.flatMap((name) => exclusionRules(tree.source(name).text.split(/\r?\n/), join(name, ".."))),
    ...exclusionRules(ignore?.text.split(/\r?\n/) ?? [], top),
  ];
}

/** What Flux takes from a folder with no kustomization: each YAML file, and each folder that has one. */
export function resourcesIn(folder: string, top: string, ignore: Written | undefined, workshop: Workshop): string[] {
  const entries = workshop.tree.files(folder, ignoredIn(top, folder, ignore, workshop)).flatMap((name) => {
    const steps = relative(folder, name).split(sep);
    const ways = steps.map((_, index) => steps.slice(0, index + 1).join("/"));
    const layer = ways.slice(0, -1).find((way) => workshop.kustomizations.at(join(folder, way)));
    return layer ?? (/\.ya?ml$/.test(name) ? steps.join("/") : []);
  });
  return [...new Set(entries)].map((entry) => `./${entry}`);
}

/** An entry for an image that the kustomization has already changes that one. */
function imagesOf(own: readonly Written[], added: readonly Written[]): Written[] {
  const asText = (image: Written): Written =>
    image.with(Object.fromEntries(image.entries.map(([key, value]) => [key, value.as(value.text)])));
  const images = own.map(asText);
  for (const image of added) {
    const index = images.findIndex((each) => each.at("name").text === image.at("name").text);
    const [old, newTag, digest] = [images[index], image.at("newTag"), image.at("digest")];
    if (!old) images.push(image);
    else
      images[index] = old.with({
        newName: image.at("newName").or(old.at("newName")),
        ...((newTag.text || digest.text) && { newTag, digest }),
      });
  }
  return images;
}

/** The kustomization that Flux writes for a folder. It keeps only the fields that it knows of the one that is there. */
export function overlaid(
  folder: string,
  base: Written,
  spec: Written,
  { kustomizations, tree }: Workshop,
): Kustomization {
  const list = (field: string, added = spec.at(field).items): Shape => {
    const items = [...base.at(field).items, ...added];
    return items.length > 0 ? items : undefined;
  };
  const isWanted = ({ text }: Written): boolean =>
    !spec.at("ignoreMissingComponents").isTrue || !!tree.typeOf(join(folder, text));
  const asText = (field: Written): Written => field.as(JSON.stringify(field.value));
  const settings = base.as({
    ...Object.fromEntries(base.entries.filter(([key]) => KEYS.includes(key))),
    namespace: spec.at("targetNamespace").or(base.at("namespace")),
    namePrefix: spec.at("namePrefix").or(base.at("namePrefix")),
    nameSuffix: spec.at("nameSuffix").or(base.at("nameSuffix")),
    patches: list("patches"),
    patchesStrategicMerge: list("patchesStrategicMerge", spec.at("patchesStrategicMerge").items.map(asText)),
    patchesJson6902: list(
      "patchesJson6902",
      spec.at("patchesJson6902").items.map((each) => each.with({ patch: asText(each.at("patch")) })),
    ),
    components: list("components", spec.at("components").items.filter(isWanted)),
    images: imagesOf(base.at("images").items, spec.at("images").items),
    // Kustomize refuses a kustomization with nothing in it, which Flux applies.
    buildMetadata: ["originAnnotations"],
  });
  return kustomizations.changed(folder, settings);
}
