import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Verdict } from "../engine/verdict.ts";
import { Git } from "../repository/git.ts";
import type { Inputs } from "./inputs.ts";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const CLI = join(CHECKOUT, "dist", "cli.js");

/** No install script gets the token. */
const withoutInputs = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(INPUT|KUBEVERDICT)_/.test(name)));

function build(): void {
  console.log("Building kubeverdict.");
  const options = { cwd: CHECKOUT, env: withoutInputs(), encoding: "utf8", shell: true } as const;
  const { status, stderr } = spawnSync(
    "npm ci --include=dev --ignore-scripts --loglevel=error && npm run --silent build",
    options,
  );
  if (status !== 0)
    throw new Error(`kubeverdict could not be built. The runner needs npm, and Node 20.19 or newer.\n${stderr}`);
}

/** A checkout is shallow unless told otherwise, so the base may have to be fetched. */
async function commitOf(base: string): Promise<string> {
  const git = new Git(".");
  const commit =
    (await git.resolve(base, "commit")) ??
    (await git.resolve(`origin/${base}`, "commit")) ??
    (await git.fetch(base.replace(/^origin\//, "")));
  if (commit) return commit;
  throw new Error(
    `The base ${JSON.stringify(base)} is not in the checkout, and could not be fetched. Check out with fetch-depth: 0.`,
  );
}

/** Runs `kubeverdict check`, built from this action's own checkout. With a url it still asks the service. */
export async function judge({ paths, choice, policy, url, token, base }: Inputs): Promise<Verdict> {
  const storedName = choice.cluster ?? (choice.profile === "default" ? undefined : choice.profile);
  // A pull request from a fork gets no secrets, and should still be checked as far as it can be.
  const note =
    !url && storedName
      ? `With no url, ${storedName} cannot be reached, so only built-in and local policies were used.`
      : undefined;
  const flags = Object.entries({
    ...choice,
    ...(note && { cluster: undefined, profile: undefined }),
    since: base && (await commitOf(base)),
    server: url,
    format: "json",
    fail: "",
  });
  const args = [...flags, ...policy.map((path) => ["policy", path])].flatMap(([name, value]) =>
    value === undefined ? [] : `--${name}=${value}`,
  );

  if (!existsSync(CLI)) build();
  const env = { ...withoutInputs(), ...(url && token && { KUBEVERDICT_TOKEN: token }) };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, "check", ...args, "--", ...paths], {
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 29,
  });
  if (status !== 0) throw new Error(stderr.replace(/^error: /, ""));
  const verdict: Verdict = JSON.parse(stdout);
  return note ? { ...verdict, notes: [note, ...(verdict.notes ?? [])] } : verdict;
}
