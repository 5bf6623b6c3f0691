import { mkdirSync, writeFileSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";
import { readSources } from "../src/cli/files.ts";
import { Bundle } from "../src/policy/bundle.ts";

/** Verifies the built-in modules now, so that no start-up has to. */
async function generateModules(): Promise<void> {
  const sources = (await readSources(["policies"])).filter(({ name }) => !/tests(\.yaml$|[\\/])/.test(name));
  const modules = new Bundle(sources, []).modules.map(({ content, digest }) => ({ content, digest }));
  mkdirSync("src/generated", { recursive: true });
  writeFileSync("src/generated/modules.json", JSON.stringify(modules));
}

const common: BuildOptions = {
  bundle: true,
  format: "esm",
  target: "es2023",
  minifySyntax: true,
  minifyWhitespace: true,
};

await generateModules();
await Promise.all([
  build({
    ...common,
    entryPoints: ["src/worker.ts"],
    outfile: "dist/worker.js",
    conditions: ["workerd", "worker", "browser"],
  }),
  build({
    ...common,
    entryPoints: ["src/cli/main.ts"],
    outfile: "dist/cli.js",
    platform: "node",
    // commander is CommonJS, and requires Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  }),
]);
