import type { Variable } from "../cel/environment.ts";
import { flowAt, listFlow, type Passage, Place, Reads, readWhole } from "../cel/reads.ts";
import type { Node } from "../cel/syntax.ts";
import { DYN } from "../cel/types.ts";
import { type PathPattern, parsePathPattern, textsIn } from "../primitives/field-path.ts";
import type { Projection } from "../primitives/projection.ts";
import { moduleLibrary } from "./module/library.ts";
import { declareFacts, declareVariables, type Scope, scopeEnvironment } from "./module/scope.ts";
import type { CheckSpec, ModuleContent } from "./module/shapes.ts";
import { splitTemplate } from "./module/template.ts";
import { type PolicyScope, policyVariables } from "./validating/policy.ts";
import type { PolicySpec } from "./validating/shapes.ts";

export const LABELS: PathPattern = ["metadata", "labels"];
export const SELECTORS: readonly PathPattern[] = [
  ["spec", "selector"],
  ["spec", "podSelector"],
];

/** A method that gives a list of the facts, and looks at these paths to choose them. */
const searching =
  (pathsOf: (call: Node<"call">) => readonly PathPattern[]): Passage =>
  ([facts = [], ...rest], call) => {
    readWhole([...rest.flat(), ...pathsOf(call).flatMap((path) => flowAt(facts, path))]);
    return listFlow(facts);
  };

/** A path that is computed could be any. */
function writtenPath({ args: [, path] }: Node<"call">): PathPattern[] {
  return [(path?.type === "constant" && typeof path.value === "string" && parsePathPattern(path.value)) || []];
}

/** A method that takes a name, and gives nothing of an object but what every fact has. */
const byName: Passage = ([, name = []]) => readWhole(name);

/** An entry of `facts` flows as one of its objects does. */
const FACT_METHODS = new Map<string, Passage>([
  ["isKnown", () => []],
  ["isComplete", () => []],
  ...["suggest", "lacks", "creatorsOf", "namespacesOf"].map((name) => [name, byName] as const),
  ["within", ([facts = []]) => facts],
  ["get", ([facts = []]) => facts],
  ["list", searching(() => [])],
  ["where", searching(writtenPath)],
  ["selectedBy", searching(() => [LABELS])],
  ["selecting", searching(() => SELECTORS)],
]);

function expressionsIn({ when, require, uniqueBy, message, fix, mend }: CheckSpec): string[] {
  const values = [...textsIn(mend?.set ?? {})].flatMap(({ text, atKey }) => (atKey ? [] : text));
  const inserts = [message, fix, ...values].flatMap((text) => splitTemplate(text ?? ""));
  return [
    when,
    require,
    uniqueBy,
    mend?.when,
    ...inserts.map((part) => (typeof part === "string" ? undefined : part.source)),
  ].filter((source) => source !== undefined);
}

function defineAll(reads: Reads<Scope>, variables: Readonly<Record<string, string>> = {}): void {
  for (const [name, source] of Object.entries(variables)) reads.define(`variables.${name}`, source);
}

/** What a module's expressions can read of the objects of each entry of its `facts`. */
export function readsOfModule({ facts, variables, rules }: ModuleContent): Map<string, Projection> {
  const entries = Object.keys(facts ?? {}).map((name) => ({ name, place: new Place() }));
  const declared = declareVariables(variables, 0, declareFacts(facts));
  const flows = new Map(entries.map(({ name, place }) => [`facts.${name}`, [place]]));
  const ofModule = new Reads(scopeEnvironment(declared), flows, FACT_METHODS);
  defineAll(ofModule, variables);
  for (const rule of rules) {
    const reads = ofModule.within(scopeEnvironment(declareVariables(rule.variables, 1, declared)));
    defineAll(reads, rule.variables);
    for (const source of [rule, ...(rule.checks ?? [])].flatMap(expressionsIn)) reads.use(source);
  }
  return new Map(entries.map(({ name, place }) => [name, place.projection()]));
}

/** What a ValidatingAdmissionPolicy can read of its `params`. */
export function readsOfParams({ variables, matchConditions, validations, auditAnnotations }: PolicySpec): Projection {
  const [params, declared] = [new Place(), policyVariables(true)];
  const unread: Variable<PolicyScope> = { type: DYN, read: () => null };
  for (const { name } of variables) declared.set(`variables.${name}`, unread);
  const reads = new Reads({ variables: declared, library: moduleLibrary() }, new Map([["params", [params]]]));
  for (const { name, expression } of variables) reads.define(`variables.${name}`, expression);
  const sources = [
    ...matchConditions.map(({ expression }) => expression),
    ...validations.flatMap(({ expression, messageExpression }) => [expression, messageExpression]),
    ...auditAnnotations.map(({ valueExpression }) => valueExpression),
  ];
  for (const source of sources) if (source) reads.use(source);
  return params.projection();
}
