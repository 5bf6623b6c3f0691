import fs from "node:fs";
import { basename, join, normalize } from "node:path";
import type { Verdict } from "../engine/verdict.ts";
import { ignoredAmong } from "./git.ts";

const MANIFEST_NAME = /\.(ya?ml|json)$/i;
const NEEDS_RENDERING = ["kustomization.yaml", "kustomization.yml", "Kustomization", "Chart.yaml"];
const HEAD_FIELDS = ["apiVersion", "kind", "metadata"].map((name) => new RegExp(`^${name}:|"${name}" *:`, "im"));
const FOR_TOOL = /^[ "]*apiVersion[": ]+(kubeverdict|skaffold|kind\.x-k8s\.io|backstage\.io)\/|^kind: *Config\b/m;

export interface Files {
  /** The files and folders that the patterns match. */
  readonly matches: readonly string[];
  /** Those files, and all in those folders. */
  readonly all: readonly string[];
  /** The files that were given by their own name. */
  readonly named: readonly string[];
}

function filesIn(path: string): string[] {
  if (!fs.statSync(path).isDirectory()) return [path];
  return (
    fs
      .readdirSync(path, { withFileTypes: true })
      .filter(({ name }) => name !== ".git" && name !== "node_modules" && fs.existsSync(join(path, name)))
      // A link to a folder could lead back to a parent.
      .filter((entry) => !entry.isSymbolicLink() || fs.statSync(join(path, entry.name)).isFile())
      .flatMap(({ name }) => filesIn(join(path, name)))
      .sort()
  );
}

function matching(line: string): string[] {
  if (fs.existsSync(line)) return [normalize(line)];
  // Node 24 has this, and the types are those of Node 20.
  const matches = (fs as unknown as { globSync(pattern: string): string[] }).globSync(line).sort();
  const several = line.split(/[\s,]+/).filter(Boolean);
  if (matches.length > 0) return matches;
  if (several.length > 1 && !line.includes("{")) return several.flatMap(matching);
  throw new Error(`No file matches ${JSON.stringify(line)}. Has actions/checkout run before this step?`);
}

export function findFiles(patterns: readonly string[]): Files {
  const matches = [...new Set(patterns.flatMap(matching))];
  const named = matches.filter(
    (path) => patterns.some((pattern) => normalize(pattern) === path) && fs.statSync(path).isFile(),
  );
  const found = [...new Set(matches.flatMap(filesIn))].filter(
    (name) => named.includes(name) || MANIFEST_NAME.test(name) || NEEDS_RENDERING.includes(basename(name)),
  );
  const ignored = ignoredAmong(matches, found);
  return { matches, named, all: found.filter((name) => !ignored.has(name)) };
}

/** Zero bytes are dropped, so that the words can be seen in UTF-16 too. */
const roughText = (name: string): string =>
  fs.readFileSync(name, "latin1").replace(/\0|^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)/g, "");

/** Values files, workflows and the like have one of the three fields at most. */
export function manifestsAmong({ all, named }: Files): string[] {
  const isManifest = (text: string): boolean =>
    HEAD_FIELDS.filter((field) => field.test(text)).length >= 2 && !FOR_TOOL.test(text) && !text.includes('"$schema"');
  return all.filter((name) => named.includes(name) || isManifest(roughText(name)));
}

export function needsPreparing({ all }: Files): boolean {
  return fs.existsSync(".kubeverdict.yaml") || all.some((name) => NEEDS_RENDERING.includes(basename(name)));
}

/** Whether a denial is on a line with a variable, a template's action or what SOPS has written. */
export function restsOnPlaceholder({ results }: Verdict): boolean {
  return results
    .flatMap(({ findings }) => findings)
    .some(({ action, file, line = 1 }) => {
      const text = action === "deny" && file && fs.existsSync(file) ? roughText(file).split("\n")[line - 1] : "";
      return /\$\{[A-Za-z_]|(?<!\$)\{\{|ENC\[AES256_GCM|^sops:/.test(text ?? "");
    });
}
