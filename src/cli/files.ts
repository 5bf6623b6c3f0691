import { buffer } from "node:stream/consumers";
import { Source } from "../manifest/source.ts";
import { InputError } from "../primitives/errors.ts";
import { Tree } from "../repository/tree.ts";

function expand(path: string, tree: Tree): string[] {
  if (path === "-" || (tree.typeOf(path) !== "folder" && !tree.isGlob(path))) return [path];
  const files = tree.documents(path);
  if (files.length === 0) throw new InputError(`${path} holds no .yaml, .yml or .json file.`);
  return files;
}

/** Reads files, the YAML and JSON files of folders and globs, and `-` for standard input. */
export async function readSources(paths: readonly string[] = []): Promise<Source[]> {
  const [tree, sources] = [new Tree(), [] as Source[]];
  for (const path of new Set(paths.flatMap((path) => expand(path, tree))))
    sources.push(path === "-" ? new Source("stdin", await buffer(process.stdin)) : tree.source(path));
  return sources;
}

/** Several files as one text. */
export const joinSources = (sources: readonly Source[]): string => sources.map(({ text }) => `---\n${text}\n`).join("");
