import type { TypedTree } from "../../cel/checker/checker.ts";
import { type CostEstimate, estimateCost } from "../../cel/cost/estimate.ts";
import { CostError } from "../../cel/errors.ts";
import type { Expression } from "../../cel/syntax.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import type { FieldPath } from "../../primitives/field-path.ts";
import { enumerate } from "../../primitives/wording.ts";
import { derived } from "../codes.ts";
import { type Bounds, boundingKeyword, boundOf, greatestSize, occurrences, REQUEST_BYTES } from "./rule-sizes.ts";
import { type Declared, IMPLIED_TEXT, type Place } from "./rule-types.ts";

const RULE_COST_LIMIT = 10_000_000;
const SCHEMA_COST_LIMIT = 100_000_000;

/** Finding advice estimates a rule again for each field, so it considers only so many. */
const MOST_FIELDS = 12;

/** What the server expects a rule or a message expression to cost in one resource. */
export class RuleCost {
  readonly path: FieldPath;
  /** The lists, maps and strings whose sizes went into the estimate. */
  readonly places = new Map<string, Place>();
  readonly estimate: CostEstimate;
  private readonly tree: TypedTree;
  private readonly self: Declared;
  private readonly around: readonly Place[];

  /** The cost counts once for each item of the lists and maps `around`. */
  constructor(path: FieldPath, tree: TypedTree, self: Declared, around: readonly Place[]) {
    this.path = path;
    this.tree = tree;
    this.self = self;
    this.around = around;
    for (const place of around) this.places.set(place.name, place);
    this.estimate = this.within(new Map());
  }

  within(bounds: Bounds): CostEstimate {
    // The server takes any path to start at self, even that of an item of a computed list.
    const { cost, unsized } = estimateCost(this.tree, ([, ...steps]) => {
      const value = steps.reduce<Declared | undefined>((owner, step) => owner?.below(step), this.self);
      if (value && boundingKeyword(value.schema)) this.places.set(value.name, value);
      return value && greatestSize(value, bounds);
    });
    return { cost: cost * occurrences(this.self, this.around, bounds), unsized };
  }
}

const totalOf = (rules: readonly RuleCost[]): number => rules.reduce((sum, { estimate }) => sum + estimate.cost, 0);

interface Remedy {
  readonly places: readonly Place[];
  readonly bound: number;
}

/** The greatest bound that fits if all these places have it, and those of them that need it. */
function remedyAmong(candidates: readonly Place[], rules: readonly RuleCost[], limit: number): Remedy | undefined {
  const fits = (places: readonly Place[], bound: number): boolean => {
    const bounds = new Map(places.map(({ name }) => [name, bound]));
    return rules.reduce((sum, rule) => sum + rule.within(bounds).cost, 0) <= limit;
  };
  const greatest = (places: readonly Place[], least: number): number => {
    let [low, high] = [least, REQUEST_BYTES];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (fits(places, middle)) low = middle;
      else high = middle;
    }
    return low;
  };
  let places = candidates.slice(0, MOST_FIELDS);
  if (!fits(places, 1)) return undefined;
  const bound = greatest(places, 1);
  for (const candidate of candidates.slice(0, MOST_FIELDS)) {
    const others = places.filter((place) => place !== candidate);
    // A field that changes little need not be bounded.
    if (fits(others, Math.ceil(bound * 0.9))) places = others;
  }
  return { places, bound: greatest(places, 1) };
}

const nameOf = ({ name }: Place): string => name || "the resource";

function describe({ places, bound }: Remedy): { cause: string; fix: string } {
  const causes = places.map((place) => {
    const [keyword, own] = [boundingKeyword(place.schema), boundOf(place)];
    return `${nameOf(place)} has ${own === undefined ? `no ${keyword}` : `${keyword} ${own}`}`;
  });
  const changes = places.map((place) => `${boundingKeyword(place.schema)}: ${bound} on ${nameOf(place)}`);
  const proviso = places.some(({ schema }) => schema === IMPLIED_TEXT)
    ? " It counts only if apiVersion, kind, metadata.name and metadata.generateName are all declared."
    : "";
  return { cause: ` ${enumerate(causes, "and")}.`, fix: `Set ${enumerate(changes, "and")}, or less.${proviso}` };
}

function describeUnsized(node: Expression): { cause: string; fix: string } {
  const isOptional = (node.type === "select" || node.type === "index") && node.optional;
  const what = node.type === "call" ? `the result of ${node.name}()` : isOptional ? "an optional field" : "this value";
  return {
    cause: ` It cannot tell how large ${what} is, whatever the schema's bounds.`,
    fix: "Read fields directly, behind has(), and build a message with format(), as in 'at most %d'.format([self.max]).",
  };
}

/** Why rules cost more than a limit, and what would make them fit. */
function advice(rules: readonly RuleCost[], limit: number): { cause: string; fix: string; offset?: number } {
  const places = [...new Map(rules.flatMap(({ places }) => [...places])).values()];
  const unbounded = places.filter((place) => boundOf(place) === undefined);
  const largestFirst = places.toSorted((a, b) => (boundOf(b) ?? REQUEST_BYTES) - (boundOf(a) ?? REQUEST_BYTES));
  try {
    const remedy = remedyAmong(unbounded, rules, limit) ?? remedyAmong(largestFirst, rules, limit);
    if (remedy) return describe(remedy);
  } catch (error) {
    // The finding stands, though the budget does not reach to advice.
    if (!(error instanceof CostError)) throw error;
  }
  const unsized = rules[0]?.estimate.unsized;
  if (unsized) return { ...describeUnsized(unsized), offset: unsized.offset };
  return { cause: "", fix: "Simplify the rules, or set maxItems, maxProperties and maxLength on all that they read." };
}

function excess(cost: number, limit: number): string {
  const factor = cost / limit;
  return factor > 1000 ? "over 1000 times" : `${Math.ceil(factor * 10) / 10} times`;
}

export function ruleCostProblem(rule: RuleCost): Diagnostic | undefined {
  const { cost } = rule.estimate;
  if (cost <= RULE_COST_LIMIT) return undefined;
  const { cause, ...remedy } = advice([rule], RULE_COST_LIMIT);
  const message = `The server estimates the cost of this expression at ${excess(cost, RULE_COST_LIMIT)} its limit.${cause}`;
  return { rule: derived("expression-cost"), path: rule.path, message, ...remedy };
}

/** Points at the costliest rule, and looks for savings in it and in those next to it in cost. */
export function schemaCostProblem(rules: readonly RuleCost[]): Diagnostic | undefined {
  const total = totalOf(rules);
  const sorted = rules.toSorted((a, b) => b.estimate.cost - a.estimate.cost);
  if (total <= SCHEMA_COST_LIMIT || !sorted[0]) return undefined;
  const { cause, fix } = advice(sorted.slice(0, 50), SCHEMA_COST_LIMIT - totalOf(sorted.slice(50)));
  const message = `The server estimates the rules of this schema together at ${excess(total, SCHEMA_COST_LIMIT)} its limit, and this one costs most.${cause}`;
  return { rule: derived("expression-cost"), path: sorted[0].path, message, fix };
}
