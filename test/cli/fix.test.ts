import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Source } from "../../src/manifest/source.ts";
import { replaceFiles } from "../../src/repository/mending/files.ts";
import { folderWith, run } from "../support/cli.ts";
import { moduleWith } from "../support/objects.ts";

const pod = (lines, name = "web") =>
  `apiVersion: v1\nkind: Pod\nmetadata: {name: ${name}}\nspec:\n  containers:\n    - name: main\n      image: web:1\n      ${lines.join("\n      ")}\n`;

function fixed(files, ...flags) {
  const cwd = folderWith(files);
  return { ...run(["fix", ".", ...flags], { cwd }), read: (name) => readFileSync(join(cwd, name), "utf8") };
}

test("safe edits are made, guesses wait for --unsafe, and the exit code is that of what is left", () => {
  const files = { "app.yaml": pod(["args: [off] # why", "workingDri: /app"]) };
  const safe = fixed(files);
  expect([safe.status, safe.read("app.yaml")]).toEqual([1, pod(['args: ["off"] # why', "workingDri: /app"])]);
  expect(safe.stdout).toMatch(/Mended 1 finding in 1 file[\s\S]*fix --unsafe can mend 1 finding/);
  expect(fixed(files, "--unsafe").status).toBe(0);
});

test("it goes on to what an edit brings to light", () => {
  const { status, read } = fixed({ "app.yaml": pod(["arsg: [1]"]) }, "--unsafe");
  expect([status, read("app.yaml")]).toEqual([0, pod(['args: ["1"]'])]);
});

test("an edit that brings a finding is dropped, and takes no other with it", () => {
  const rules = [
    {
      name: "breaks",
      each: "Container",
      require: "has(self.workingDir)",
      mend: { set: { imagePullPolicy: "Sometimes" } },
    },
    { name: "endless", each: "Container", require: "self.image == 'x'", mend: { set: { image: "a/${self.image}" } } },
  ];
  const { stdout, read } = fixed(
    { "app.yaml": pod(["args: [1, 2]"]), "own.json": moduleWith(rules) },
    "--unsafe",
    "--policy=own.json",
  );
  expect(read("app.yaml")).toBe(pod(['args: ["1", "2"]']));
  expect(stdout).toMatch(/Not mended: it would bring kubernetes\//);
  expect(stdout).toContain("Not mended: the finding would remain");
});

test("--diff prints a patch and writes nothing", () => {
  const { status, stdout, stderr, read } = fixed({ "app.yaml": pod(["args: [1]"]) }, "--diff");
  expect([status, read("app.yaml")]).toEqual([0, pod(["args: [1]"])]);
  expect(stdout).toMatch(/^--- a\/app.yaml\n\+\+\+ b\/app.yaml\n[\s\S]*\n- +args: \[1\]\n\+ +args: \["1"\]\n$/);
  expect(stderr).toContain("Would mend 1 finding");
});

test("a file keeps its encoding, its mode and its link, and one that is no text is left alone", () => {
  const encodings = {
    bom: (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
    wide: (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    latin: (text) => Buffer.from(text, "latin1"),
  };
  const cwd = folderWith({ "kept/real.txt": pod(["args: [1]"]) });
  for (const [name, encode] of Object.entries(encodings))
    writeFileSync(join(cwd, `${name}.yaml`), encode(pod(["args: [1] # é"], name)));
  symlinkSync("kept/real.txt", join(cwd, "link.yaml"));
  chmodSync(join(cwd, "bom.yaml"), 0o640);
  run(["fix", "."], { cwd });
  for (const [name, encode] of Object.entries(encodings))
    expect(readFileSync(join(cwd, `${name}.yaml`))).toEqual(
      encode(pod([`args: [${name === "latin" ? "1" : '"1"'}] # é`], name)),
    );
  expect([statSync(join(cwd, "bom.yaml")).mode & 0o777, lstatSync(join(cwd, "link.yaml")).isSymbolicLink()]).toEqual([
    0o640,
    true,
  ]);
  expect(readFileSync(join(cwd, "kept/real.txt"), "utf8")).toBe(pod(['args: ["1"]']));
});

test("no file is written when one has changed meanwhile", () => {
  const cwd = folderWith({ "a.yaml": "a: 1\n", "b.yaml": "b: 2 # just typed\n" });
  const revisions = [
    { before: new Source(join(cwd, "a.yaml"), "a: 1\n"), text: 'a: "1"\n' },
    { before: new Source(join(cwd, "b.yaml"), "b: 2\n"), text: 'b: "2"\n' },
  ];
  expect(() => replaceFiles(revisions)).toThrow(/b.yaml changed while it was being mended/);
  expect(readFileSync(join(cwd, "a.yaml"), "utf8")).toBe("a: 1\n");
});
