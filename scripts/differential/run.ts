import { parseArgs } from "node:util";
import { readSources } from "../../src/cli/files.ts";
import { evaluate } from "../../src/engine/evaluate.ts";
import { loadCases } from "../../src/engine/testing/cases.ts";
import type { Result } from "../../src/engine/verdict.ts";
import { RELEASES } from "../../src/kubernetes/built-in-types.ts";
import { metadataOf, nameOf, namespaceOf, typeIdOf } from "../../src/kubernetes/identity.ts";
import { Catalog } from "../../src/kubernetes/kinds.ts";
import { Site } from "../../src/kubernetes/site.ts";
import { Source } from "../../src/manifest/source.ts";
import { Bundle } from "../../src/policy/bundle.ts";
import { select } from "../../src/policy/selection.ts";
import { parsePath } from "../../src/primitives/field-path.ts";
import { canonicalJson, type JsonObject, stringOrEmpty } from "../../src/primitives/json.ts";
import { getOrCreate } from "../../src/primitives/lazy.ts";
import { formatRelease } from "../../src/primitives/release.ts";
import { truncate } from "../../src/primitives/wording.ts";
import { disagreement } from "../cluster/compare.ts";
import { type Answer, Oracle } from "../cluster/oracle.ts";
import { Definitions } from "./definitions.ts";
import { type Mutant, mutate, sitesIn } from "./mutate.ts";
import { Random } from "./random.ts";
import { Values } from "./values.ts";

const MUTANTS_PER_ROUND = 20;

const { values: options } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    rounds: { type: "string", default: "1000" },
    /** How many policies and CRD rules to generate. By default none for an older server, whose CEL differs a little. */
    expressions: { type: "string" },
    /** Such as 1.33.4. */
    server: { type: "string" },
    /** A pattern for the kinds to change. */
    kinds: { type: "string", default: "" },
  },
});

const cases = loadCases(new Bundle(await readSources(["policies/kubernetes/tests"]), []).tests).filter(
  ({ isRepeated }) => !isRepeated,
);
const oracle = await Oracle.start(options.server);
const definitions: JsonObject[] = [];
for (const fact of new Set(cases.flatMap(({ facts }) => facts))) {
  if (fact.kind === "CustomResourceDefinition" && (await oracle.install(fact))) definitions.push(fact);
}
const catalog = new Catalog(definitions);
const random = new Random(Number(options.seed));
const values = new Values(random);
const selection = select({ modules: "kubernetes", kubernetes: formatRelease(oracle.release) }, {});

function judge(object: JsonObject, previous: JsonObject | undefined): Result {
  const sources = (objects: JsonObject[]): Source[] => objects.map((each) => new Source("mutant", canonicalJson(each)));
  const facts = sources(catalog.kindOf(object).origin === "custom" ? definitions : []);
  const input = { manifests: sources([object]), previous: sources(previous ? [previous] : []), facts };
  return evaluate({ ...input, selection, now: new Date() }).results[0] as Result;
}

/** Objects that the server accepts, by type. Mutants that it accepts join them, and so changes pile up. */
const pools = new Map<string, JsonObject[]>();
const reported = new Set<string>();
const asked = { accepted: 0, refused: 0 };

/** A refusal that lists the allowed values teaches them. */
function learnFrom({ causes }: Answer, root: Site): void {
  for (const { field, message } of causes) {
    const allowed = /supported values: (.*)/.exec(stringOrEmpty(message))?.[1]?.match(/(?<=^"|, ")[^"]*/g) ?? [];
    for (const value of allowed) values.learn(root.descend(parsePath(stringOrEmpty(field)) ?? []), value);
  }
}

async function ask({ object, changes }: Mutant, previous?: JsonObject): Promise<void> {
  const kind = catalog.kindOf(object);
  const answer = await (previous ? oracle.update(object) : oracle.create(object));
  const result = judge(object, previous);
  // Before 1.34 the server stores a StatefulSet whose Pods or claims it then refuses, and we deny it all the same.
  if (kind.kind === "StatefulSet" && oracle.release < 34 && answer.allowed && result.verdict === "deny") return;
  // An update is only warned about what it changes, and warnings follow the newest server that was measured.
  const difference = disagreement(answer, result, !previous && oracle.release === RELEASES.verified);
  asked[answer.allowed ? "accepted" : "refused"]++;
  learnFrom(answer, new Site(object, kind.struct));
  const isGated = result.findings.some(({ rule }) => rule.endsWith("/feature-gate"));
  if (!difference && answer.allowed && !previous && !isGated) getOrCreate(pools, typeIdOf(kind), () => []).push(object);
  const signature = difference?.replace(/"[^"]*"|\[[^\]]*\]|\d+|(\w+\.)+(?=\w+\.\w+:)/g, "").slice(0, 140);
  if (!difference || !signature || reported.has(signature)) return;
  reported.add(signature);
  console.log(
    `${previous ? "update" : "create"} ${kind.kind}: ${truncate(difference.replace(/\{.*\}|\s+/gs, " "), 400)}`,
  );
  for (const change of changes) console.log(`  ${truncate(change, 1000)}`);
}

for (const { object } of cases) {
  const kind = catalog.kindOf(object);
  if (kind.origin === "unknown" || kind.origin === "retired" || !new RegExp(options.kinds).test(kind.kind)) continue;
  for (const site of sitesIn(new Site(object, kind.struct))) values.learn(site, site.value ?? null);
  await ask({ object, changes: [] });
}

const identityOf = (object: JsonObject): string =>
  canonicalJson([nameOf(object), namespaceOf(object), metadataOf(object).generateName ?? null]);

// A kind gets rounds in step with the variety of its cases.
const lots = [...pools.values()].flatMap((pool) => Array<JsonObject[]>(Math.ceil(Math.sqrt(pool.length))).fill(pool));
for (let round = 0; round < Number(options.rounds); round++) {
  const base = random.pick(random.pick(lots));
  const mutants = Array.from({ length: MUTANTS_PER_ROUND }, () =>
    mutate(base, catalog.kindOf(base).struct, random, values),
  );
  if (nameOf(base) && random.oneIn(3)) {
    const updates = mutants.filter(({ object }) => identityOf(object) === identityOf(base));
    await oracle.whileStored(base, async () => {
      for (const mutant of updates) await ask(mutant, base);
    });
  } else {
    for (const mutant of mutants) await ask(mutant);
  }
}

const generated = new Definitions(random, oracle.release);
const expressionRounds = Number(options.expressions ?? (oracle.release === RELEASES.verified ? 500 : 0));
for (let round = 0; round < expressionRounds; round++) {
  const isAccepted = (object: JsonObject): boolean => judge(object, undefined).verdict !== "deny";
  for (const mutant of [generated.policy(), ...generated.definitions(isAccepted)]) await ask(mutant);
}

oracle.stop();
const release = formatRelease(oracle.release);
console.log(
  `Kubernetes ${release} accepted ${asked.accepted} and refused ${asked.refused}: ${reported.size} kinds of disagreement.`,
);
process.exitCode = reported.size > 0 ? 1 : 0;
