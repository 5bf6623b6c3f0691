import { availableParallelism } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { Source } from "../manifest/source.ts";
import { fragmentTest, holdsManifests } from "./classify.ts";
import { HelmChart, type HelmOptions } from "./helm.ts";
import { helmOrigin } from "./helm-output.ts";
import { isKustomizationFile, type Kustomization, Kustomizations } from "./kustomization.ts";
import { KustomizeRoot } from "./kustomize.ts";
import { inParallel } from "./programs.ts";
import { SNAPSHOT } from "./snapshot.ts";
import { resolved, type Variables } from "./substitution.ts";
import { isDocumentName, isInside, type Rules, type Tree } from "./tree.ts";
import type { Rendering, Unbuilt, Unit } from "./unit.ts";

/** Objects that are applied together: a root, a chart, or all the plain files. */
export interface Scope {
  /** The folder of a root or a chart. */
  readonly root?: string;
  readonly units: readonly Unit[];
}

export interface Prepared {
  readonly scopes: readonly Scope[];
  /** What could not be rendered. */
  readonly unbuilt: readonly Unbuilt[];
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
    const unitOf = (source: Source): Unit => resolved({ source }, options.variables);
    const manifests = candidates
      .map((name) => unitOf(tree.source(name)))
      .filter(({ source }) => holdsManifests(source));
    const mayBePatch = fragmentTest(closure, tree);
    const units = [
      ...[...new Set(named)].map((name) => unitOf(tree.source(name))),
      ...(options.stdin ? [this.piped(options.stdin)] : []),
      ...manifests.map((unit) => ({ ...unit, isFragment: mayBePatch(unit.source) })),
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
    // Several roots can share a base.
    const keyOf = ({ source, problem }: Unbuilt): string => `${source.name} ${problem.span.start} ${problem.rule}`;
    return {
      scopes: [{ units }, ...rendered],
      unbuilt: [...new Map(rendered.flatMap(({ unbuilt }) => unbuilt).map((each) => [keyOf(each), each])).values()],
      passedOver: candidates.length - manifests.length,
    };
  }

  /** Only there can a `# Source:` comment be Helm's: a file's own lines are the ones to edit. */
  private piped(source: Source): Unit {
    const { tree } = this;
    const template = (name: string): Source | undefined =>
      name.includes("/templates/") && isInside(".", name) && tree.typeOf(name) === "file"
        ? tree.source(name)
        : undefined;
    const origin = source.text.includes("# Source: ") ? helmOrigin(source, { template }) : undefined;
    return resolved({ source, origin }, this.options.variables);
  }

  private async renderRoot(root: Kustomization): Promise<Scope & Rendering> {
    const rendering = await new KustomizeRoot(root, this.kustomizations, this.tree).render(this.options.variables);
    return { root: root.folder, ...rendering };
  }

  private async renderChart(folder: string): Promise<Scope & Rendering> {
    const { units, unbuilt } = await new HelmChart(folder, this.tree).render(this.options.helm);
    return { root: folder, units: units.map((unit) => resolved(unit, this.options.variables)), unbuilt };
  }
}

/** Turns files and folders into what would be applied. A file that is named is judged as it is, whatever it holds. */
export function prepare(paths: readonly string[], tree: Tree, options: PrepareOptions): Promise<Prepared> {
  return new Preparation(tree, options).run(paths);
}
