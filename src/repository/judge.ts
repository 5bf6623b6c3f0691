import { dirname, join } from "node:path";
import { TextJudge } from "../engine/text-judge.ts";
import type { Unknown } from "../engine/unknowns.ts";
import { type Result, type Verdict, withResults } from "../engine/verdict.ts";
import { RELEASES } from "../kubernetes/built-in-types.ts";
import { groupVersionKind } from "../kubernetes/identity.ts";
import { keepManifests } from "../manifest/manifest.ts";
import type { Source } from "../manifest/source.ts";
import { InputError } from "../primitives/errors.ts";
import { objectOrEmpty, stringOrEmpty } from "../primitives/json.ts";
import { lazy } from "../primitives/lazy.ts";
import { parseRelease } from "../primitives/release.ts";
import { count } from "../primitives/wording.ts";
import { Definitions, objectsOf } from "./definitions.ts";
import type { Prepared, Scope } from "./prepare.ts";
import type { SchemaShelf } from "./schemas.ts";
import { foldersUpToRepository, isInside } from "./tree.ts";
import { placed, type Unit } from "./unit.ts";
import { unknownsIn } from "./unknowns.ts";

export interface Request {
  readonly manifests: readonly Source[];
  /** CRDs. They come before any facts that the user gave. */
  readonly facts: readonly Source[];
  readonly base: readonly Source[];
  readonly unknowns: ReadonlyMap<number, readonly Unknown[]>;
}

/** The engine in this process, or a service. */
export interface Judging {
  judge(request: Request): Promise<Verdict> | Verdict;
  /** The verdict on nothing, which names the policies. */
  empty(): Promise<Verdict> | Verdict;
  /** How much one request may hold. */
  readonly most?: { readonly characters: number; readonly objects: number };
}

function batchesOf(units: readonly Unit[], { most }: Judging): Unit[][] {
  const batches: Unit[][] = [];
  let [characters, objects] = [Infinity, 0];
  for (const unit of units.filter(({ source }) => keepManifests(source).length > 0)) {
    const [size, amount] = [unit.source.text.length, keepManifests(unit.source).length];
    if (batches.length === 0 || (most && (characters + size > most.characters || objects + amount > most.objects))) {
      batches.push([]);
      [characters, objects] = [0, 0];
    }
    batches.at(-1)?.push(unit);
    [characters, objects] = [characters + size, objects + amount];
  }
  return batches;
}

/** The folders whose variables Flux replaces, as far as the repository says. */
function substitutedFolders({ scopes }: Prepared): string[] {
  return scopes.flatMap(({ root, units }) =>
    units.flatMap((unit) =>
      (unit.source.text.includes("postBuild") ? objectsOf([unit]) : []).flatMap((object) => {
        const { path, postBuild } = objectOrEmpty(object.spec);
        if (groupVersionKind(object).group !== "kustomize.toolkit.fluxcd.io" || !postBuild) return [];
        const top = foldersUpToRepository(root ?? dirname(unit.source.name)).at(-1) ?? ".";
        return [top, "."].map((folder) => join(folder, stringOrEmpty(path)));
      }),
    ),
  );
}

function notesOn(results: readonly Result[], passedOver: number): string[] {
  const incomplete = results.filter(({ skipped }) => skipped.length > 0);
  const share = (...reasons: string[]): string | undefined => {
    const amount = incomplete.filter(({ skipped }) => skipped.some(({ reason }) => reasons.includes(reason))).length;
    return amount > 0 ? `${amount} of ${count(results.length, "object")}` : undefined;
  };
  const [schemas, facts] = [share("no-schema"), share("no-facts", "stale-facts")];
  const rendering = share("needs-rendering", "needs-network", "does-not-build");
  return [
    schemas &&
      `${schemas} had no schema. Give their CRDs with --schemas, or take them from a cluster with kubeverdict snapshot.`,
    rendering && `${rendering} could not be rendered, or hold a variable with no value.`,
    facts && `${facts} needed facts of the cluster. Give --cluster, --snapshot or --facts.`,
    passedOver > 0 &&
      `${count(passedOver, "file")} held no manifests, and ${passedOver === 1 ? "was" : "were"} passed over.`,
  ].filter((note) => typeof note === "string");
}

/** Judges each scope alone, and joins the verdicts. `earlier` is the same input at another time. */
export async function judgePrepared(
  prepared: Prepared,
  earlier: Prepared | undefined,
  shelf: SchemaShelf,
  judging: Judging,
): Promise<Verdict> {
  const release = shelf.isEmpty ? undefined : parseRelease((await judging.empty()).kubernetes);
  const definitions = new Definitions(prepared.scopes, shelf, (release ?? 0) > RELEASES.newest);
  const substituted = lazy(() => substitutedFolders(prepared));
  const verdicts: Verdict[] = [];

  const judgeBatch = async (units: readonly Unit[], { root }: Scope): Promise<Result[]> => {
    const before = earlier?.scopes.find((scope) => scope.root === root)?.units ?? [];
    const names = new Set(units.map(({ source }) => source.name));
    const facts = definitions.for(units);
    const isSubstituted = ({ source }: Unit): boolean =>
      substituted().some((folder) => isInside(folder, root ?? source.name));
    const verdict = await judging.judge({
      manifests: units.map(({ source }) => source),
      facts,
      // A patch is the earlier version of nothing but itself.
      base: before
        .filter(({ source, isFragment }) => !isFragment || names.has(source.name))
        .map(({ source }) => source),
      unknowns: unknownsIn(units, facts, isSubstituted),
    });
    verdicts.push(verdict);
    let index = 0;
    return units.flatMap((unit) =>
      keepManifests(unit.source).map(() => placed(verdict.results[index++] as Result, unit, root)),
    );
  };

  const judged: Result[][] = [];
  for (const scope of prepared.scopes)
    for (const units of batchesOf(scope.units, judging)) judged.push(await judgeBatch(units, scope));
  const textJudge = new TextJudge(earlier?.unbuilt ?? []);
  const unbuilt = prepared.unbuilt.map((each) => ({ ...each.identity, ...textJudge.result(each) }));
  const results = [...judged.flat(), ...unbuilt];
  if (results.length === 0) {
    const why =
      prepared.passedOver > 0
        ? `${count(prepared.passedOver, "file")} held no manifests`
        : "the input is empty, or holds no .yaml, .yml or .json file with more than comments";
    throw new InputError(`There is no object to judge: ${why}.`);
  }
  const first = verdicts[0] ?? (await judging.empty());
  if (verdicts.some(({ profile }) => profile.revision !== first.profile.revision))
    throw new InputError("The profile changed during this run. Run it again.");
  return withResults(
    {
      ...first,
      rules: [...new Map(verdicts.flatMap(({ rules = [] }) => rules).map((rule) => [rule.id, rule])).values()],
    },
    results,
    [...(first.notes ?? []), ...notesOn(results, prepared.passedOver)],
  );
}
