import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { relative } from "node:path";

function git(args: readonly string[], input?: string): SpawnSyncReturns<Buffer> {
  return spawnSync("git", args, { input, maxBuffer: 2 ** 28 });
}

const namesIn = ({ stdout }: SpawnSyncReturns<Buffer>): string[] =>
  String(stdout ?? "")
    .split("\0")
    .filter(Boolean);

/** The files that git ignores, but for those at or below an ignored path that was asked for. */
export function ignoredAmong(asked: readonly string[], files: readonly string[]): Set<string> {
  const ignored = (names: readonly string[]): string[] =>
    namesIn(git(["check-ignore", "-z", "--stdin"], names.join("\0")));
  const wanted = ignored(asked);
  return new Set(ignored(files).filter((name) => !wanted.some((path) => !relative(path, name).startsWith(".."))));
}

/** The commit of a ref. A checkout is shallow unless told otherwise, so it may have to be fetched. */
export function resolveBase(ref: string): string {
  const commitOf = (name: string): string =>
    String(git(["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]).stdout ?? "").trim();
  const fetched = (): string =>
    git(["fetch", "--quiet", "--no-tags", "--depth=1", "--end-of-options", "origin", ref.replace(/^origin\//, "")])
      .status === 0
      ? commitOf("FETCH_HEAD")
      : "";
  const commit = commitOf(ref) || commitOf(`origin/${ref}`) || fetched();
  if (commit) return commit;
  throw new Error(
    `The base ${JSON.stringify(ref)} is not in the checkout, and could not be fetched. Check out with fetch-depth: 0.`,
  );
}

/** The content that each file had at a commit, under its old name if it was renamed. */
export function earlierVersions(commit: string, files: readonly string[]): Map<string, Buffer> {
  const renames = namesIn(
    git(["diff", "-z", "--relative", "--name-status", "--diff-filter=R", "--find-renames", commit, "--"]),
  );
  const versions = new Map<string, Buffer>();
  for (const file of files) {
    const name = relative(".", file).replaceAll("\\", "/");
    const place = renames.findIndex((each, index) => index % 3 === 2 && each === name);
    const { status, stdout } = git(["cat-file", "blob", `${commit}:./${place < 0 ? name : renames[place - 1]}`]);
    if (status === 0) versions.set(file, stdout);
  }
  return versions;
}
