import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import ignore, { type Ignore } from "ignore";
import { Source } from "../manifest/source.ts";
import { InputError } from "../primitives/errors.ts";
import { getOrCreate } from "../primitives/lazy.ts";

const NEVER_ENTERED = [".git", "node_modules"];

/** Turns the failure of a file operation into a message that names the file. */
export function accessing<T>(path: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw reason ? new InputError(`Cannot open ${path}: ${reason}.`) : error;
  }
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep, 1)[0] !== ".." && resolve(folder, way) === resolve(path);
}

/** A folder and those above it, up to the top of its git repository. Only itself when it is in none. */
export function foldersUpToRepository(folder: string): string[] {
  const folders = [resolve(folder)];
  for (let last = resolve(folder); !existsSync(join(last, ".git")); last = dirname(last)) {
    if (dirname(last) === last) return [resolve(folder)];
    folders.push(dirname(last));
  }
  return folders;
}

export type Rules = readonly { readonly folder: string; readonly patterns: Ignore }[];

/** A later rule outweighs an earlier one. */
function isIgnored(rules: Rules, name: string, isFolder: boolean): boolean {
  return rules.reduce((ignored, { folder, patterns }) => {
    const way = relative(folder, resolve(name)).split(sep).join("/") + (isFolder ? "/" : "");
    const outcome = ignore.isPathValid(way) ? patterns.test(way) : { ignored: false, unignored: false };
    return outcome.ignored || (ignored && !outcome.unignored);
  }, false);
}

/** Files by the names that the user would type, wherever they are really kept. */
export class Tree {
  /** Where a name is on disk. */
  readonly locate: (name: string) => string;
  private readonly sources = new Map<string, Source>();

  constructor(locate: (name: string) => string = (name) => resolve(name)) {
    this.locate = locate;
  }

  /** Those that have been read. */
  get read(): Source[] {
    return [...this.sources.values()];
  }

  typeOf(name: string): "file" | "folder" | undefined {
    try {
      return statSync(this.locate(name)).isDirectory() ? "folder" : "file";
    } catch {
      return undefined;
    }
  }

  source(name: string): Source {
    return getOrCreate(
      this.sources,
      resolve(name),
      () =>
        new Source(
          name,
          accessing(name, () => readFileSync(this.locate(name))),
        ),
    );
  }

  /** The files below a folder that neither a .gitignore nor one of these rules excludes. With no rules, all of them. */
  files(folder: string, excluded: Rules | undefined): string[] {
    const above = foldersUpToRepository(folder).slice(1).reverse();
    // A folder that was asked for by name is entered even if git ignores it.
    const outer = above.flatMap((each) => this.rulesIn(each));
    return this.walk(folder, excluded && !isIgnored(outer, folder, true) ? outer : [], excluded, new Set());
  }

  private rulesIn(folder: string): Rules {
    const file = join(folder, ".gitignore");
    if (this.typeOf(file) !== "file") return [];
    return [{ folder: resolve(folder), patterns: ignore({ ignorecase: false }).add(this.source(file).text) }];
  }

  /** `seen` ends a descent through a link back to a parent. */
  private walk(folder: string, outer: Rules, excluded: Rules | undefined, seen: Set<string>): string[] {
    const real = realpathSync(this.locate(folder));
    if (seen.has(real)) return [];
    seen.add(real);
    const rules = excluded ? [...outer, ...this.rulesIn(folder)] : [];
    const all = [...rules, ...(excluded ?? [])];
    return accessing(folder, () => readdirSync(real, { withFileTypes: true }))
      .filter((entry) => !NEVER_ENTERED.includes(entry.name))
      .sort((left, right) => (left.name < right.name ? -1 : 1))
      .flatMap((entry) => {
        const name = join(folder, entry.name);
        const type = entry.isFile() ? "file" : this.typeOf(name);
        if (!type || isIgnored(all, name, type === "folder")) return [];
        return type === "folder" ? this.walk(name, rules, excluded, seen) : [name];
      });
  }
}

export const exclusionRules = (patterns: readonly string[], folder: string): Rules =>
  patterns.length === 0 ? [] : [{ folder: resolve(folder), patterns: ignore({ ignorecase: false }).add(patterns) }];
