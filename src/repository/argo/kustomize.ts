import { join } from "node:path";
import type { Site } from "../environments/deployer.ts";
import { build, withGivenVariables } from "../kustomize/build.ts";
import type { Kustomization } from "../kustomize/kustomization.ts";
import type { Rendering } from "../unit.ts";
import type { Shape, Written } from "../written.ts";

/** Reads `name=newName:newTag@digest`, of which all but the name may be left out. */
function imageOf(entry: Written, text: string): Written {
  const [name = "", image = name] = text.split("=", 2);
  const [, newName, newTag, digest] = /^(.*?)(?::([\w.${}-]+))?(?:@(.+))?$/.exec(image) ?? [];
  const parts = {
    name: text.includes("=") ? name : newName,
    newName: text.includes("=") ? newName : undefined,
    newTag,
    digest,
  };
  return entry.as(Object.fromEntries(Object.entries(parts).map(([key, part]) => [key, part && entry.as(part)])));
}

/** An entry takes the place of one with the same name. */
function byName(own: Written, added: readonly Written[]): Shape {
  const all = [
    ...own.items.filter((each) => !added.some((other) => other.at("name").text === each.at("name").text)),
    ...added,
  ];
  return all.length > 0 ? all : undefined;
}

/** A kustomization after the edits that an Application's `kustomize` stands for. */
export async function buildWithOptions(
  root: Kustomization,
  options: Written,
  expand: (text: string) => string,
  site: Site,
): Promise<Rendering> {
  const { settings: own, folder } = root;
  const expanded = (field: string): Written =>
    options
      .at(field)
      .with(Object.fromEntries(options.at(field).entries.map(([key, value]) => [key, value.as(expand(value.text))])));
  const appended = (field: string, added: readonly Shape[]): Shape =>
    added.length > 0 ? [...own.at(field).items, ...added] : own.at(field);
  const hasLabels = options.at("commonLabels").entries.length > 0;
  const labels = {
    pairs: expanded("commonLabels"),
    includeSelectors: !options.at("labelWithoutSelector").isTrue,
    includeTemplates: options.at("labelIncludeTemplates").isTrue,
  };
  const annotations = options.at("commonAnnotationsEnvsubst").isTrue
    ? expanded("commonAnnotations")
    : options.at("commonAnnotations");
  const isWanted = ({ text }: Written): boolean =>
    !options.at("ignoreMissingComponents").isTrue || !!site.tree.typeOf(join(folder, text));
  const replicas = options
    .at("replicas")
    .items.map((each) => each.with({ count: each.at("count").as(Number(each.at("count").text)) }));
  const settings = own.with({
    namespace: options.at("namespace").or(own.at("namespace")),
    namePrefix: options.at("namePrefix").or(own.at("namePrefix")),
    nameSuffix: options.at("nameSuffix").or(own.at("nameSuffix")),
    images: byName(
      own.at("images"),
      options.at("images").items.map((entry) => imageOf(entry, expand(entry.text))),
    ),
    replicas: byName(own.at("replicas"), replicas),
    labels: appended("labels", hasLabels ? [labels] : []),
    commonAnnotations: annotations.exists
      ? own.at("commonAnnotations").mergedWith(annotations)
      : own.at("commonAnnotations"),
    patches: appended("patches", options.at("patches").items),
    components: appended("components", options.at("components").items.filter(isWanted)),
  });
  const isChanged = own.exists && options.entries.length > 0;
  return withGivenVariables(await build(isChanged ? site.kustomizations.changed(folder, settings) : root, site), site);
}
