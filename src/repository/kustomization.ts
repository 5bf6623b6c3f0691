import { basename, dirname, join, resolve } from "node:path";
import { Site } from "../kubernetes/site.ts";
import { readDocuments } from "../manifest/document.ts";
import { type KubernetesObject, Manifest } from "../manifest/manifest.ts";
import type { Source } from "../manifest/source.ts";
import { type FieldPath, type PathPattern, parsePathPattern } from "../primitives/field-path.ts";
import { type JsonObject, objectOrEmpty } from "../primitives/json.ts";
import { getOrCreate } from "../primitives/lazy.ts";
import type { Tree } from "./tree.ts";

const FILE_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const REMOTE =
  /^(\w+::|\w+:\/\/|[\w.-]+@[\w.-]+:|(github|gitlab)\.com[:/]|bitbucket\.org\/)|\?(ref|version)=|\.git(\/|$)/;

const patterns = (list: string): PathPattern[] => list.split(" ").map((text) => parsePathPattern(text) ?? []);

/** The fields that name files or folders, in the order in which kustomize takes them up. */
const FIELDS = {
  resource: patterns("bases[] resources[] components[]"),
  plugin: patterns("generators[] transformers[] validators[]"),
  patch: patterns("patchesStrategicMerge[] patches[] patches[].path patchesJson6902[].path"),
  other: patterns(
    "crds[] configurations[] replacements[].path openapi.path helmCharts[].valuesFile helmCharts[].additionalValuesFiles[] " +
      "configMapGenerator[].files[] configMapGenerator[].envs[] configMapGenerator[].env " +
      "secretGenerator[].files[] secretGenerator[].envs[] secretGenerator[].env",
  ),
};
const PLUGIN_FIELDS = patterns("path paths[] files[] envs[] targetFilePath replacements[].path");

export interface Reference {
  /** An indirect one is written in the settings of a plugin. */
  readonly role: keyof typeof FIELDS | "indirect";
  readonly isRemote: boolean;
  readonly written: string;
  readonly name: string;
  /** Where in the kustomization. */
  readonly at: FieldPath;
}

export interface Kustomization {
  readonly folder: string;
  readonly file: string;
  /** Absent when the file does not parse. */
  readonly manifest: Manifest | undefined;
  readonly references: readonly Reference[];
}

export const isKustomizationFile = (name: string): boolean => FILE_NAMES.includes(basename(name));

/** Whether an entry is a document, and not the name of a file. */
export const isInline = (entry: string): boolean => /\n|: |^\s*(\[|\{(?!\{))/.test(entry);

/** Any documents of a file, whether or not they are whole objects. */
export function fragmentsIn(source: Source): Manifest[] {
  return [...readDocuments(source)].flatMap((document) =>
    "value" in document ? new Manifest(document.value as KubernetesObject, document, []) : [],
  );
}

function referencesIn(
  object: JsonObject,
  role: Reference["role"],
  fields: readonly PathPattern[],
  folder: string,
): Reference[] {
  const found: Reference[] = [];
  for (const pattern of fields) {
    for (const { value, path } of new Site(object, undefined).places(pattern)) {
      // A patch or a plugin can also be written in place, and a generator's file can be given a key.
      if (typeof value !== "string" || isInline(value)) continue;
      const written = path.at(-2) === "files" ? value.replace(/^[^=/]+=/, "") : value;
      found.push({
        role,
        isRemote: REMOTE.test(written),
        written,
        name: written.startsWith("/") ? written : join(folder, written),
        at: path,
      });
    }
  }
  return found;
}

/** The kustomizations of a tree, and what they include. */
export class Kustomizations {
  private readonly tree: Tree;
  private readonly known = new Map<string, Kustomization | undefined>();

  constructor(tree: Tree) {
    this.tree = tree;
  }

  at(folder: string): Kustomization | undefined {
    return getOrCreate(this.known, resolve(folder), () => this.load(folder));
  }

  /** A kustomization after all that it includes, which is the order in which their patches apply. */
  closureOf(root: Kustomization, seen: Set<Kustomization> = new Set()): Kustomization[] {
    if (seen.has(root)) return [];
    seen.add(root);
    const included = root.references.flatMap(({ name }) => this.at(name) ?? []);
    return [...included.flatMap((each) => this.closureOf(each, seen)), root];
  }

  private load(folder: string): Kustomization | undefined {
    const file = FILE_NAMES.map((name) => join(folder, name)).find((name) => this.tree.typeOf(name) === "file");
    if (file === undefined) return undefined;
    const [manifest] = fragmentsIn(this.tree.source(file));
    const roles = Object.entries(FIELDS) as [Reference["role"], PathPattern[]][];
    const own = roles.flatMap(([role, fields]) =>
      referencesIn(objectOrEmpty(manifest?.object), role, fields, dirname(file)),
    );
    const ofPlugins = own
      .filter(({ role, name }) => role === "plugin" && this.tree.typeOf(name) === "file")
      .flatMap(({ name }) => fragmentsIn(this.tree.source(name)))
      .flatMap(({ object }) => referencesIn(objectOrEmpty(object), "indirect", PLUGIN_FIELDS, folder));
    return { folder: dirname(file), file, manifest, references: [...own, ...ofPlugins] };
  }
}
