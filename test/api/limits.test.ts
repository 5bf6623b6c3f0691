import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { dump } from "js-yaml";
import { afterAll, afterEach, describe, expect, test } from "vitest";
import { startService } from "../../src/cli/service-processes.ts";
import { LIMITS } from "../../src/primitives/limits.ts";
import { change, configMap, definitionOf, deployment, moduleWith, pod, resource, review } from "../support/objects.ts";
import { form } from "../support/worker.ts";

/** Of a Worker's 128 MB, this leaves room for the young heap and the body's bytes. */
const HEAP_MEGABYTES = 96;

const data = mkdtempSync(join(tmpdir(), "kubeverdict-"));
const start = () =>
  startService({
    script: readFileSync("dist/worker.js", "utf8"),
    address: "127.0.0.1:0",
    data,
    variables: { KUBEVERDICT_PUBLIC: "true" },
    heapMegabytes: HEAP_MEGABYTES,
  });
let service = await start();

afterAll(async () => {
  await service.stop();
  rmSync(data, { recursive: true });
});

async function post(path, content) {
  const body = Object.getPrototypeOf(content) === Object.prototype ? JSON.stringify(content) : content;
  const response = await fetch(`http://127.0.0.1:${service.port}/v1/${path}`, { method: "POST", body });
  return { status: response.status, ...(await response.json()) };
}

afterEach(async () => {
  const next = await post("evaluate", pod).catch(async (error) => {
    await service.stop();
    service = await start();
    throw error;
  });
  expect(next.verdict, "the next request").toBe("allow");
});

const times = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));
const nested = (levels) => JSON.parse(`${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`);
const findingsOf = ({ results }) => results.flatMap(({ findings }) => findings);
const widget = (spec) => resource("example.com/v1", "Widget", "one", { spec });
const withRule = (require, object = pod) =>
  form(["manifest", object], ["policy", moduleWith([{ name: "rule", each: "Object", require }])]);

/** As large as its descriptions make a real one. */
function definition(index, fields) {
  const leaf = { type: "string", description: "What this field is for, at the usual length. ".repeat(2) };
  const group = () => ({
    type: "object",
    properties: Object.fromEntries(times(10, (i) => [`field${i}`, { ...leaf }])),
  });
  const spec = { type: "object", properties: Object.fromEntries(times(fields / 10, (i) => [`group${i}`, group()])) };
  return change(definitionOf("example.com", `Widget${index}`, "Namespaced", "v1"), {
    "spec.versions[0].schema.openAPIV3Schema": { type: "object", properties: { spec } },
  });
}

describe("what users bring fits a Worker's memory", () => {
  const env = times(60_000, (index) => ({ name: `VARIABLE_${index}`, value: `value-number-${index}` }));
  const large = change(deployment, { "spec.template.spec.containers[0].env": env });

  test.each([
    ["", large],
    [", with an integer above 2^53", change(large, { "metadata.generation": 2 ** 60 })],
  ])("a review of 7 MB%s", async (_, object) => {
    const body = JSON.stringify(review(object, { oldObject: object }));
    expect(body.length).toBeGreaterThan(6.4e6);
    expect((await post("admit", body.padEnd(7e6))).response.allowed).toBe(true);
    expect((await post("evaluate", body.padEnd(7e6))).verdict).toBe("allow");
  });

  test.each([
    ["YAML", (object) => `---\n${dump(object)}`],
    ["JSON", JSON.stringify],
  ])("10 MB of CRDs in %s, as manifests and as facts", async (_, write) => {
    const count = Math.ceil(10e6 / write(definition(0, 2000)).length);
    const bundle = times(count, (index) => write(definition(index, 2000))).join("");
    expect((await post("evaluate", bundle)).summary).toMatchObject({ objects: count, denied: 0, skipped: 0 });
    const wrong = resource("example.com/v1", "Widget3", "one", { spec: { group1: { field1: 1 } } });
    const verdict = await post("evaluate", form(["manifest", wrong], ["fact", bundle]));
    expect(findingsOf(verdict)).toMatchObject([{ path: "spec.group1.field1" }]);
  });

  test.each([
    ["YAML", dump],
    ["JSON", JSON.stringify],
  ])("a finding is placed in one %s List of 10 MB", async (_, write) => {
    const items = times(Math.ceil(10e6 / write([definition(0, 2000)]).length), (index) => definition(index, 2000));
    const text = write({ apiVersion: "v1", kind: "List", items: [...items, { ...pod, typo: "" }] });
    const line = text.slice(0, text.lastIndexOf("typo")).split("\n").length;
    expect(findingsOf(await post("evaluate", text)).filter(({ action }) => action === "deny")).toMatchObject([
      { line },
    ]);
  });

  test("5,000 objects, each with findings", async () => {
    const filled = change(deployment, { "spec.template.spec.containers[0].env": env.slice(0, 12) });
    const text = times(5000, (index) => dump(change(filled, { "metadata.name": `web-${index}` }))).join("---\n");
    const { summary } = await post("evaluate?modules=kubernetes,runnable,pod-security-restricted", text);
    expect(summary).toMatchObject({ objects: 5000, denied: 5000 });
  });

  test("200 levels of nesting", async () => {
    const facts = definitionOf("example.com", "Widget", "Namespaced", "v1");
    for (const text of [JSON.stringify(widget(nested(200))), dump(widget(nested(200)))]) {
      const { summary } = await post("evaluate", form(["manifest", text], ["previous", text], ["fact", facts]));
      expect(summary).toEqual({ objects: 1, denied: 0, warned: 0, skipped: 0 });
    }
    expect((await post("admit", review(widget(nested(200))))).response.allowed).toBe(true);
  });
});

