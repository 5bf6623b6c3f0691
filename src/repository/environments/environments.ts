import { dirname, join, relative, sep } from "node:path";
import { getOrCreate, lazy } from "../../primitives/lazy.ts";
import { KUSTOMIZATION } from "../flux/sources.ts";
import { PathSet } from "../path-set.ts";
import { readFiles, renderChart, renderRoot } from "../plain.ts";
import { inParallel, RENDERERS_AT_ONCE } from "../programs.ts";
import { Repository } from "../repository.ts";
import { resolved } from "../substitution.ts";
import type { Survey } from "../survey.ts";
import type { Rules } from "../tree.ts";
import type { Settings, Workshop } from "../workshop.ts";
import { type Cluster, type Delivery, type Member, membersOf } from "./cluster.ts";
import { HOME, Rollout } from "./rollout.ts";
import { type Candidate, candidatesIn, foldersNamedBy, grouped, mayDeploy, outermost } from "./starts.ts";

/** An environment of the project's file. */
export interface Declared {
  readonly name: string;
  readonly paths: readonly string[];
  readonly excluded: Rules;
  readonly settings: Settings;
}

export interface Environment {
  readonly name: string;
  /** The name of the declared one whose settings it has. */
  readonly declared?: string | undefined;
  readonly cluster: Cluster;
}

/** Renders the environments of one repository. */
export class Environments {
  /** All that they stand for. */
  readonly covered = new PathSet();
  private readonly top: string;
  private readonly whole: () => Survey;
  private readonly workshop: Workshop;
  private readonly onRendered: () => void;
  private readonly repository: () => Promise<Repository>;
  private readonly read = new Map<string, Member[]>();

  constructor(top: string, whole: () => Survey, workshop: Workshop, onRendered: () => void) {
    this.top = top;
    this.whole = whole;
    this.workshop = workshop;
    this.onRendered = onRendered;
    this.repository = lazy(() => Repository.open(top, workshop.tree));
  }

  async ofDeclared({ name, settings }: Declared, found: Survey): Promise<Environment[]> {
    const rollout = await this.rollOut(found, { ...this.workshop, settings });
    return named(name, rollout).map((each) => ({ ...each, declared: name }));
  }

  /** Each starting point that nothing else turns out to deploy. */
  async find(): Promise<Environment[]> {
    let candidates = candidatesIn(this.whole(), (file) => this.membersIn(file), this.workshop);
    const rollouts: [start: Candidate[], rollout: Rollout][] = [];
    while (candidates.length > 0) {
      const repository = await this.repository();
      const next = outermost(candidates, repository);
      const others = new PathSet(
        candidates
          .flatMap((each) => foldersNamedBy(each, repository))
          .filter((each) => relative(this.top, each) !== ""),
      );
      const starts = grouped(next, repository);
      const surveys = starts.map((start) => this.surveyOf(start, candidates, others));
      const done = await inParallel(surveys, RENDERERS_AT_ONCE, (found) => this.rollOut(found, this.workshop));
      rollouts.push(...done.map((rollout, index): (typeof rollouts)[number] => [starts[index] ?? [], rollout]));
      candidates = candidates.filter(
        (each) => !next.includes(each) && !each.files.every((file) => this.covered.holds(file)),
      );
    }
    // What a generator or a chart deploys shows only afterwards.
    const kept = new Map(
      rollouts.map(([start, rollout]) => [start, { rollout, applied: new PathSet(deployedBy(rollout)) }]),
    );
    for (const start of [...kept.keys()].reverse()) {
      const files = start.flatMap(({ files }) => files);
      if ([...kept].some(([other, { applied }]) => other !== start && files.every((file) => applied.holds(file))))
        kept.delete(start);
    }
    const taken = new Map<string, number>();
    return [...kept].flatMap(([start, { rollout }]) => {
      const name =
        relative(this.top, rollout.ownFolder ?? commonFolder(start))
          .split(sep)
          .join("/") || ".";
      taken.set(name, (taken.get(name) ?? 0) + 1);
      return named(taken.get(name) === 1 ? name : `${name}#${taken.get(name)}`, rollout);
    });
  }

