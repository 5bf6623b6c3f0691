import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { type Cache, cachesFor } from "./caches.ts";
import { withoutSecrets } from "./runner.ts";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
/** The build sees nothing else of the checkout, so its key leaves out nothing that it rests on. */
const SOURCES = /^(\.npmrc|package(-lock)?\.json|tsconfig.*\.json|examples|patches|policies|scripts|src)$/;

/** Contents in base64, by name. */
type Files = Readonly<Record<string, string>>;

function readFiles(folder: string, entries: readonly string[] = readdirSync(folder)): Files {
  const isFolder = (name: string): boolean => statSync(join(folder, name)).isDirectory();
  const below = (entry: string): string[] =>
    readdirSync(join(folder, entry), { recursive: true, encoding: "utf8" }).map((name) => join(entry, name));
  const names = entries.flatMap((entry) => (isFolder(entry) ? below(entry) : entry)).filter((name) => !isFolder(name));
  return Object.fromEntries(
    names.sort().map((name) => [name.replaceAll(sep, "/"), readFileSync(join(folder, name), "base64")]),
  );
}

function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, "base64");
  }
}

/** Uses the runner's own Node, and the npm beside it if there is one, so that a job in a container needs neither. */
function build(sources: Files, folder: string): Files {
  console.log("Building kubeverdict.");
  writeFiles(folder, sources);
  const bin = dirname(process.execPath);
  const beside = join(bin, "../lib/node_modules/npm/bin/npm-cli.js");
  const npm = existsSync(beside) ? `node "${beside}"` : "npm";
  const { status, stderr } = spawnSync(
    `${npm} ci --include=dev --ignore-scripts --loglevel=error && ${npm} run --silent build`,
    {
      cwd: folder,
      env: { ...withoutSecrets(), PATH: bin + delimiter + process.env.PATH },
      encoding: "utf8",
      shell: true,
    },
  );
  if (status !== 0)
    throw new Error(`kubeverdict could not be built. The runner needs npm and its registry.\n${stderr}`);
  return readFiles(join(folder, "dist"));
}

/** A cache that fails costs only time. */
function orNothing<T>(what: string, attempt: Promise<T>): Promise<T | undefined> {
  return attempt.catch(({ message }: Error) => void console.log(`Could not ${what}: ${message}.`));
}

async function restore(cache: Cache): Promise<Files | undefined> {
  const archive = await cache.read();
  return archive && JSON.parse(String(gunzipSync(archive)));
}

/** What is made from these sources, from the first cache that has it. Those that lacked it then get it. */
export async function cached(sources: Files, make: () => Files): Promise<Files> {
  const lacking: Cache[] = [];
  const find = async (): Promise<Files> => {
    for (const cache of cachesFor(createHash("sha256").update(JSON.stringify(sources)).digest("hex"))) {
      const files = await orNothing(`read the build from ${cache.name}`, restore(cache));
      if (files) return files;
      lacking.push(cache);
    }
    return make();
  };
  const files = await find();
  for (const cache of lacking)
    await orNothing(`keep the build in ${cache.name}`, cache.write(gzipSync(JSON.stringify(files))));
  return files;
}

/** Lets `use` run the build of this checkout, which is in the folder that it gets. */
export async function withBuild(use: (folder: string) => Promise<void>): Promise<void> {
  if (existsSync(join(CHECKOUT, "dist", "action.mjs"))) return use(join(CHECKOUT, "dist"));
  const scratch = mkdtempSync(join(process.env.RUNNER_TEMP ?? tmpdir(), "kubeverdict-"));
  try {
    const sources = readFiles(
      CHECKOUT,
      readdirSync(CHECKOUT).filter((name) => SOURCES.test(name)),
    );
    writeFiles(join(scratch, "dist"), await cached(sources, () => build(sources, join(scratch, "source"))));
    await use(join(scratch, "dist"));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
