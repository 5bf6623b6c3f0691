import { describe, expect, test } from "vitest";
import { metered } from "../../src/cel/budget.ts";
import { serverLibrary } from "../../src/cel/library/server.ts";
import { Program } from "../../src/cel/program.ts";
import { childrenOf } from "../../src/cel/syntax.ts";
import { BOOL, DYN, formatType, INT, listOf, recordType, STRING } from "../../src/cel/types.ts";
import { resultOf } from "../support/judge.ts";
import { definitionWith, mostRepeats, repeating, SERVER_COSTS, SERVER_TYPES } from "./server-cases.ts";

const findingsOn = (crd, options) => resultOf(crd, { modules: "kubernetes", kubernetes: "1.34", ...options }).findings;

const types = { any: DYN, names: listOf(STRING), pod: recordType("Pod", { name: STRING, size: INT }) };
const variables = new Map(Object.entries(types).map(([name, type]) => [name, { type, read: () => null }]));
const programOf = (source) => new Program(source, { variables, library: serverLibrary(34) });

describe("the checker", () => {
  test.each(SERVER_TYPES)("judges %s as a server does", (rule, refusal) => {
    const messages = findingsOn(repeating(rule)).map(({ message }) => message);
    expect(messages).toEqual(refusal ? [expect.stringContaining(refusal)] : []);
  });

  test("gives each node its type, and each call its overloads", () => {
    const tree = programOf("names + []").checkAsServer();
    expect(childrenOf(tree.root).map((node) => formatType(tree.typeOf(node)))).toEqual([
      "list(string)",
      "list(string)",
    ]);
    expect(tree.overloadsOf(tree.root).map(({ signature }) => signature)).toEqual(["+(list<T>, list<T>)"]);
  });

  test.each([
    "any",
    "pod.name != null",
    "size(pod) > 0 && 'name' in pod && pod['size'] == 1 && pod.all(key, key != '')",
    "pod != {} && [1, any].size() == 2 && type(any) in [int, string]",
    "(names + []).all(name, name > 1)",
    "[pod].min() == pod && names.existsOne(name, true)",
    "'%d'.format(['a']) == string(int('a'))",
  ])("lets a module keep %s, which a server refuses", (source) => {
    expect(programOf(source).check(BOOL)).toEqual(BOOL);
    expect(() => programOf(source).checkAsServer([BOOL])).toThrow();
  });

  test.each([
    [
      "a long sum",
      (n) =>
        Array(n * 20)
          .fill("any + any == any")
          .join(" || "),
    ],
    ["a list of empty lists", (n) => `[${Array(n * 20).fill("[]")}]`],
    ["a type that doubles", (n) => `[1]${".map(x, {x: x})".repeat(n)}`],
    ["an optional that the server copies", (n) => `any${".optMap(x, x)".repeat(n)}`],
  ])("works in proportion to %s", (_, sourceOf) => {
    const [short, long] = [50, 100].map((length) => {
      const budget = { remaining: 1e6 };
      metered(budget, () => programOf(sourceOf(length)).checkAsServer(), undefined);
      return 1e6 - budget.remaining;
    });
    expect(long).toBeLessThan(short * 2.5);
  });
});

test("an expression whose types outgrow the budget is warned about, and not denied", () => {
  const loops = Array.from({ length: 60 }, (_, i) => `[].all(a${i}, `);
  const doublings = Array.from({ length: 59 }, (_, i) => `a${i} == {a${i + 1}: a${i + 1}}`);
  const rule = loops.join("") + doublings.join(" && ") + ")".repeat(60);
  expect(findingsOn(repeating(rule))).toMatchObject([{ action: "warn", rule: "kubernetes/expression" }]);
});

describe("the cost estimate", () => {
  test.each(SERVER_COSTS)("of %s is %d", (rule, cost) => {
    expect(findingsOn(repeating(rule, mostRepeats(cost)))).toEqual([]);
    expect(findingsOn(repeating(rule, mostRepeats(cost) + 1))).toMatchObject([{ rule: "kubernetes/expression-cost" }]);
  });

  const hosts = (list, item, copies = 1) =>
    definitionWith({
      type: "object",
      properties: { name: { type: "string" }, hosts: { type: "array", ...list, items: { type: "string", ...item } } },
      "x-kubernetes-validations": Array.from({ length: copies }, (_, index) => ({
        rule: `self.name != '${index}' && self.hosts.all(a, self.hosts.exists_one(b, a == b))`,
      })),
    });

  test("names the field that needs a bound, and the greatest that fits", () => {
    const [{ message, fix }] = findingsOn(hosts({}, { maxLength: 63 }));
    expect(message).toMatch(/ spec.hosts has no maxItems\.$/);
    expect(fix).toBe("Set maxItems: 577 on spec.hosts, or less.");
    expect(findingsOn(hosts({ maxItems: 577 }, { maxLength: 63 }))).toEqual([]);
    expect(findingsOn(hosts({ maxItems: 578 }, { maxLength: 63 }))).toHaveLength(1);
  });

  test("names two fields, when one bound is not enough", () => {
    const [{ fix }] = findingsOn(hosts({}, {}));
    const bound = Number(/\d+/.exec(fix));
    expect(fix).toBe(`Set maxLength: ${bound} on spec.hosts[] and maxItems: ${bound} on spec.hosts, or less.`);
    expect(findingsOn(hosts({ maxItems: bound }, { maxLength: bound }))).toEqual([]);
  });

  test("adds up the rules of a schema", () => {
    expect(findingsOn(hosts({ maxItems: 577 }, { maxLength: 63 }, 10))).toEqual([]);
    expect(findingsOn(hosts({ maxItems: 577 }, { maxLength: 63 }, 11))).toMatchObject([
      { message: expect.stringContaining("together"), fix: "Set maxItems: 550 on spec.hosts, or less." },
    ]);
  });

  test("forgives a costly rule in a schema that is stored as it is", () => {
    const crd = hosts({ maxItems: 600 }, { maxLength: 63 });
    expect(findingsOn(crd, { previous: crd })).toEqual([]);
    expect(findingsOn(crd, { previous: hosts({ maxItems: 601 }, { maxLength: 63 }) })).toHaveLength(1);
  });
});
