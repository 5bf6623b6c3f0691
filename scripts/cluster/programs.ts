import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

/** The newest patch that conda-forge has of each release. */
export const SERVER_VERSIONS: readonly string[] = ["1.29.4", "1.30.3", "1.31.4", "1.32.3", "1.33.4", "1.34.3"];

export interface Programs {
  readonly apiServer: string;
  readonly etcd: string;
  readonly kubectl: string;
}

function findIn(folders: readonly string[]): Programs | undefined {
  const find = (name: string): string | undefined => folders.map((folder) => join(folder, name)).find(existsSync);
  const [apiServer, etcd, kubectl] = ["kube-apiserver", "etcd", "kubectl"].map(find);
  return apiServer && etcd && kubectl ? { apiServer, etcd, kubectl } : undefined;
}

/** Installs packages from conda-forge, unless their program is there from before. Gives their folder. */
export function installed(name: string, program: string, packages: readonly string[]): string {
  const prefix = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "kubeverdict", name);
  if (!existsSync(join(prefix, "bin", program))) {
    const command = ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...packages];
    spawnSync("micromamba", command, { stdio: ["ignore", "inherit", "inherit"] });
  }
  return join(prefix, "bin");
}

/** A program from PATH, or else from conda-forge. */
export function findTool(program: string, condaPackage: string = program): string {
  const inFolders = (folders: readonly string[]): string | undefined =>
    folders.map((folder) => join(folder, program)).find(existsSync);
  const found =
    inFolders(process.env.PATH?.split(delimiter) ?? []) ?? inFolders([installed(program, program, [condaPackage])]);
  if (found) return found;
  throw new Error(`Could not get ${program}. Put it on PATH, or install micromamba.`);
}

function install(version: string): Programs {
  const packages = [`kubernetes-server=${version}`, `kubernetes-client=${version}`, "etcd"];
  const programs = findIn([installed(`kubernetes-${version}`, "kube-apiserver", packages)]);
  if (programs) return programs;
  throw new Error(
    `Could not get Kubernetes ${version}. Install micromamba, or put kube-apiserver, etcd and kubectl ` +
      "in KUBEBUILDER_ASSETS or on PATH.",
  );
}

/** Takes the programs from KUBEBUILDER_ASSETS or PATH if they are of the wanted release, else from conda-forge. */
export function findPrograms(version?: string): Programs {
  const { KUBEBUILDER_ASSETS, PATH = "" } = process.env;
  const found = findIn([...(KUBEBUILDER_ASSETS ? [KUBEBUILDER_ASSETS] : []), ...PATH.split(delimiter)]);
  const release = `v${version?.split(".", 2).join(".")}.`;
  if (found && (!version || execFileSync(found.apiServer, ["--version"]).includes(release))) return found;
  return install(version ?? SERVER_VERSIONS.at(-1) ?? "");
}
