import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Source } from "../manifest/source.ts";
import { InputError } from "../primitives/errors.ts";
import { accessing } from "../repository/tree.ts";

const MANIFEST_NAME = /\.(ya?ml|json)$/i;

/** `seen` holds real paths, so that a link back to a parent ends the descent. */
function filesIn(folder: string, seen: Set<string>): string[] {
  const real = realpathSync(folder);
  if (seen.has(real)) return [];
  seen.add(real);
  const names = accessing(folder, () => readdirSync(folder)).filter(
    (name) => !name.startsWith(".") && name !== "node_modules",
  );
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return filesIn(path, seen);
    return MANIFEST_NAME.test(name) ? [path] : [];
  });
}

function expand(path: string): string[] {
  if (path === "-" || !accessing(path, () => statSync(path)).isDirectory()) return [path];
  const files = filesIn(path, new Set());
  if (files.length === 0) throw new InputError(`${path} holds no .yaml, .yml or .json file.`);
  return files;
}

/** Reads files, the YAML and JSON files of folders, and `-` for standard input. */
export async function readSources(paths: readonly string[] = []): Promise<Source[]> {
  const sources: Source[] = [];
  for (const path of new Set(paths.flatMap(expand))) {
    if (path === "-") sources.push(new Source("stdin", await buffer(process.stdin)));
    else
      sources.push(
        new Source(
          path,
          accessing(path, () => readFileSync(path)),
        ),
      );
  }
  return sources;
}

/** Several files as one text. */
export const joinSources = (sources: readonly Source[]): string => sources.map(({ text }) => `---\n${text}\n`).join("");
