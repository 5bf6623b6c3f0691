import { spawnSync } from "node:child_process";
import type { Verdict } from "../engine/verdict.ts";
import { Git } from "../repository/git.ts";
import type { Inputs } from "./inputs.ts";
import { withoutSecrets } from "./runner.ts";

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

/** Runs `kubeverdict check`, which asks the service if there is a url. */
export async function judge(cli: string, inputs: Inputs): Promise<Verdict> {
  const { paths, choice, policy, url, token, base, fetch, hosts } = inputs;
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
  const args = [
    ...flags,
    ...policy.map((path) => ["policy", path]),
    ...hosts.map((host) => ["allow-host", host]),
  ].flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`));
  if (fetch) args.push("--fetch");

  const { KUBEVERDICT_MIRRORS } = process.env;
  const env = { ...withoutSecrets(), KUBEVERDICT_MIRRORS, ...(url && token && { KUBEVERDICT_TOKEN: token }) };
  const { status, stdout, stderr } = spawnSync(process.execPath, [cli, "check", ...args, "--", ...paths], {
    env,
    encoding: "utf8",
    maxBuffer: 2 ** 29,
  });
  if (status !== 0) throw new Error(stderr.replace(/^error: /, ""));
  const verdict: Verdict = JSON.parse(stdout);
  return note ? { ...verdict, notes: [note, ...(verdict.notes ?? [])] } : verdict;
}
