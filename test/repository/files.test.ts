import { mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { readSources } from "../../src/cli/files.ts";
import { atRef } from "../../src/repository/history.ts";
import { commitAll, git } from "../support/checkout.ts";
import { folderWith } from "../support/cli.ts";
import { check, DEPLOYMENT, write } from "./support.ts";

const named = (name) => DEPLOYMENT.replace("  name: web", `  name: ${name}`);
const judged = (cwd, flags) => check(cwd, flags).results.map(({ file }) => file);

describe("a glob", () => {
  const files = {
    ".gitignore": "*.made.yaml",
    "apps/a/web.yaml": named("a"),
    "apps/a/values.yaml": "replicas: 1",
    "apps/a/x.made.yaml": named("made"),
    "apps/b/deep/web.yml": named("b"),
    "apps/[id].yaml": named("id"),
  };

  test.each([
    ["apps/**/*.yaml", ["apps/[id].yaml", "apps/a/web.yaml", "apps/a/x.made.yaml"]],
    ["./apps/{a,b}/", ["apps/a/web.yaml", "apps/b/deep/web.yml"]],
    ["**/web.* --exclude deep", ["apps/a/web.yaml"]],
    ["apps/[id].yaml", ["apps/[id].yaml"]],
  ])("%s finds manifests as a folder does", (flags, expected) => {
    expect(judged(commitAll(folderWith(files)), flags)).toEqual(expected);
  });

  test("that matches nothing is an error, even beside one that does", () => {
    expect(check(folderWith(files), "apps absent/*.yaml")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("No file matches absent/*.yaml"),
    });
  });
});

test("policies and facts are read once from a mounted ConfigMap, whatever git ignores", async () => {
  const folder = folderWith({ "..2026/a.yaml": "a: 1", "..2026/more/b.json": "{}", ".gitignore": "*", "notes.md": "" });
  for (const name of ["a.yaml", "more"]) symlinkSync(`..2026/${name}`, join(folder, name));
  symlinkSync(".", join(folder, "loop"));
  expect((await readSources([folder])).map(({ name }) => relative(folder, name))).toEqual(["a.yaml", "more/b.json"]);
  symlinkSync("gone", join(folder, "c.yaml"));
  await expect(readSources([folder])).rejects.toThrow(/Cannot open .*c\.yaml/);
});

describe("--since", () => {
  const reselected = (text) =>
    text
      .replace("matchLabels: { app: web }", "matchLabels: { app: web, a: b }")
      .replace("labels: { app: web }", "labels: { app: web, a: b }");
  const long = (note) => `${DEPLOYMENT}${`# ${note}\n`.repeat(20)}`;

  test.each([
    ["the file", ".", "live/new-name.yaml", "live/new-name.yaml"],
    ["its folder", ".", "live", "live/new-name.yaml"],
    ["a glob", ".", "live/*.yaml", "live/new-name.yaml"],
    ["a subfolder", "live", ".", "new-name.yaml"],
    ["a sibling folder", "dev", "../live", "../live/new-name.yaml"],
  ])("follows a renamed file, from %s", (_, from, path, file) => {
    const cwd = commitAll(folderWith({ "prod/web.yaml": long("production"), "dev/web.yaml": long("development") }));
    mkdirSync(join(cwd, "live"));
    renameSync(join(cwd, "prod/web.yaml"), join(cwd, "live/new-name.yaml"));
    write(cwd, { "live/new-name.yaml": reselected(long("production")) });
    const state = () => [git(cwd, "count-objects"), readFileSync(join(cwd, ".git/index"))];
    const before = state();
    const expected = [`deny kubernetes/workload-selector ${file}:7`];
    expect(check(join(cwd, from), `${path} --since HEAD`).findings).toEqual(expected);
    expect(state()).toEqual(before);
    commitAll(cwd);
    expect(check(join(cwd, from), `${path} --since HEAD~`).findings).toEqual(expected);
  });

  test("knows a renamed folder by its files", async () => {
    const cwd = commitAll(
      folderWith({ "prod/kustomization.yaml": "resources: [../base]", "base/web.yaml": DEPLOYMENT }),
    );
    git(cwd, "mv", "prod", "live");
    const names = await atRef("HEAD", cwd, async (past) =>
      ["live", "base"].map((name) => past.formerName(join(cwd, name))),
    );
    expect(names).toEqual([relative(".", join(cwd, "prod")), undefined]);
  });
});