  /** Flux applies all that lies in a cluster's folder, so a start takes that in, but for what others deploy. */
  private surveyOf(start: readonly Candidate[], candidates: readonly Candidate[], others: PathSet): Survey {
    const whole = this.whole();
    const isFlux = ({ members, root }: Candidate): boolean =>
      !root && members.some(({ kind }) => kind === KUSTOMIZATION);
    const around = new PathSet(
      start.filter((each) => isFlux(each) && relative(this.top, each.folder) !== "").map(({ folder }) => folder),
    );
    const [beside, own] = [
      start.filter(({ root, isChart }) => !root && !isChart).map(({ folder }) => folder),
      new Set(start.flatMap(({ files }) => files)),
    ];
    const foreign = new PathSet(
      candidates.filter((each) => !start.includes(each) && around.holds(each.folder)).map(({ folder }) => folder),
    );
    const isOwn = (name: string): boolean =>
      own.has(name) ||
      beside.includes(dirname(name)) ||
      (around.holds(name) && !others.holds(name) && !foreign.holds(name));
    return {
      ...whole,
      named: [],
      loose: whole.loose.filter(isOwn),
      roots: whole.roots.filter(
        ({ file, folder }) =>
          own.has(file) || (around.holds(folder) && !others.holds(folder) && !foreign.holds(folder)),
      ),
      charts: whole.charts.filter((folder) => own.has(folder)),
    };
  }

  private async rollOut(found: Survey, workshop: Workshop): Promise<Rollout> {
    const jobs = [
      ...found.roots.map((root) => () => renderRoot(root, workshop)),
      ...found.charts.map((folder) => () => renderChart(folder, undefined, workshop)),
    ];
    const seeds: Delivery[] = [
      ...readFiles(found, workshop).map((unit) => ({ units: [unit], unbuilt: [], inputs: [unit.source.name] })),
      ...(await inParallel(jobs, RENDERERS_AT_ONCE, (job) => job().finally(this.onRendered))),
    ];
    const written = (kind: string): Member[] => this.written().filter((member) => member.kind === kind);
    const rollout = new Rollout({ ...workshop, repository: await this.repository(), written }, this.onRendered);
    await rollout.run(seeds);
    this.covered.add([...seeds.flatMap(({ inputs }) => inputs), ...deployedBy(rollout)]);
    return rollout;
  }

  private readonly written = lazy(() => {
    const { tree, settings } = this.workshop;
    const sources = this.whole()
      .documents.map((name) => tree.source(name))
      .filter(({ text }) => text.includes("source.toolkit.fluxcd.io/"));
    return membersOf(sources.map((source) => resolved({ source }, settings.variables)));
  });

  private membersIn(file: string): Member[] {
    const { tree } = this.workshop;
    return getOrCreate(this.read, file, () =>
      tree.typeOf(file) === "file" && mayDeploy(tree.source(file).text)
        ? membersOf([{ source: tree.source(file) }])
        : [],
    );
  }
}

const deployedBy = ({ clusters }: Rollout): string[] =>
  [...clusters.values()].flatMap(({ deliveries }) => deliveries.flatMap(({ by, inputs }) => (by ? inputs : [])));

function commonFolder(start: readonly Candidate[]): string {
  let folder = start[0]?.folder ?? ".";
  while (!start.every((each) => new PathSet([folder]).holds(each.folder))) folder = join(folder, "..");
  return folder;
}

/** One start can deploy to several clusters. */
const named = (name: string, { clusters }: Rollout): Environment[] =>
  [...clusters].map(([destination, cluster]) => ({
    name: destination === HOME ? name : `${name}@${destination}`,
    cluster,
  }));
