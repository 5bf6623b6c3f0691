import { describe, expect, test } from "vitest";
import { editDocument } from "../../src/manifest/editing/document.ts";
import { Draft } from "../../src/manifest/editing/draft.ts";
import { parsePath } from "../../src/primitives/field-path.ts";

const set = (path, value) => ({ op: "set", path: parsePath(path), value });
const remove = (path) => ({ op: "remove", path: parsePath(path) });
const quote = (path) => ({ op: "quote", path: parsePath(path) });
const move = (from, path) => ({ op: "move", from: parsePath(from), path: parsePath(path) });

/** Each edit is a change of its own. */
const edited = (text, edits, syntax = "yaml") =>
  editDocument(
    new Draft(text, syntax),
    edits.map((edit) => [edit]),
  ).draft.text;

const cases = (rows) => test.each(rows)("%s", (_, before, edits, after) => expect(edited(before, edits)).toBe(after));

describe("a value", () => {
  cases([
    [
      "is quoted as it was typed",
      "a: 1.10 # c\nb: [on,  010]\n",
      ["a", "b[0]", "b[1]"].map(quote),
      'a: "1.10" # c\nb: ["on",  "010"]\n',
    ],
    [
      "keeps its quotes",
      "a: 'x'\nb: \"x\"\nc: x\n",
      ["a", "b", "c"].map((key) => set(key, "z")),
      "a: 'z'\nb: \"z\"\nc: z\n",
    ],
    [
      "gets quotes where YAML would misread it",
      "a: x\nb: x\n",
      [set("a", "no"), set("b", "k: v")],
      'a: "no"\nb: "k: v"\n',
    ],
    ["keeps its anchor", "a: &n 1\n", [set("a", 2)], "a: &n 2\n"],
    ["fills an empty place", "a: # c\nb: 1\n", [set("a", 1)], "a: 1 # c\nb: 1\n"],
    ["replaces a block of text", "a: |\n  x\n\n# c\nb: 1\n", [set("a", "z")], "a: z\n\n# c\nb: 1\n"],
    ["stays in brackets", "a: [x]\n", [set("a", ["z"])], "a: [z]\n"],
  ]);
});

describe("a new field", () => {
  cases([
    [
      "comes after the last, and its comment",
      "a:\n  b: 1 # c\n# d\ne: 1\n",
      [set("a.f", 2)],
      "a:\n  b: 1 # c\n  f: 2\n# d\ne: 1\n",
    ],
    [
      "is indented as the document is",
      "a:\n    b:\n    - 1\n",
      [set("c.d", [1])],
      "a:\n    b:\n    - 1\nc:\n    d:\n    - 1\n",
    ],
    ["takes the document's line ends", "a: 1\r\n", [set("b.c", 1)], "a: 1\r\nb:\r\n  c: 1\r\n"],
    ["adds no last line end", "a: 1", [set("b", 1)], "a: 1\nb: 1"],
    ["shares a new parent", "a: 1\n", [set("b.c", 1), set("b.d", 2)], "a: 1\nb:\n  c: 1\n  d: 2\n"],
    ["goes between braces", "a: {b: 1}\n", [set("a.c.d", true)], "a: {b: 1, c: {d: true}}\n"],
    ["opens empty braces", "a: {} # c\n", [set("a.b", 1)], "a: # c\n  b: 1\n"],
    ["follows a block of text", "- a: |\n    x\n\n- b\n", [set("[0].c", 1)], "- a: |\n    x\n  c: 1\n\n- b\n"],
  ]);

  test("is JSON in JSON", () => {
    const after = edited('{\n\t"a": 4,\n\t"b": {}\n}', [quote("a"), set("b.c", "d"), set("e", "f")], "json");
    expect(after).toBe('{\n\t"a": "4",\n\t"b": {"c": "d"},\n\t"e": "f"\n}');
  });
});

describe("a removal", () => {
  cases([
    ["takes its lines", "a: 1\n# c\nb:\n  - 1\nd: 1\n", [remove("b")], "a: 1\n# c\nd: 1\n"],
    ["leaves the dash", "- a: 1\n  b: 2\n", [remove("[0].a")], "- b: 2\n"],
    ["leaves an empty mapping, and not null", "a:\n  b: 1\nc: 1\n", [remove("a.b")], "a: {}\nc: 1\n"],
    ["takes one comma", "a: [1, 2]\nb: [1, 2]\n", [remove("a[0]"), remove("b[1]")], "a: [2]\nb: [1]\n"],
    [
      "is the only one in its list, whose items move",
      "a: [1, 2, 3]\n",
      [remove("a[0]"), remove("a[1]")],
      "a: [2, 3]\n",
    ],
  ]);
});

describe("a move", () => {
  cases([
    ["renames in place", "a:   1 # c\nb: 2\n", [move("a", "z")], "z:   1 # c\nb: 2\n"],
    ["carries its comment", "a: 'x' # c\nb: 2\n", [move("a", "s.name")], "s:\n  name: 'x' # c\nb: 2\n"],
    ["carries a block", "a:\n  # c\n  x: 1\nb:\n  k: 2\n", [move("a", "b.a")], "b:\n  k: 2\n  a:\n    # c\n    x: 1\n"],
    ["overwrites nothing", "a: 1\nb: 2\n", [move("a", "b")], "a: 1\nb: 2\n"],
  ]);
});

describe("an anchor", () => {
  cases([
    [
      "is edited when all its aliases need it",
      "a: &x {k: 1}\nb: *x\nc: {<<: *x}\n",
      ["a.k", "b.k", "c.k"].map(quote),
      'a: &x {k: "1"}\nb: *x\nc: {<<: *x}\n',
    ],
    ["stays when only an alias does", "a: &x 1\nb: *x\n", [quote("b")], 'a: &x 1\nb: "1"\n'],
    [
      "is overridden after a merge",
      "a: &x {k: 1}\nb:\n  <<: *x\n",
      [set("b.k", 2)],
      "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n",
    ],
    [
      "stays when an alias would change with it, and other edits are made",
      "a: &x 1\nb: *x\nc: 1\n",
      [quote("a"), quote("c")],
      'a: &x 1\nb: *x\nc: "1"\n',
    ],
    ["is not removed from under its alias", "a: &x 1\nb: *x\n", [remove("a")], "a: &x 1\nb: *x\n"],
  ]);
});
