import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { createEngine, evaluate } from "../src/library/index.ts";
import { folderWith } from "./support/cli.ts";
import { change, configMap, deployment, moduleWith, privilegedPod } from "./support/objects.ts";
import { worker } from "./support/worker.ts";

const service = worker({ KUBEVERDICT_PUBLIC: "true" });

function project(files) {
  const cwd = folderWith(files);
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules/kubeverdict"));
  return (...args) => spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
}

test("evaluate gives the verdict of the HTTP API", async () => {
  const url = `${await service.url()}/v1/evaluate?kubernetes=1.33&modules=%2Bpod-security-baseline`;
  const reply = await (await fetch(url, { method: "POST", body: JSON.stringify(privilegedPod) })).json();
  expect(reply.verdict).toBe("deny");
  expect(await evaluate(privilegedPod, { kubernetes: "1.33", modules: ["+pod-security-baseline"] })).toStrictEqual(
    reply,
  );
});

test("an engine judges again and again, each time with its own surroundings", async () => {
  const engine = createEngine({ policy: moduleWith([{ name: "none", each: "ConfigMap", require: "false" }]) });
  const moved = change(deployment, {
    "spec.selector.matchLabels.tier": "a",
    "spec.template.metadata.labels.tier": "a",
  });
  expect((await engine.evaluate([JSON.stringify(configMap), deployment])).summary).toMatchObject({
    objects: 2,
    denied: 1,
  });
  expect((await engine.evaluate(moved, { previous: deployment })).allowed).toBe(false);
  expect((await engine.evaluate(moved)).allowed).toBe(true);
});

test.each([
  [[deployment, { kubernetes: 1.3 }], /kubernetes must be a string/],
  [[deployment, { kubernets: "1.30" }], /Did you mean "kubernetes"/],
  [[[deployment, undefined]], /not undefined/],
  [[[]], /no object to judge/],
])("a mistake is named: %#", (args, message) => expect(evaluate(...args)).rejects.toThrow(message));

test("the package can be imported and required, and needs no right to start a process", () => {
  const use = `evaluate(${JSON.stringify(configMap)}).then(({ verdict }) => console.log(verdict, typeof createEngine))`;
  const node = project({
    "a.mjs": `import { createEngine, evaluate } from "kubeverdict"; ${use}`,
    "b.cjs": `const { createEngine, evaluate } = require("kubeverdict"); ${use}`,
  });
  const flag = process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission";
  for (const file of ["a.mjs", "b.cjs"]) expect(node(flag, "--allow-fs-read=*", file).stdout).toBe("allow function\n");
});

test("the package has types", () => {
  const node = project({
    "use.mts": `import { evaluate, type Finding } from "kubeverdict";
export const first: Finding | undefined = (await evaluate({}, { kubernetes: "1.34" })).results[0]?.findings[0];
export const wrong: number | undefined = first?.mend?.edits[0]?.op;`,
  });
  const { stdout } = node(
    resolve("node_modules/typescript/bin/tsc"),
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "use.mts",
  );
  expect(stdout.match(/^\S+\(\d+/gm)).toEqual(["use.mts(3"]);
});
