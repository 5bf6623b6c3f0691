import { availableParallelism } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { Result, Skip } from "../engine/verdict.ts";
import { metadataOf, nameOf, namespaceOf } from "../kubernetes/identity.ts";
import { readEmbedded } from "../manifest/embedded.ts";
import { toJsonText } from "../manifest/json-text.ts";
import { keepManifests, Manifest } from "../manifest/manifest.ts";
import { Source } from "../manifest/source.ts";
import { isObject, type JsonObject, objectOrEmpty, omit, stringOrEmpty } from "../primitives/json.ts";
import { lazy } from "../primitives/lazy.ts";
import { type Locator, locatorFor } from "./attribution.ts";
import { holdsManifests } from "./classify.ts";
import { byTemplate, type HelmOptions, renderChart } from "./helm.ts";
import { isKustomizationFile, type Kustomization, Kustomizations } from "./kustomization.ts";
import { ORIGIN_ANNOTATION, render } from "./kustomize.ts";
import { patchesOf } from "./patches.ts";
import { resolved, type Variables } from "./placeholders.ts";
import { inParallel } from "./programs.ts";
import { SNAPSHOT } from "./snapshot.ts";
import { isDocumentName, isInside, type Rules, type Tree } from "./tree.ts";

/** A text to judge. */
export interface Unit {
  readonly source: Source;
  /** For an object that kustomize made, which is the whole text. */
  readonly locator?: () => Locator;
  /** It lies among kustomize's files and none uses it, so it may be a patch. */
  readonly isStray?: boolean;
}

/** Objects that are applied together: a root, a chart, or all the plain files. */
export interface Scope {
  /** The folder of a root or a chart. */
  readonly root?: string;
  readonly units: readonly Unit[];
}

export interface Prepared {
  readonly scopes: readonly Scope[];
  /** What could not be rendered. */
  readonly unjudged: readonly Result[];
  /** How many files were no manifests. */
  readonly passedOver: number;
}

export interface PrepareOptions {
  readonly variables: Variables;
  readonly excluded: Rules;
  /** Files and folders that are not to be judged when they are found. */
  readonly apart: readonly string[];
  /** Absent when charts are not to be rendered. */
  readonly helm: HelmOptions | undefined;
  readonly stdin?: Source | undefined;
  readonly onProgress?: (text: string) => void;
}

const unjudged = (place: Partial<Result>, skip: Skip): Result => ({
  ...place,
  verdict: "allow",
  findings: [],
  exempted: [],
  skipped: [skip],
});

function withoutOrigin(object: JsonObject): [object: JsonObject, origin: string | undefined] {
  const { annotations, ...metadata } = metadataOf(object);
  const { path, configuredIn } = objectOrEmpty(
    readEmbedded(stringOrEmpty(objectOrEmpty(annotations)[ORIGIN_ANNOTATION])).document?.value,
  );
  if (!isObject(annotations)) return [object, undefined];
  const rest = omit(annotations, [ORIGIN_ANNOTATION]);
  const origin = stringOrEmpty(path ?? configuredIn) || undefined;
  return [
    { ...object, metadata: Object.keys(rest).length > 0 ? { ...metadata, annotations: rest } : metadata },
    origin,
  ];
}

class Preparation {
  private readonly tree: Tree;
  private readonly options: PrepareOptions;
  private readonly kustomizations: Kustomizations;

  constructor(tree: Tree, options: PrepareOptions) {
    this.tree = tree;
    this.options = options;
    this.kustomizations = new Kustomizations(tree);
  }

