import type { Address } from "../remote.ts";

const FORGES = /^(github\.com|gitlab\.com|bitbucket\.org)[:/]/;

/** The repository or file behind an entry of a kustomization, and the folder within a repository. */
export function addressOf(entry: string, mayBeFolder: boolean): [address: Address, folder: string] {
  const [location = "", query = ""] = entry.replace(/^git::/, "").split("?", 2);
  const isFile = /^https?:/.test(location) && (!mayBeFolder || /\.(ya?ml|json)$/.test(location));
  if (isFile) return [{ type: "file", url: entry }, ""];
  const url = location.replace(FORGES, "https://$1/");
  const [, host = "", path = ""] = /^(\w+:\/\/[^/]*\/|[^/:]+:)?(.*)$/s.exec(url) ?? [];
  // With no sign of where the repository ends, it has an owner and a name.
  const [, repository = path, folder = ""] =
    [/^(.*?_git\/[^/]+)\/*(.*)$/, /^(.*?)\/\/(.*)$/, /^(.*?\.git)(?:\/|$)(.*)$/, /^([^/]+\/[^/]+)\/?(.*)$/]
      .map((pattern) => pattern.exec(path))
      .find(Boolean) ?? [];
  const parameters = new URLSearchParams(query);
  const ref = parameters.get("ref") ?? parameters.get("version");
  return [{ type: "git", url: host + repository, ...(ref && { ref }) }, folder];
}
