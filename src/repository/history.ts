import { copyFileSync, existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { InputError } from "../primitives/errors.ts";
import { quote } from "../primitives/wording.ts";
import { Git } from "./git.ts";
import { foldersUpToRepository, isInside, Tree } from "./tree.ts";

/** A repository as it was. */
export interface Past {
  readonly tree: Tree;
  /** What a file or folder of today was called, if it has been renamed since. */
  formerName(name: string): string | undefined;
}

async function checkOut(git: Git, hash: string, scratch: string): Promise<string> {
  const apart = git.with({ GIT_INDEX_FILE: join(scratch, "earlier-index"), GIT_LFS_SKIP_SMUDGE: "1" });
  await apart.run("read-tree", hash);
  await apart.run("checkout-index", "--all", "--ignore-skip-worktree-bits", `--prefix=${scratch}/files/`);
  return join(scratch, "files");
}

/** The former path of each file that has moved, by its path of today. */
async function renamesSince(git: Git, top: string, hash: string, scratch: string): Promise<Map<string, string>> {
  // git compares only the files of an index, so those that are not yet added go into a copy of it.
  const [index, copy] = [resolve(top, await git.run("rev-parse", "--git-path", "index")), join(scratch, "index")];
  if (existsSync(index)) copyFileSync(index, copy);
  const apart = git.with({ GIT_INDEX_FILE: copy });
  await apart.with({ GIT_OBJECT_DIRECTORY: scratch }).attempt("add", "--intent-to-add", "--ignore-errors", ".");
  const listing = await apart.run("diff", "-z", "--name-status", "--find-renames", "--diff-filter=R", hash, "--");
  return new Map(
    [...listing.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].map(([, then = "", now = ""]) => [
      join(top, now),
      join(top, then),
    ]),
  );
}

async function readPast(ref: string, top: string, scratch: string): Promise<Past> {
  const git = new Git(top);
  await git.run("rev-parse", "--git-dir");
  const hash = await git.resolve(ref, "tree");
  if (!hash) throw new InputError("the clone has no such commit. A shallow clone must fetch it first.");
  const files = await checkOut(git, hash, scratch);
  const tree = new Tree((name) => (isInside(top, name) ? join(files, relative(top, resolve(name))) : resolve(name)));

  const renames = await renamesSince(git, top, hash, scratch);
  // git knows no folders. A new one comes from where its files came from.
  for (const [now, then] of [...renames])
    if (basename(now) === basename(then) && !tree.typeOf(dirname(now))) renames.set(dirname(now), dirname(then));
  return {
    tree,
    formerName(name: string): string | undefined {
      const then = renames.get(resolve(name));
      return then && (relative(".", then) || ".");
    },
  };
}

/** Lets `use` read the repository around a path as it was at a ref. Nothing in the repository is touched. */
export async function atRef<T>(ref: string, path: string, use: (past: Past) => Promise<T>): Promise<T> {
  const top = foldersUpToRepository(new Tree().folderOf(path)).at(-1) ?? ".";
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "kubeverdict-")));
  try {
    const past = await readPast(ref, top, scratch).catch((error: unknown) => {
      throw error instanceof InputError
        ? new InputError(`Cannot read ${quote(ref)} from git: ${error.message}`)
        : error;
    });
    return await use(past);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
