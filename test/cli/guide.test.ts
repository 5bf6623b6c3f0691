import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith, run } from "../support/cli.ts";

test("the guide to a first module works as it is written", () => {
  const guide = readFileSync("docs/first-module.md", "utf8");
  const files = [...guide.matchAll(/`(policies\/\S+)`:\n\n```yaml\n(.*?)```/gs)].map(([, name, text]) => [name, text]);
  const cwd = folderWith(Object.fromEntries(files));
  const outputs = guide.match(/(?<=^kubeverdict ).*/gm).map((line) => run(line.split(" "), { cwd }).stdout);
  expect(outputs).toEqual([
    "1 of 1 check tested\n2 passed, 0 failed\n",
    expect.stringContaining("web belongs to no known team."),
  ]);
});
