import { nameOf } from "../../kubernetes/identity.ts";
import { childAt, type FieldPath, formatPath, parsePath, startsWith, valueAt } from "../../primitives/field-path.ts";
import { canonicalJson, isObject, type Json, type JsonObject, stringOrEmpty } from "../../primitives/json.ts";
import { formatRelease } from "../../primitives/release.ts";
import { truncate } from "../../primitives/wording.ts";
import type { TestCase } from "./cases.ts";
import type { TestOutcome } from "./run.ts";

const LONGEST_VALUE = 200;
/** Past this many differences, a reader cannot tell which one decides. */
const FEW = 3;

/** A test case, by what sets it apart from its counterpart. */
export interface Example {
  readonly name: string;
  readonly kind: string;
  readonly lines: readonly string[];
}

const shown = (value: Json): string => truncate(canonicalJson(value), LONGEST_VALUE);
const isSame = (left: Json | undefined, right: Json | undefined): boolean =>
  left === right || canonicalJson(left ?? null) === canonicalJson(right ?? null);

function fieldLines(object: Json, paths: readonly FieldPath[]): string[] {
  return paths.map((path) => {
    const value = valueAt(object, path) ?? null;
    return value === null ? `no ${formatPath(path)}` : `${formatPath(path)}: ${shown(value)}`;
  });
}

function stepsIn(left: Json | undefined, right: Json | undefined): FieldPath | undefined {
  if (isObject(left) && isObject(right)) return Object.keys({ ...left, ...right });
  if (Array.isArray(left) && Array.isArray(right)) return [...(left.length > right.length ? left : right).keys()];
  return undefined;
}

function differences(left: Json | undefined, right: Json | undefined, path: FieldPath = []): FieldPath[] {
  if (left === right) return [];
  const steps = stepsIn(left, right);
  if (!steps) return isSame(left, right) ? [] : [path];
  return steps.flatMap((step) => differences(childAt(left, step), childAt(right, step), [...path, step]));
}

const pathsSetBy = ({ changed }: TestCase): FieldPath[] => changed.map((text) => parsePath(text) ?? []);

/** The other objects of a case, by kind and name. */
const companyOf = ({ peers, facts }: TestCase): JsonObject =>
  Object.fromEntries([...peers, ...facts].map((each) => [`${stringOrEmpty(each.kind)} ${nameOf(each)}`.trim(), each]));

/** What a case has around its object that the other has not. */
function circumstanceLines(test: TestCase, other: TestCase): string[] {
  const { previous, object, release, params } = test;
  const earlier = (each: TestCase): string[] =>
    each.previous ? fieldLines(each.previous, differences(each.previous, each.object).slice(0, FEW)) : [];
  const others = companyOf(other);
  return [
    ...(release === other.release ? [] : [`on Kubernetes ${formatRelease(release)}`]),
    ...(Object.keys({ ...params, ...other.params }).length > 0 ? [`params: ${shown(params)}`] : []),
    ...(previous && isSame(previous, object) ? ["as an update that changes nothing"] : []),
    ...earlier(test).map((line) => `before the update, ${line}`),
    ...Object.entries(companyOf(test)).flatMap(([name, each]) => {
      if (others[name] === undefined) return [`with ${name}`];
      return fieldLines(each, differences(each, others[name]).slice(0, FEW)).map((line) => `with ${name}, ${line}`);
    }),
  ];
}

/** The fields that the failing case sets, and where those do not tell the two apart, the fields that do. */
function tellingPaths(failing: TestCase, passing: TestCase): FieldPath[] {
  const set = pathsSetBy(failing);
  const linesOf = ({ object }: TestCase): string => fieldLines(object, set).join();
  if (linesOf(failing) !== linesOf(passing)) return set;
  const differing = differences(failing.object, passing.object);
  return [...set.filter((path) => !differing.some((other) => startsWith(other, path))), ...differing];
}

function exampleOf(test: TestCase, other: TestCase | undefined, paths: readonly FieldPath[]): Example {
  const lines = [...fieldLines(test.object, paths), ...circumstanceLines(test, other ?? test)];
  const kind = stringOrEmpty(test.object.kind);
  return { name: test.name, kind, lines: lines.length > 0 ? lines : [`kind: ${shown(kind)}`] };
}

/** The first with the fewest faults, of which an earlier one outweighs all later ones. */
function best<Item>(items: readonly Item[], faultsOf: (item: Item) => readonly (boolean | number)[]): Item | undefined {
  const compare = (left: readonly number[], right: readonly number[]): number =>
    left.map((fault, index) => fault - (right[index] ?? 0)).find(Boolean) ?? 0;
  return items
    .map((item) => ({ item, faults: faultsOf(item).map(Number) }))
    .sort((left, right) => compare(left.faults, right.faults))[0]?.item;
}

/** The most telling counterpart has another value in the same field, and is otherwise the same. */
function unlikeness(failing: TestCase, { test: passing, findings }: TestOutcome): (boolean | number)[] {
  if (failing.object.kind !== passing.object.kind) return [true, findings.length];
  const set = pathsSetBy(failing);
  const differs = set.some((path) => !isSame(valueAt(failing.object, path), valueAt(passing.object, path)));
  const distance = differences(failing.object, passing.object).length;
  return [
    false,
    findings.length,
    !differs && distance > FEW,
    !set.some((path) => valueAt(passing.object, path) !== undefined),
    !isSame(failing.params, passing.params),
    !differs,
    circumstanceLines(passing, failing).length,
    differs ? 0 : distance,
  ];
}

export interface Examples {
  readonly caught?: TestOutcome | undefined;
  readonly failing?: Example | undefined;
  readonly passing?: Example | undefined;
}

/** A case that a rule catches, and the one most like it that the rule passes. */
export function examplesOf(id: string, outcomes: readonly TestOutcome[]): Examples {
  const catches = outcomes.filter(({ findings }) => findings.some(({ rule }) => rule === id));
  const passes = outcomes.filter(({ test, passed }) => !test.isRepeated && passed.includes(id));
  const kinds = new Set(passes.map(({ test }) => test.object.kind));
  const caught = best(catches, ({ test }) => [
    test.isRepeated,
    !kinds.has(test.object.kind),
    test.changed.length === 0,
  ]);
  const passed = caught ? best(passes, (each) => unlikeness(caught.test, each)) : passes[0];
  const [failing, passing] = [caught?.test, passed?.test];
  const paths =
    failing && passing && failing.object.kind === passing.object.kind ? tellingPaths(failing, passing) : undefined;
  return {
    caught,
    failing: failing && exampleOf(failing, passing, paths ?? [["kind"], ...pathsSetBy(failing)]),
    passing: passing && exampleOf(passing, failing, paths ?? [["kind"], ...pathsSetBy(passing)]),
  };
}