describe("past a limit comes a refusal that names it", () => {
  const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
  const bomb = times(12, (i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]`).join("\n");
  const indented = times(2000, (level) => `${" ".repeat(level)}a:`).join("\n");

  test.each([
    ["an alias bomb", `${HEAD}a0: &a0 x\n${bomb}`, /Aliases expand/],
    ["a long text under many aliases", `${HEAD}a: &a ${"x".repeat(1e6)}\nb: [${Array(900).fill("*a")}]`, /Aliases/],
    ["deep flow YAML", `${HEAD}a: ${"[".repeat(5e6)}`, /nests deeper/],
    ["deep block YAML", HEAD + indented, /nests deeper/],
    ["deep lists in YAML", `${HEAD}a:\n${"- ".repeat(1e6)}x`, /nests deeper/],
    ["deep JSON", `${'{"a":'.repeat(1e6)}1${"}".repeat(1e6)}`, /nests deeper/],
  ])("%s", async (_, body, message) => {
    expect(findingsOf(await post("evaluate", body))).toMatchObject([{ message: expect.stringMatching(message) }]);
  });

  test("a deep review is denied, since a webhook that fails may let it through", async () => {
    const body = JSON.stringify(review(widget("DEEP"))).replace('"DEEP"', `${"[".repeat(5e5)}${"]".repeat(5e5)}`);
    expect((await post("admit", body)).response.status.message).toMatch(/nests deeper/);
  });

  test.each([
    ["brackets", `${"(".repeat(50_000)}true${")".repeat(50_000)}`],
    ["a chain of fields", `object${".a".repeat(30_000)} == 1`],
    ["a sum", `${"1 + ".repeat(20_000)}1 == 1`],
    ["conditions", `${"true ? true : ".repeat(5000)}true`],
  ])("deep CEL: %s", async (_, expression) => {
    expect(await post("evaluate", withRule(expression))).toMatchObject({
      status: 400,
      detail: expect.stringMatching(/deep|long/),
    });
  });

  const TEN = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
  const doubling = (first, twice) => `[${first}]${`.map(x, ${twice})`.repeat(60)}`;

  test.each([
    ["loops", `${times(12, (i) => `${TEN}.all(x${i}, `).join("")}true${")".repeat(12)}`],
    ["text that doubles", `${doubling("'ab'", "x + x")}[0] == ''`],
    ["a list that doubles", `${doubling("[1]", "x + x")}[0] == []`],
    ["a tree that doubles", `${doubling("[1]", "[x, x]")} == ${doubling("[1]", "[x, x]")}`],
    ["a tree that is printed", `'%s'.format(${doubling("[1]", "[x, x]")}) == ''`],
    ["a tree that is flattened", `${doubling("[1]", "[x, x]")}.flatten(99) == []`],
    ["replacing", `${doubling("'ab'", "x.replace('', x)")}[0] == ''`],
    ["a range", "lists.range(2000000000).size() == 0"],
  ])("an expression that explodes: %s", async (_, expression) => {
    const findings = findingsOf(await post("evaluate", withRule(expression)));
    expect(findings).toMatchObject([{ error: true, message: expect.stringMatching(/cost limit|too large/) }]);
  });

  test.each([
    ["long", "a".repeat(40_000)],
    ["repeated", "((a{1000}){1000}){1000}"],
    ["wide", "[a-z]{1000}".repeat(2900)],
    ["deep", `${"(".repeat(15_000)}${")".repeat(15_000)}`],
  ])("a regular expression that is too %s", async (_, pattern) => {
    const written = await post("evaluate", withRule(`'a'.matches('${pattern}')`));
    expect(written).toMatchObject({ status: 400, detail: expect.stringMatching(/regular expression/) });
    const given = change(configMap, { "data.pattern": pattern });
    const findings = findingsOf(await post("evaluate", withRule("'a'.matches(object.data.pattern)", given)));
    expect(findings).toMatchObject([{ error: true }]);
  });

  test("a flood of findings in one object is cut, and says so", async () => {
    const labels = Object.fromEntries(times(100_000, (index) => [`bad key ${index}`, "x"]));
    const [result] = (await post("evaluate", change(pod, { "metadata.labels": labels }))).results;
    expect(result.findings.filter(({ action }) => action === "deny")).toHaveLength(LIMITS.findingsPerObject);
    expect(result.skipped).toMatchObject([{ reason: "too-many-findings" }]);
  });

  test("a flood of findings across objects", async () => {
    const object = JSON.stringify({ ...pod, ...Object.fromEntries(times(200, (index) => [`f${index}`, 1])) });
    expect(await post("evaluate", object.repeat(1000))).toMatchObject({
      status: 413,
      detail: expect.stringContaining("findings"),
    });
  });

  test("one budget covers the request, though each expression is within its own", async () => {
    const costly = `${times(5, (i) => `${TEN}.all(x${i}, `).join("")}true${")".repeat(5)}`;
    expect((await post("evaluate", withRule(costly))).verdict).toBe("allow");
    expect(await post("evaluate", withRule(costly, JSON.stringify(pod).repeat(5000)))).toMatchObject({
      status: 413,
      detail: expect.stringContaining("cost too much"),
    });
  });

  test.each([
    ["a list", `${HEAD}a: [${"1,".repeat(8e6)}1]`],
    ["empty mappings", `{"apiVersion": "v1", "kind": "Pod", "a": [${"{},".repeat(5e6)}{}]}`],
    ["aliases", `${HEAD}a: &a [${Array(2000).fill(1)}]\nb: [${Array(90).fill("*a")}]\n---\n`.repeat(3000)],
    ["lines", `${HEAD}a:\n${"- a: 1\n".repeat(2e6)}`],
  ])("a body within the limit that is all small values: %s", async (_, body) => {
    expect(await post("evaluate", body)).toMatchObject({ status: 413, detail: expect.stringContaining("values") });
  });

  test("a review with as many values as etcd would store is judged", async () => {
    const body = JSON.stringify(review(widget("MANY"), { oldObject: widget("MANY") }));
    expect((await post("admit", body.replaceAll('"MANY"', `[${"{},".repeat(9e5)}{}]`))).response.allowed).toBe(true);
  });

  test("a review of nothing but small values", async () => {
    const body = JSON.stringify(review(widget("MANY"))).replace('"MANY"', `[${"{},".repeat(5e6)}{}]`);
    expect(await post("admit", body)).toMatchObject({ status: 413, detail: expect.stringContaining("values") });
  });

  test.each([
    ["blank lines", `${"\n".repeat(15e6)}${HEAD}a: 1`],
    ["empty documents", `${"---\n".repeat(3e6)}${HEAD}a: 1`],
  ])("a body of %s is judged", async (_, body) => {
    expect(findingsOf(await post("evaluate", body))).toMatchObject([{ rule: "kubernetes/unknown-field" }]);
  });

  test("an endless body", async () => {
    const socket = connect(service.port, "127.0.0.1").on("error", () => {});
    const chunk = `10000\r\n${"#".repeat(0x10000)}\r\n`;
    const pour = () => {
      while (socket.writable && socket.write(chunk));
    };
    socket.write("POST /v1/evaluate HTTP/1.1\r\nHost: test\r\nTransfer-Encoding: chunked\r\n\r\n");
    socket.on("drain", pour).on("connect", pour);
    const reply = await new Promise((resolve) => socket.once("data", resolve).once("close", resolve));
    socket.destroy();
    expect(String(reply)).toMatch(/^HTTP\/1.1 413/);
  });
});
