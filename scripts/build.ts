import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";
import { readSources } from "../src/cli/files.ts";
import { Bundle } from "../src/policy/bundle.ts";

function generate(name: string, content: unknown): void {
  mkdirSync("src/generated", { recursive: true });
  writeFileSync(`src/generated/${name}.json`, JSON.stringify(content, withoutBigInts));
}

const withoutBigInts = (_: string, value: unknown): unknown => (typeof value === "bigint" ? Number(value) : value);

/** Verifies the built-in modules now, so that no start-up has to. */
async function generateModules(): Promise<void> {
  const bundle = new Bundle(await readSources(["policies"]), []);
  generate(
    "modules",
    bundle.modules.map(({ content, digest }) => ({ content, digest })),
  );
  // The engine imports the file above, and runs the tests whose cases are the examples of the reference.
  const { runTests } = await import("../src/engine/testing/run.ts");
  const { describeModules } = await import("../src/engine/testing/reference.ts");
  generate("reference", describeModules(bundle.modules, runTests(bundle, new Date())));
}

const common: BuildOptions = {
  bundle: true,
  format: "esm",
  target: "es2023",
  minifySyntax: true,
  minifyWhitespace: true,
};

await generateModules();
rmSync("dist", { recursive: true, force: true });
await Promise.all([
  build({
    ...common,
    entryPoints: ["src/worker.ts"],
    outfile: "dist/worker.js",
    external: ["cloudflare:workers"],
    conditions: ["workerd", "worker", "browser"],
  }),
  build({
    ...common,
    entryPoints: { cli: "src/cli/main.ts" },
    outdir: "dist",
    splitting: true,
    platform: "node",
    // commander is CommonJS, and requires Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  }),
]);
