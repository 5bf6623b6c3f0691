import { readFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { noticesOf } from "../../scripts/notices.ts";
import { folderWith } from "../support/cli.ts";

const shipped = readFileSync("dist/THIRD-PARTY-NOTICES.txt", "utf8");

test.each([
  ["the command", "commander"],
  ["the Worker", "hono"],
  ["the page", "preact"],
  ["another package", "@lezer/lr"],
])("the build ships the whole licence of what %s needs", (_, name) => {
  const { version } = JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8"));
  expect(shipped).toContain(
    `\n${name} ${version} (MIT)\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8").trim()}`,
  );
});

test("tools of the build are not listed", () => {
  expect(shipped).not.toMatch(/^(vitest|esbuild|typescript|wrangler) \d/m);
});

test("a package counts when a bundle holds its code, and must then state a licence", () => {
  const folder = folderWith({
    "node_modules/used/package.json": { name: "used", version: "1.0.0", license: "Apache-2.0" },
    "node_modules/used/index.js": 'export { value } from "inner"; console.log(1);',
    "node_modules/used/LICENSE.md": "The terms.",
    "node_modules/used/NOTICE": "The notice.",
    "node_modules/used/node_modules/inner/package.json": { name: "inner", version: "2.0.0" },
    "node_modules/used/node_modules/inner/index.js": "export const value = {};",
  });
  const notices = (contents) => {
    const { metafile } = buildSync({
      stdin: { contents, resolveDir: folder },
      bundle: true,
      metafile: true,
      write: false,
    });
    return noticesOf([metafile]);
  };
  expect(notices(`import "used"`)).toMatch(/=\nused 1.0.0 \(Apache-2.0\)\n\nThe terms.\n\nThe notice.\n$/);
  expect(() => notices(`import { value } from "used"; console.log(value)`)).toThrow("inner is bundled");
});
