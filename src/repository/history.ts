import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { InputError } from "../primitives/errors.ts";
import { quote } from "../primitives/wording.ts";
import { runProgram } from "./programs.ts";
import { foldersUpToRepository, isInside, Tree } from "./tree.ts";

/** Lets `use` read the repository as it was at a ref. Neither the work tree nor the index is touched. */
export async function atRef<T>(ref: string, path: string, use: (tree: Tree) => Promise<T>): Promise<T> {
  const top = foldersUpToRepository(new Tree().typeOf(path) === "folder" ? path : dirname(path)).at(-1) ?? ".";
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "kubeverdict-")));
  const git = async (args: string[], hint = ""): Promise<string> => {
    const outcome = await runProgram("git", ["-C", top, ...args], {
      GIT_INDEX_FILE: join(folder, "index"),
      GIT_LFS_SKIP_SMUDGE: "1",
    });
    if ("output" in outcome) return outcome.output.trim();
    throw new InputError(
      `Cannot read ${quote(ref)} from git: ${outcome.isMissing ? "git is not on the PATH." : outcome.failure + hint}`,
    );
  };
  try {
    const tree = await git(
      ["rev-parse", "--verify", "--end-of-options", `${ref}^{tree}`],
      ". A shallow clone must fetch it first.",
    );
    await git(["read-tree", tree]);
    await git(["checkout-index", "--all", "--ignore-skip-worktree-bits", `--prefix=${folder}/files/`]);
    return await use(
      new Tree((name) => (isInside(top, name) ? join(folder, "files", relative(top, resolve(name))) : resolve(name))),
    );
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
