import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { isDefinition } from "../kubernetes/custom/definition.ts";
import type { Source } from "../manifest/source.ts";
import { InputError } from "../primitives/errors.ts";
import type { JsonObject } from "../primitives/json.ts";
import { lazy } from "../primitives/lazy.ts";
import { enumerate, quote } from "../primitives/wording.ts";
import { isTemplate } from "./classify.ts";
import { type Declared, type Environment, Environments } from "./environments/environments.ts";
import { testValuesOf } from "./helm/trials.ts";
import { Kustomizations } from "./kustomize/kustomization.ts";
import { processTemplate } from "./openshift.ts";
import { PathSet } from "./path-set.ts";
import { readFiles, readPiped, renderChart, renderRoot } from "./plain.ts";
import { inParallel, RENDERERS_AT_ONCE } from "./programs.ts";
import { type Prepared, type Scope, scopeOf, scopeOfEnvironment } from "./scope.ts";
import { type Bounds, type Survey, survey } from "./survey.ts";
import { isExcludedBy, isInside, type Tree } from "./tree.ts";
import { objectsOf, writtenIn } from "./unit.ts";
import { View } from "./view.ts";
import type { Settings, Workshop } from "./workshop.ts";

export interface PrepareOptions extends Bounds {
  readonly settings: Settings;
  /** With none, environments are found. */
  readonly declared: readonly Declared[];
  /** With any, only these environments are judged. */
  readonly chosen: readonly string[];
  /** The rest of the repository is not to be read. */
  readonly isAlone: boolean;
  readonly stdin?: Source | undefined;
  readonly onProgress?: (text: string) => void;
}

/** `clusters/live@edge` also answers to `clusters/live`, `live` and `edge`. */
export function answersTo({ name }: Pick<Environment, "name">, wanted: string): boolean {
  const [start = "", destination] = name.split("@");
  return [name, start, basename(start), destination].includes(wanted.replace(/^\.\/|\/$/g, ""));
}

class Preparation {
  private readonly paths: readonly string[];
  private readonly options: PrepareOptions;
  private readonly workshop: Workshop;
  private readonly top: string;
  private readonly asked: Survey;
  /** The repository around the paths. Outside of git, that is only the paths. */
  private readonly whole: () => Survey;
  private rendered = 0;

  constructor(paths: readonly string[], tree: Tree, options: PrepareOptions) {
    const { settings, isAlone } = options;
    const definitions = (): JsonObject[] => settings.facts().filter(isDefinition);
    this.paths = paths.filter((path) => path !== "-");
    this.options = options;
    this.workshop = { tree, kustomizations: new Kustomizations(tree), settings, definitions };
    this.asked = this.survey(this.paths);

    const folder = tree.folderOf(this.paths[0] ?? ".");
    const isInGit = existsSync(join(tree.topOf(folder), ".git"));
    this.top = isInGit || !isInside(".", folder) ? tree.topOf(folder) : ".";
    const isWider = isInGit && !isAlone && this.paths.length > 0 && !new PathSet(this.paths).holds(this.top);
    this.whole = lazy(() => (isWider ? this.survey([this.top]) : this.asked));
  }

  async run(): Promise<Prepared> {
    const { workshop, options, asked } = this;
    const { tree } = workshop;
    const environments = new Environments(this.top, this.whole, workshop, this.onRendered);
    const paths = this.paths.flatMap((path) => (tree.isGlob(path) ? tree.files(path, options.excluded) : path));
    const isExcluded =
      options.excluded.length > 0
        ? (name: string): boolean => !asked.named.includes(name) && isExcludedBy(options.excluded, name)
        : undefined;
    const view = new View(paths, this.top, isExcluded);
    const deployed = (await this.environments(environments)).map((each) => scopeOfEnvironment(each, view));

    const isLeft = (name: string): boolean => options.chosen.length === 0 && !environments.covered.holds(name);
    const left: Survey = {
      ...asked,
      named: asked.named.filter(isLeft),
      loose: asked.loose.filter(isLeft),
      roots: asked.roots.filter(({ file }) => isLeft(file)),
      charts: asked.charts.filter(isLeft),
    };
    const files = readFiles(left, workshop);
    const units = [...files, ...(options.stdin ? [readPiped(options.stdin, workshop)] : [])];
    const scopes = [scopeOf("", { units, unbuilt: [], inputs: [] }), ...(await this.alone(left)), ...deployed];
    return {
      scopes: [...scopes, ...scopes.flatMap((scope) => this.templatesIn(scope))],
      passedOver: left.named.length + left.loose.length - files.length,
      definitions: lazy(() => {
        const sources = this.whole().documents.map((name) => tree.source(name));
        return objectsOf(
          sources.flatMap((source) => (source.text.includes("CustomResourceDefinition") ? { source } : [])),
        );
      }),
    };
  }

