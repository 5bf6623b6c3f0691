import fc from "fast-check";
import { expect } from "vitest";
import { spanOf, ValueBuilder } from "../../src/manifest/builder.ts";
import { readDocuments } from "../../src/manifest/document.ts";
import { readEvents } from "../../src/manifest/events.ts";
import { readPlainBlock } from "../../src/manifest/plain-block.ts";
import { Source } from "../../src/manifest/source.ts";
import { isJson } from "../../src/manifest/split.ts";
import { anyValue, asYaml, CASES, edited, edits, expectInside, oneOf, property, sitesOf } from "./support.ts";

const PIECES = [
  ...["", " ", "  ", "\n", "\n  ", "\r\n", "\r", "\t", "\u00a0", "\u2028", "\ufeff", "\0", "\ud800", "é"],
  ...[": ", ":", "- ", "-", "\n- ", "? ", ",", "[", "]", "{", "}", "[]", "{}", "#", " #", "\n# c\n", "'", '"', "\\"],
  ...["&a ", "*a", "&b ", " *b\n", "<<: ", "\n<<: *a\n", "!!str ", "!!int ", "!x ", "|\n", ">-\n", "%", "@", "`"],
  ...["\n---\n", "\n...\n", "---", "on", "~", "-0", "1e3", "1e999", ".inf", "012", "9007199254740993", "__proto__"],
];

const spellings = [asYaml, (value) => asYaml(value, { seqNoIndent: true }), (value) => asYaml(value, { flowLevel: 2 })];
const value = fc.oneof(oneOf(CASES.map(({ object }) => object)), fc.record({ a: anyValue, b: anyValue }));
const textBy = (writers) =>
  fc.tuple(value, oneOf(writers), edits(PIECES)).map(([content, write, list]) => edited(write(content), list));
const OPENINGS = ["a: ", "a:\n  b: ", "a:\n- ", "a:\n  - b: ", "  a:\n  -   "];
const HEADS = [
  "|",
  "|+",
  "|-",
  ">",
  ">+",
  "|2",
  ">1-",
  "| # c",
  "x",
  "x # c",
  "1",
  "'x",
  '"x',
  '"x\\',
  "'x''y'",
  '"\\t"',
];
const LINES = ["", "y", "y'", 'y"', "# c", "c: d", "- e", "...", "y ", "k: z", "[f]", "&g h"];
const line = fc.tuple(oneOf(["\n", "\n", "\r\n"]), fc.nat(7), oneOf(LINES));
const longText = fc
  .tuple(oneOf(OPENINGS), oneOf(HEADS), fc.array(line, { maxLength: 4 }), oneOf(["", "\n", "\nz: 1\n"]))
  .map(([opening, head, lines, end]) => {
    const rest = lines.map(([lineEnd, indent, text]) => lineEnd + " ".repeat(indent) + text);
    return opening + head + rest.join("") + end;
  });
const yaml = fc.oneof(
  { weight: 3, arbitrary: textBy(spellings) },
  { weight: 2, arbitrary: longText },
  fc.array(oneOf([...PIECES, "a", "a: ", "\na: ", "\nb:\n  ", "c: d"]), { maxLength: 14 }).map((all) => all.join("")),
);
const json = textBy([JSON.stringify, (content) => JSON.stringify(content, null, 1)]);

function generally(text, syntax) {
  const events = readEvents(text, syntax);
  const builder = new ValueBuilder(text, events);
  return { value: builder.build(), start: spanOf(events[1]).start, losses: builder.losses };
}

const anyFile = fc.oneof(yaml, yaml, json, fc.uint8Array());

property("any file is read or refused, and every value and problem has a place in it", 2500, [anyFile], (content) => {
  const source = new Source("app.yaml", content);
  for (const document of readDocuments(source)) {
    const remarks = "problem" in document ? [document.problem] : [document, ...document.losses];
    for (const { span } of remarks) expectInside(source.text, source.position(span));
    for (const { path } of "value" in document ? sitesOf(document.value) : []) {
      const { key, value, exact } = document.placeOf(path);
      if (!exact) throw new Error(`${path} has no place`);
      if (!(value.start >= 0 && value.end <= source.text.length)) expectInside(source.text, source.position(value));
      if (key && !(key.start >= 0 && key.end <= source.text.length)) throw new Error(`the key of ${path} is outside`);
    }
  }
});

property("what the short cut for plain YAML reads, the general parser reads alike", 12_000, [yaml], (text) => {
  const plain = readPlainBlock(text);
  if (plain) expect({ value: plain.value, start: plain.start, losses: [] }).toEqual(generally(text, "yaml"));
});

property("JSON is read as the general parser reads it, and a place holds its value", 1500, [json], (text) => {
  fc.pre(text.startsWith("{") && isJson(text));
  const [document] = readDocuments(new Source("app.json", text));
  expect(document.value).toEqual(generally(text, "json").value);
  for (const { path, value } of sitesOf(document.value).filter(({ value }) => typeof value === "string")) {
    const { start, end } = document.placeOf(path).value;
    if (text[start] === '"') expect(JSON.parse(text.slice(start, end))).toBe(value);
    else expect(text.slice(start, end)).toBe(value);
  }
});
