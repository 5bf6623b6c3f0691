import { existsSync } from "node:fs";

export interface Inputs {
  readonly paths: readonly string[];
  readonly policy: readonly string[];
  readonly url: string | undefined;
  readonly token: string | undefined;
  readonly base: string | undefined;
  readonly fetch: boolean;
  readonly hosts: readonly string[];
  readonly failOn: string;
  readonly sarifFile: string | undefined;
  /** These have the same names as flags and as query parameters. */
  readonly choice: Readonly<Record<"profile" | "cluster" | "modules" | "kubernetes", string | undefined>>;
}

const input = (name: string): string | undefined => process.env[`INPUT_${name.toUpperCase()}`]?.trim() || undefined;

const lines = (text = ""): string[] => text.split(/\r?\n/).flatMap((line) => line.trim() || []);

/** A line may hold several paths, as `a.yaml, b/*.yaml` does, and a path may hold a space. */
function pathsIn(line: string): string[] {
  const several = line.split(/[\s,]+/).filter(Boolean);
  const startsWell = (path: string): boolean => existsSync(path.replace(/[^/]*[*?[].*/, "") || ".");
  return existsSync(line) || line.includes("{") || !several.every(startsWell) ? [line] : several;
}

export function readInputs(): Inputs {
  const [profile, kubernetes] = [input("profile"), input("kubernetes")];
  // The name of a profile has no dot or slash.
  const isFile = /[./\\]/.test(profile ?? "");
  if (/^1\.[2-9]$/.test(kubernetes ?? ""))
    throw new Error(`kubernetes is ${kubernetes}: YAML drops a last zero. Write "${kubernetes}0" in quotes.`);
  const fetch = input("fetch") ?? "false";
  if (!/^(true|false)$/i.test(fetch)) throw new Error(`fetch is ${fetch}. Write true or false.`);
  return {
    paths: lines(input("paths") ?? ".").flatMap(pathsIn),
    policy: [...lines(input("policy")).flatMap(pathsIn), ...(isFile ? lines(profile) : [])],
    url: input("url"),
    token: input("token"),
    base: input("base"),
    fetch: /^true$/i.test(fetch),
    hosts: lines(input("allow-hosts")),
    failOn: input("fail-on") ?? "deny",
    sarifFile: input("sarif-file"),
    choice: { profile: isFile ? undefined : profile, cluster: input("cluster"), modules: input("modules"), kubernetes },
  };
}
