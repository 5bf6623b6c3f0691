import { InputError } from "../primitives/errors.ts";
import { briefly, runProgram } from "./programs.ts";

/** The git repository around a folder. */
export class Git {
  private readonly folder: string;
  private readonly env: NodeJS.ProcessEnv;

  constructor(folder: string, env: NodeJS.ProcessEnv = {}) {
    this.folder = folder;
    this.env = env;
  }

  /** What a command prints. */
  async run(...args: string[]): Promise<string> {
    const outcome = await runProgram("git", ["-C", this.folder, ...args], this.env);
    if ("output" in outcome) return outcome.output.trimEnd();
    throw new InputError(outcome.isMissing ? "git is not on the PATH." : briefly(outcome.failure));
  }

  /** The same, for a command whose failure is an answer. */
  attempt(...args: string[]): Promise<string | undefined> {
    return this.run(...args).catch(() => undefined);
  }

  with(env: NodeJS.ProcessEnv): Git {
    return new Git(this.folder, { ...this.env, ...env });
  }

  /** The hash of the commit or tree that a ref names, if the clone has it. */
  resolve(ref: string, type: "commit" | "tree"): Promise<string | undefined> {
    return this.attempt("rev-parse", "--verify", "--end-of-options", `${ref}^{${type}}`);
  }

  /** The commit of a ref of `origin`. A shallow clone gets only that commit, and a whole one stays whole. */
  async fetch(ref: string): Promise<string | undefined> {
    const depth = (await this.attempt("rev-parse", "--is-shallow-repository")) === "true" ? ["--depth=1"] : [];
    const fetched = await this.attempt("fetch", "--quiet", "--no-tags", ...depth, "--end-of-options", "origin", ref);
    return fetched === undefined ? undefined : this.resolve("FETCH_HEAD", "commit");
  }
}
