import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";

export const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  });

export function commitAll(folder) {
  git(folder, "init", "--initial-branch=main");
  git(folder, "add", "--all");
  git(folder, "commit", "--message=Change");
  return folder;
}

/** The project as a fresh clone has it, with nothing installed or built. */
export function copyProject(folder) {
  const names = git(".", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const name of names.filter(existsSync)) cpSync(name, join(folder, name));
  return folder;
}
