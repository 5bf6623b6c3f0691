import { join } from "node:path";
import { startsWith } from "../../primitives/field-path.ts";
import { install } from "../helm/install.ts";
import { valuesIn } from "../helm/values.ts";
import { diagnosticAt, failed, type Rendering } from "../unit.ts";
import type { Workshop } from "../workshop.ts";
import type { Kustomization } from "./kustomization.ts";

/** One entry of `helmCharts`. Kustomize would pull the chart into the repository, so helm is run from here. */
export async function inflate(layer: Kustomization, index: number, workshop: Workshop): Promise<Rendering> {
  const entry = layer.settings.at("helmCharts", index);
  const { tree } = workshop;
  const [name, version, url] = [entry.at("name"), entry.at("version").text, entry.at("repo").text];
  const home = join(layer.folder, layer.settings.at("helmGlobals", "chartHome").text || "charts");
  const folder = join(home, url && version ? `${name.text}-${version}` : "", name.text);
  const isAtHand = tree.holds(tree.topOf(layer.folder), folder) || tree.holds(layer.folder, folder);
  if (!isAtHand && url === "") {
    const message = `${layer.folder} needs the chart ${folder}, which is not in the repository.`;
    return failed([diagnosticAt(name, { rule: "kustomize", unchecked: "does-not-build", message })]);
  }

  const filesOf = (field: string): string[] =>
    layer.references.filter(({ at }) => startsWith(at, ["helmCharts", index, field])).map((each) => each.name);
  const [main, further] = [filesOf("valuesFile"), filesOf("additionalValuesFiles")];
  const isReadable = (file: string): boolean => tree.holds(tree.fetchedAround(file) ?? tree.topOf(layer.folder), file);
  const lacking = [...main, ...further].find((file) => !isReadable(file));
  if (lacking !== undefined) {
    const message = `${layer.folder} needs ${lacking}, which is not in the repository.`;
    return failed([diagnosticAt(name, { rule: "kustomize", unchecked: "does-not-build", message })]);
  }
  const [inline, merging] = [{ values: entry.at("valuesInline") }, entry.at("valuesMerge").text];
  const files = main.flatMap((file) => valuesIn(tree.source(file)));
  const first = merging === "replace" ? [inline] : merging === "merge" ? [inline, ...files] : [...files, inline];
  const rendering = await install(
    {
      by: name,
      chart: isAtHand ? folder : { type: "chart", url, name: name.text, ...(version && { version }) },
      name: entry.at("releaseName").text || "release-name",
      namespace: entry.at("namespace").text || layer.settings.at("namespace").text,
      values: [...first, ...further.flatMap((file) => valuesIn(tree.source(file)))],
      flags: [
        ...(entry.at("includeCRDs").isTrue ? ["--include-crds"] : []),
        ...(entry.at("skipTests").isTrue ? ["--skip-tests"] : []),
        ...(entry.at("skipHooks").isTrue ? ["--no-hooks"] : []),
      ],
      kubeVersion: entry.at("kubeVersion").text,
      apiVersions: entry.at("apiVersions").items.map(({ text }) => text),
    },
    workshop,
  );
  return { ...rendering, inputs: [...rendering.inputs, ...main, ...further] };
}
