import { amended, excusingOld } from "../engine/amend.ts";
import { type Finding, type Result, type Verdict, withResults } from "../engine/verdict.ts";
import { RELEASES } from "../kubernetes/built-in-types.ts";
import { keepManifests, Manifest } from "../manifest/manifest.ts";
import type { Source } from "../manifest/source.ts";
import { InputError } from "../primitives/errors.ts";
import { parseRelease } from "../primitives/release.ts";
import { count } from "../primitives/wording.ts";
import { Definitions, objectsOf, sourceOf } from "./definitions.ts";
import { attributed, withNewerFields, withoutGuesses } from "./findings.ts";
import { mayHoldPlaceholders } from "./placeholders.ts";
import type { Prepared, Scope, Unit } from "./prepare.ts";
import type { SchemaShelf } from "./schemas.ts";

export interface Request {
  readonly manifests: readonly Source[];
  /** CRDs. They come before any facts that the user gave. */
  readonly facts: readonly Source[];
  readonly previous: readonly Source[];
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

/** Nothing says which of several CRDs the cluster has, so an object that one of them takes is not denied. */
async function byMildestVariant(
  result: Result,
  { source, object }: Manifest,
  variants: readonly Source[],
  previous: readonly Source[],
  judging: Judging,
): Promise<Result> {
  const isRefusal = ({ rule, action }: Finding): boolean => action === "deny" && rule.startsWith("kubernetes/");
  for (const variant of result.findings.some(isRefusal) ? variants : []) {
    const { results } = await judging.judge({ manifests: [sourceOf(source.name, object)], facts: [variant], previous });
    if (!results[0]?.findings.some(isRefusal))
      return amended(result, (finding) => (isRefusal(finding) ? undefined : finding));
  }
  return result;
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
  const definitions = new Definitions(prepared.scopes, shelf);
  const verdicts: Verdict[] = [];

  const judgeBatch = async (units: readonly Unit[], { root }: Scope): Promise<Result[]> => {
    const before = earlier?.scopes.find((scope) => scope.root === root)?.units.filter(({ isStray }) => !isStray) ?? [];
    const previous = before.flatMap((unit) => objectsOf([unit]).map((object) => sourceOf(unit.source.name, object)));
    const facts = definitions.for(units);
    const verdict = await judging.judge({ manifests: units.map(({ source }) => source), facts, previous });
    verdicts.push(verdict);
    const needsComparing = previous.length > 0 && !verdict.allowed;
    const results = needsComparing
      ? excusingOld(verdict.results, (await judging.judge({ manifests: previous, facts, previous })).results)
      : verdict.results;
    const isNewer = (parseRelease(verdict.kubernetes) ?? 0) > RELEASES.newest;
    const settled: Result[] = [];
    for (const unit of units) {
      const hasPlaceholders = mayHoldPlaceholders(unit.source);
      for (const item of keepManifests(unit.source)) {
        let result = results[settled.length] as Result;
        const variants =
          result.verdict === "deny" && item instanceof Manifest ? definitions.variantsOf(item.object) : [];
        if (variants.length > 0) result = await byMildestVariant(result, item as Manifest, variants, previous, judging);
        if (isNewer) result = withNewerFields(result, item, shelf);
        settled.push(attributed(withoutGuesses(result, item, unit, hasPlaceholders), unit, root));
      }
    }
    return settled;
  };

  const judged: Result[][] = [];
  for (const scope of prepared.scopes)
    for (const units of batchesOf(scope.units, judging)) judged.push(await judgeBatch(units, scope));
  const results = [...judged.flat(), ...prepared.unjudged];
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
