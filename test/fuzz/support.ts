import fc from "fast-check";
import { dump } from "js-yaml";
import { expect, test } from "vitest";
import { sitesIn } from "../../scripts/differential/mutate.ts";
import { readSources } from "../../src/cli/files.ts";
import { loadCases, withValue } from "../../src/engine/testing/cases.ts";
import { Site } from "../../src/kubernetes/site.ts";
import { toJsonText } from "../../src/manifest/json-text.ts";
import { Bundle } from "../../src/policy/bundle.ts";

const IS_LONG = process.env.npm_lifecycle_event === "fuzz";
const SEED = Number(process.env.SEED ?? (IS_LONG ? Date.now() % 2 ** 31 : 1));

/** `runs` is for `npm test`. `npm run fuzz` takes a new seed and a hundred times as many. */
export function property(name, runs, arbitraries, check) {
  test(`${name} (seed ${SEED})`, { timeout: IS_LONG ? 0 : 120_000 }, () => {
    const holds = fc.property(...arbitraries, (...values) => void check(...values));
    fc.assert(holds, { seed: SEED, numRuns: IS_LONG ? runs * 100 : runs, includeErrorInReport: true });
  });
}

export const POLICY_FILES = await readSources(["policies", "examples/policies", "examples/admission-policy.yaml"]);

/** The cases of the built-in modules, which between them reach every rule. */
export const CASES = loadCases(new Bundle(await readSources(["policies"]), []).tests)
  .filter(({ isRepeated }) => !isRepeated)
  // Neither `dump` nor `JSON.stringify` writes a BigInt.
  .map(({ object, facts }) => JSON.parse(toJsonText({ object, facts })));

/** Picks by index, so that a report of a failure prints only what was picked. */
export const oneOf = (items) => fc.nat(items.length - 1).map((index) => items[index]);

export const INHERITED_KEYS = ["__proto__", "constructor", "toString", "hasOwnProperty"];

const WORDS = [
  "",
  " ",
  "on",
  "0",
  "-1",
  "1e3",
  "0x1f",
  "1Gi",
  "5%",
  "a.b/c",
  "${x}",
  "\n",
  "é",
  "😀",
  "*",
  "<<",
  "null",
];
const word = oneOf([...WORDS, ...INHERITED_KEYS, "name", "items", "kind", "properties", "type"]);

export const { value: anyValue } = fc.letrec((next) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(word, fc.string({ maxLength: 8 }), oneOf([null, true, false, 0, -1, 1.5, 2 ** 31, 2 ** 53 - 1])),
    fc.array(next("value"), { maxLength: 3 }),
    fc.array(fc.tuple(word, next("value")), { maxLength: 3 }).map(Object.fromEntries),
  ),
}));

export const sitesOf = (value) => sitesIn(new Site(value, undefined));

export const changes = fc.array(fc.tuple(fc.nat(), fc.oneof(anyValue, fc.constant(undefined)), fc.nat()), {
  minLength: 1,
  maxLength: 3,
});

/** Puts new values, or others from the same object, at random places. */
export function changed(object, list) {
  return list.reduce((current, [where, value, other]) => {
    const sites = sitesOf(current).slice(1);
    if (sites.length === 0) return current;
    return withValue(
      current,
      sites[where % sites.length].path,
      value === undefined ? sites[other % sites.length].value : value,
    );
  }, object);
}

export const edits = (pieces) => fc.array(fc.tuple(fc.nat(), fc.nat(4), oneOf(pieces)), { maxLength: 4 });

/** Cuts a few characters at random places, and puts something else there. */
export function edited(text, list) {
  return list.reduce((current, [where, cut, piece]) => {
    const at = where % (current.length + 1);
    return current.slice(0, at) + piece + current.slice(at + cut);
  }, text);
}

/** Quotes every string that kubectl's YAML 1.1 could take for something else. */
export const asYaml = (value, options) => dump(value, { noRefs: true, lineWidth: -1, ...options });

export function expectInside(text, { line, column, endColumn }) {
  const lines = text.split(/\r\n?|\n/);
  expect(line).toBeGreaterThanOrEqual(1);
  expect(line).toBeLessThanOrEqual(lines.length);
  expect(column).toBeGreaterThanOrEqual(1);
  expect(column).toBeLessThanOrEqual(lines[line - 1].length + 1);
  expect(endColumn).toBeGreaterThan(column);
  expect(endColumn).toBeLessThanOrEqual(lines[line - 1].length + 2);
}