  async run(paths: readonly string[]): Promise<Prepared> {
    const { tree, options } = this;
    const isSearched = (path: string): boolean => tree.typeOf(path) === "folder" || tree.isGlob(path);
    const named = paths.filter((path) => path !== "-" && !isSearched(path) && !isKustomizationFile(path));
    const found = paths.flatMap((path) =>
      isSearched(path) ? tree.files(path, options.excluded) : isKustomizationFile(path) ? [path] : [],
    );
    const snapshots = found
      .filter((name) => basename(name) === SNAPSHOT.head && tree.typeOf(join(dirname(name), SNAPSHOT.facts)))
      .map(dirname);
    const apart = [...options.apart, ...snapshots].filter(
      (path) => !paths.some((given) => given !== "-" && isInside(path, given)),
    );
    const all = [...new Map(found.map((name) => [resolve(name), name])).values()].filter(
      (name) => !apart.some((path) => isInside(path, name)),
    );

    const chartFolders = all.filter((name) => basename(name) === "Chart.yaml").map(dirname);
    const charts = chartFolders.filter(
      (folder) => !chartFolders.some((other) => other !== folder && isInside(other, folder)),
    );
    const files = all.filter((name) => !charts.some((chart) => isInside(chart, name)));
    const layers = files.filter(isKustomizationFile).flatMap((name) => this.kustomizations.at(dirname(name)) ?? []);
    const closure = [...new Set(layers.flatMap((layer) => this.kustomizations.closureOf(layer)))];
    const used = new Set([
      ...closure.flatMap(({ references }) => references.map(({ name }) => resolve(name))),
      ...named.map((name) => resolve(name)),
    ]);

    const candidates = files.filter(
      (name) => isDocumentName(name) && !isKustomizationFile(name) && !used.has(resolve(name)),
    );
    const manifests = candidates.map((name) => resolved(tree.source(name), options.variables)).filter(holdsManifests);
    const plain = manifests.flatMap((whole) => {
      const isStray =
        layers.length > 0 && (this.kustomizations.at(dirname(whole.name)) !== undefined || /patch/i.test(whole.name));
      return byTemplate(whole).map((source) => ({ source, isStray }));
    });
    const given = [...new Set(named)].map((name) => tree.source(name)).concat(options.stdin ?? []);
    const units = [
      ...given.flatMap((source) => byTemplate(resolved(source, options.variables))).map((source) => ({ source })),
      ...plain,
    ];

    const roots = [...new Set(layers)].filter(({ folder }) => !used.has(resolve(folder)));
    const jobs = [
      ...roots.map((root) => () => this.renderRoot(root)),
      ...charts.map((chart) => () => this.renderChart(chart)),
    ];
    let done = 0;
    const rendered = await inParallel(jobs, availableParallelism(), (job) =>
      job().finally(() => options.onProgress?.(`Rendered ${++done} of ${jobs.length}`)),
    );
    const results = rendered.flatMap((each) => ("units" in each ? [] : each));
    return {
      scopes: [{ units }, ...rendered.filter((each) => "units" in each)],
      unjudged: [...new Map(results.map((result) => [`${result.file} ${result.line}`, result])).values()],
      passedOver: candidates.length - manifests.length,
    };
  }

  private async renderRoot(root: Kustomization): Promise<Scope | Result[]> {
    const { tree, kustomizations } = this;
    const closure = kustomizations.closureOf(root);
    const rendering =
      root.manifest?.object.kind === "Component"
        ? ({ reason: "needs-rendering", message: "No kustomization here includes this Component." } as const)
        : await render(root, kustomizations, tree);
    if ("reason" in rendering)
      return this.inputsOf(closure).map((place) => unjudged(place, { rule: "kustomize", ...rendering }));

    const layers = { closure, tree, patches: lazy(() => closure.flatMap((layer) => patchesOf(layer, tree))) };
    const units = keepManifests(resolved(new Source(root.file, rendering.text), this.options.variables)).map(
      (item): Unit => {
        // A variable's value has broken the YAML.
        if (!(item instanceof Manifest))
          return { source: new Source(root.file, item.source.line(item.source.position(item.problem.span).line)) };
        const [object, origin] = withoutOrigin(item.object);
        return {
          source: new Source(root.file, toJsonText(object)),
          locator: lazy(() => locatorFor(object, origin && rendering.nameOf(origin), layers)),
        };
      },
    );
    return { root: root.folder, units };
  }

  /** The objects that a root would have been made of, or else its own file. */
  private inputsOf(closure: readonly Kustomization[]): Partial<Result>[] {
    const files = closure
      .flatMap(({ references }) => references)
      .filter(({ role, name }) => role === "resource" && this.tree.typeOf(name) === "file");
    const inputs = files
      .flatMap(({ name }) => keepManifests(this.tree.source(name)))
      .filter((item) => item instanceof Manifest)
      .map((manifest) => {
        const { object, source } = manifest;
        const identity = {
          apiVersion: object.apiVersion,
          kind: object.kind,
          namespace: namespaceOf(object) || undefined,
          name: nameOf(object),
        };
        return { ...identity, file: source.name, line: manifest.locate([]).line };
      });
    return inputs.length > 0 ? inputs : [{ file: closure.at(-1)?.file, line: 1 }];
  }

  private async renderChart(folder: string): Promise<Scope | Result[]> {
    const { helm, variables } = this.options;
    const outcome = helm
      ? await renderChart(folder, this.tree, helm)
      : `This is a Helm chart. Give --helm, or run: helm template ${folder} | kubeverdict check -`;
    if (typeof outcome !== "string")
      return { root: folder, units: outcome.map((source) => ({ source: resolved(source, variables) })) };
    return [
      unjudged(
        { file: join(folder, "Chart.yaml"), line: 1 },
        { rule: "helm", reason: helm ? "does-not-build" : "needs-rendering", message: outcome },
      ),
    ];
  }
}

/** Turns files and folders into what would be applied. A file that is named is judged as it is, whatever it holds. */
export function prepare(paths: readonly string[], tree: Tree, options: PrepareOptions): Promise<Prepared> {
  return new Preparation(tree, options).run(paths);
}
