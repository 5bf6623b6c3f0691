import { expect, test } from "vitest";
import { readManifests } from "../../src/manifest/manifest.ts";
import { readPlainBlock } from "../../src/manifest/plain-block.ts";
import { Source } from "../../src/manifest/source.ts";

const HEAD = "apiVersion: v1\nkind: ConfigMap\n";
const read = (content) => [...readManifests(new Source("app.yaml", content))];
const dataOf = (text) => read(`${HEAD}data: ${text}\n`)[0].object.data;

test.each([
  ["[on, No, y, ~, null, 'on']", [true, false, true, null, null, "on"]],
  ["[0644, 0x1f, 0o17, 1_000, 1e3, 1.5, 09]", [420, 31, 15, 1000, 1000, 1.5, 9]],
  ["[2030-01-01, 12:30, 1.2.3]", ["2030-01-01", "12:30", "1.2.3"]],
  ["9007199254740993", 9007199254740993n],
  ["{on: 1, 80: 2}", { true: 1, 80: 2 }],
  ["{a: 1, a: 2}", { a: 2 }],
  ["{a: 1, <<: {a: 2, b: 2}, b: 3}", { a: 2, b: 3 }],
  ["[&x {a: 1}, *x]", [{ a: 1 }, { a: 1 }]],
  ["[\n  a,\n  b\n]", ["a", "b"]],
  ["!!str 1", "1"],
])("%s is read as kubectl reads it", (text, expected) => {
  expect(dataOf(text)).toEqual(expected);
});

test("documents, concatenated JSON and Lists give their objects in order", () => {
  const item = (name) => JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });
  const names = (text) => read(text).map(({ object }) => object.metadata.name);
  expect(names(`---\n${item("a")}\n--- # next\n\n---\n${item("b")}\n`)).toEqual(["a", "b"]);
  expect(names(item("a") + item("b"))).toEqual(["a", "b"]);
  expect(names(`apiVersion: v1\nkind: List\nitems:\n- ${item("a")}\n- ${item("b")}\n`)).toEqual(["a", "b"]);
});

const CLEAN = `${HEAD}data:\n  greeting: grüß\n  list: [a, b]\n`;

test.each([
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["a byte order mark", Buffer.from(`\ufeff${CLEAN}`)],
  ["UTF-16, as PowerShell writes", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
  ["no last newline", CLEAN.trimEnd()],
])("a file with %s gives the same object and positions", (_name, content) => {
  const [manifest] = read(content);
  expect(manifest.object.data).toEqual({ greeting: "grüß", list: ["a", "b"] });
  expect(manifest.locate(["data", "list", 1])).toEqual({ line: 5, column: 13, endColumn: 14 });
});

test.each([
  ["a repeated key", `${HEAD}data: {}\ndata: {}\n`, "duplicate-key"],
  ["text after ...", `${HEAD}...\nkind: Pod\n`, "text-after-end"],
  ["a second document after CR line ends", `${HEAD}---\n${HEAD}`.replaceAll("\n", "\r"), "text-after-end"],
  ["Latin-1", Buffer.from(CLEAN, "latin1"), "not-utf8"],
])("what kubectl loses is noted: %s", (_name, content, code) => {
  expect(read(content)[0].losses).toMatchObject([{ rule: `kubernetes/${code}` }]);
});

test("with CR line ends, a --- after a comment starts the first document", () => {
  const [manifest] = read(`# Settings\n---\n${HEAD}`.replaceAll("\n", "\r"));
  expect(manifest).toMatchObject({ object: { kind: "ConfigMap" }, losses: [] });
});

const bomb = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]`).join("\n");

test.each([
  ["a tab", `${HEAD}data:\n\ta: b\n`, /tab/i],
  ["no kind", "apiVersion: v1\nKind: Pod\n", /no kind/],
  ["plain text", "hello\n", /plain text/],
  ["an alias bomb", `${HEAD}a0: &a0 x\n${bomb}\n`, /alias/i],
  ["an alias cycle", `${HEAD}a: &a [*a]\n`, /alias|itself/i],
  ["deep nesting", `${HEAD}a: ${"[".repeat(100_000)}`, /nest|deep/i],
])("%s gets a message, and the next document is still read", (_name, text, expected) => {
  const [bad, good] = read(`${text}\n---\n${HEAD}`);
  expect(bad.problem.message).toMatch(expected);
  expect(good.object.kind).toBe("ConfigMap");
});

test.each([
  ["```yaml\nkind: Pod\n```\n", /Markdown/],
  ["apiVersion:\u00a0v1\nkind: Pod\n", /no-break/],
  ["kind: Pod\n{{- if .Values.on }}\n", /template/],
])("the fix for %j names the cause", (text, fix) => {
  expect(read(text)[0].problem.fix).toMatch(fix);
});

test("a key with no text is placed at its parent", () => {
  const [manifest] = read(`${HEAD}data:\n  !!str : a\n  !!str :\n`);
  expect(manifest.locate(["data", ""])).toMatchObject({ line: 4 });
  expect(manifest.source.position(manifest.losses[0].span)).toMatchObject({ line: 4 });
});

test("a merged key is placed where it is written", () => {
  const [manifest] = read(`${HEAD}a: &a {x: 1, z: 1}\nb: &b {x: 2}\ndata:\n  <<: [*b, *a]\n  z: 3\n`);
  expect(["x", "z"].map((key) => manifest.spelling(["data", key]))).toEqual(["2", "3"]);
});

test("JSON keeps integers above 2^53, and notes a repeated key", () => {
  const json = (data) => read(`{"apiVersion": "v1", "kind": "ConfigMap", "data": ${data}}`)[0];
  expect(json('[-9007199254740993, " 9007199254740993"]').object.data).toEqual([
    -9007199254740993n,
    " 9007199254740993",
  ]);
  expect(json('{"a": 1, "a": 2}').losses).toMatchObject([{ rule: "kubernetes/duplicate-key", path: ["data", "a"] }]);
});

test.each([
  ["a: |\n  one\n  # two\n\nb: 1\n", "one\n# two\n"],
  ["a: one\n  two\nb: 1\n", "one two"],
  ["a: 'it''s'\nb: 1\n", "it's"],
  ['a: "one\\n\n  two"\nb: 1\n', "one\n two"],
])("the text in %j does not cost a document its short cut", (text, a) => {
  expect(readPlainBlock(text)?.value).toEqual({ a, b: 1 });
});