  private readonly onRendered = (): void => this.options.onProgress?.(`Rendered ${++this.rendered}`);

  private survey(paths: readonly string[], excluded = this.options.excluded): Survey {
    return survey(paths, this.workshop.tree, this.workshop.kustomizations, { ...this.options, excluded });
  }

  private async environments(environments: Environments): Promise<Environment[]> {
    const { declared, chosen, isAlone } = this.options;
    const { tree } = this.workshop;
    const isChosen = (each: Pick<Environment, "name">): boolean =>
      chosen.length === 0 || chosen.some((name) => answersTo(each, name));
    const all: Environment[] = [];
    if (this.paths.length > 0 && declared.length === 0) all.push(...(await environments.find()));
    for (const each of this.paths.length > 0 && !isAlone ? declared : []) {
      const isLeftOut = !isChosen(each) && chosen.every((name) => declared.some((other) => other.name === name));
      const paths = each.paths.filter((path) => tree.typeOf(path) || tree.isGlob(path));
      if (!isLeftOut) all.push(...(await environments.ofDeclared(each, this.survey(paths, each.excluded))));
    }
    const stray = chosen.find((name) => !all.some((each) => answersTo(each, name)));
    if (stray === undefined) return all.filter(isChosen);
    const names = enumerate(
      all.map(({ name }) => name),
      "and",
    );
    throw new InputError(
      `There is no environment ${quote(stray)}. ${names ? `There are ${names}.` : "None is declared, and none was found."}`,
    );
  }

  /** What nothing deploys: each root alone, and each chart with each of its sets of values. */
  private async alone({ roots, charts }: Survey): Promise<Scope[]> {
    const { workshop } = this;
    const run = (jobs: readonly (() => Promise<Scope>)[]): Promise<Scope[]> =>
      inParallel(jobs, RENDERERS_AT_ONCE, (job) => job().finally(this.onRendered));
    const used = new PathSet();
    const ofRoots = await run(
      roots.map((root) => async () => {
        const delivery = await renderRoot(root, workshop);
        used.add(delivery.inputs);
        return scopeOf(root.folder, delivery);
      }),
    );
    const trials = charts
      .filter((folder) => !used.holds(folder))
      .flatMap((folder) =>
        [undefined, ...testValuesOf(folder, workshop)].map(
          (values) => async () => scopeOf(values ?? folder, await renderChart(folder, values, workshop)),
        ),
      );
    return [...ofRoots, ...(await run(trials))];
  }

  /** A cluster only stores a Template. Its objects are made later, in a namespace of their own. */
  private templatesIn({ entries, key, declared }: Scope): Scope[] {
    const { variables } =
      this.options.declared.find(({ name }) => name === declared)?.settings ?? this.options.settings;
    return entries
      .filter(({ unit, isShown }) => isShown && !unit.partial && objectsOf([unit]).some(isTemplate))
      .flatMap(({ unit }) =>
        writtenIn(unit)
          .filter(({ object }) => isTemplate(object))
          .map((template) => {
            const [root, units] = [
              template.place().source.name,
              processTemplate(template, unit.source.name, variables),
            ];
            return {
              ...scopeOf(`${key} ${root} ${template.at("metadata", "name").text}`, {
                units,
                unbuilt: [],
                inputs: [],
                root,
              }),
              declared,
            };
          }),
      );
  }
}

/** Turns files and folders into what would be applied. A file that is named is judged, whatever it holds. */
export function prepare(paths: readonly string[], tree: Tree, options: PrepareOptions): Promise<Prepared> {
  return new Preparation(paths, tree, options).run();
}
