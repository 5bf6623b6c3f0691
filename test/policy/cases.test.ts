import { expect, test } from "vitest";
import { loadCases } from "../../src/engine/testing/cases.ts";
import { Bundle } from "../../src/policy/bundle.ts";
import { sources } from "../support/judge.ts";

const object = { text: "ab", list: [{ name: "n$i", code: "$i" }], map: { k$i: "v" }, number: 1 };
const documentWith = (spec) => ({
  apiVersion: "kubeverdict/v1",
  kind: "PolicyTests",
  metadata: { module: "own" },
  spec: { cases: [{ name: "case", object, ...spec }] },
});
const load = (...specs) => loadCases(new Bundle(sources("tests.yaml", specs.map(documentWith)), []).tests);

test("repeat grows strings, lists and maps, and numbers the copies of an item", () => {
  expect(load({ repeat: { text: 2, list: 2, map: 2 } })[0].object).toEqual({
    text: "abab",
    list: [
      { name: "n0", code: 0 },
      { name: "n1", code: 1 },
    ],
    map: { k0: "v", k1: "v" },
    number: 1,
  });
});

test.each(["number", "absent"])("repeat refuses the field %s", (path) => {
  expect(() => load({ repeat: { [path]: 2 } })).toThrow(`There is no string, list or map at "${path}"`);
});

test("what repeat makes is limited over all the documents together", () => {
  const large = { repeat: { text: 2_000_000 } };
  expect(load(large)).toHaveLength(1);
  expect(() => load(large, large)).toThrow("5 MiB");
  expect(() => load({ repeat: { list: 2 ** 40 } })).toThrow("5 MiB");
});

test("an expectation is a rule, with or without a path", () => {
  const [{ expected }] = load({ expect: ["a", "a at .", 'a at data["b at c"]'] });
  expect(expected).toEqual([{ rule: "a" }, { rule: "a", path: "" }, { rule: "a", path: 'data["b at c"]' }]);
});
