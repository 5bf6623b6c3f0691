import { dirname, relative } from "node:path";
import { KUSTOMIZATION } from "../flux/sources.ts";
import { PathSet } from "../path-set.ts";
import type { Repository } from "../repository.ts";
import type { Survey } from "../survey.ts";
import { type Candidate, foldersNamedBy } from "./starts.ts";

const isLoose = ({ root, isChart }: Candidate): boolean => !root && !isChart;
const isFlux = ({ members }: Candidate): boolean => members.some(({ kind }) => kind === KUSTOMIZATION);
const foldersOf = (candidates: readonly Candidate[]): string[] => candidates.map(({ folder }) => folder);
const filesOf = (candidates: readonly Candidate[]): Set<string> => new Set(candidates.flatMap(({ files }) => files));

/**
 * Gives the part of a repository that goes to a cluster with one start: its own files, and those beside them. Flux
 * applies all that lies in a cluster's folder, so such a start takes that in too, but for what others deploy.
 */
export function surveyor(
  whole: Survey,
  candidates: readonly Candidate[],
  repository: Repository,
): (start: readonly Candidate[]) => Survey {
  const isBelowTop = (folder: string): boolean => relative(repository.top, folder) !== "";
  const deployed = new PathSet(candidates.flatMap((each) => foldersNamedBy(each, repository)).filter(isBelowTop));
  const apart = filesOf(candidates.filter(({ isApart }) => isApart));
  return (start) => {
    const own = filesOf(start);
    const beside = foldersOf(start.filter(isLoose));
    const around = new PathSet(foldersOf(start.filter(isLoose).filter(isFlux)).filter(isBelowTop));
    const others = candidates.filter((each) => !start.includes(each) && around.holds(each.folder));
    const foreign = new PathSet(foldersOf(others));
    const isWithin = (name: string): boolean => around.holds(name) && !deployed.holds(name) && !foreign.holds(name);
    const isNear = (name: string): boolean => !apart.has(name) && (beside.includes(dirname(name)) || isWithin(name));
    return {
      ...whole,
      named: [],
      loose: whole.loose.filter((name) => own.has(name) || isNear(name)),
      roots: whole.roots.filter(({ file, folder }) => own.has(file) || isWithin(folder)),
      charts: whole.charts.filter((folder) => own.has(folder)),
    };
  };
}
