import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { nameOf } from "../kubernetes/identity.ts";
import { syntaxErrorIn } from "../manifest/document.ts";
import { readEmbedded } from "../manifest/embedded.ts";
import { keepManifests, type Manifest } from "../manifest/manifest.ts";
import type { Source } from "../manifest/source.ts";
import type { Unreadable } from "../manifest/unreadable.ts";
import type { FieldPath } from "../primitives/field-path.ts";
import { textsIn } from "../primitives/field-path.ts";
import { listOrEmpty, objectOrEmpty, objectsIn, omit, stringOrEmpty } from "../primitives/json.ts";
import { didYouMean } from "../primitives/suggestion.ts";
import { quote } from "../primitives/wording.ts";
import { fragmentsIn, isInline, type Kustomization, type Reference } from "./kustomization.ts";
import { patchesOf } from "./patches.ts";
import { briefly } from "./programs.ts";
import { isEncrypted } from "./substitution.ts";
import { foldersUpToRepository, isDocumentName, isInside, type Tree } from "./tree.ts";
import { placeholdersBehind } from "./unknowns.ts";

const RULE = "kustomize/does-not-build";

function faultAt(manifest: Manifest, path: FieldPath, message: string, fix?: string): Unreadable {
  const { source } = manifest;
  return { source, problem: { rule: RULE, path: [], message, fix, span: source.span(manifest.locate(path)) } };
}

/** Git keeps no empty folder but that of a submodule which is not checked out. */
const isEmptyFolder = (name: string, tree: Tree): boolean =>
  tree.typeOf(name) === "folder" && readdirSync(tree.locate(name)).length === 0;

/** Something that the repository leaves to its user: a file that git ignores, a submodule, or another checkout. */
function isSupplied({ name, written }: Reference, folder: string, tree: Tree): boolean {
  let nearest = name;
  while (!tree.typeOf(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  const top = foldersUpToRepository(folder).at(-1) ?? folder;
  const isOutside = existsSync(join(top, ".git")) && !isInside(top, name);
  return isEmptyFolder(nearest, tree) || isOutside || tree.isIgnored(name) || /\$\{|\{\{/.test(written);
}

/** The entries that name a file which is not there, and never will be. */
export function missingFiles(closure: readonly Kustomization[], tree: Tree): Unreadable[] {
  return closure.flatMap(({ manifest, references, folder }) =>
    references
      .filter(
        (each) =>
          each.role !== "indirect" && !each.isRemote && !tree.typeOf(each.name) && !isSupplied(each, folder, tree),
      )
      .flatMap(({ at, written }) => {
        const message = `There is no ${quote(written)}.${didYouMean(written, readdirSync(tree.locate(folder)))}`;
        return manifest ? faultAt(manifest, at, message, "Correct the path, or remove the entry.") : [];
      }),
  );
}

function usesPlugin({ manifest, references }: Kustomization, tree: Tree): boolean {
  const { generators, transformers, validators } = objectOrEmpty(manifest?.object);
  const inline = [generators, transformers, validators].flatMap(listOrEmpty).map(stringOrEmpty).filter(isInline);
  const settings = [
    ...inline.map((entry) => readEmbedded(entry).document?.value),
    ...references
      .filter(({ role }) => role === "plugin")
      .flatMap(({ name }) =>
        tree.typeOf(name) === "file" ? fragmentsIn(tree.source(name)).map(({ object }) => object) : [{}],
      ),
  ];
  return settings
    .map(objectOrEmpty)
    .some(({ apiVersion, kind }) => apiVersion !== "builtin" || kind === "HelmChartInflationGenerator");
}

function isBlank({ file, manifest }: Kustomization, tree: Tree): boolean {
  const fields = Object.values(omit(objectOrEmpty(manifest?.object), ["apiVersion", "kind"]));
  return fields.every((value) => value === null) && !syntaxErrorIn(tree.source(file));
}

/** What a build may have failed for want of, where that is no fault of the repository. */
export function lackIn(closure: readonly Kustomization[], tree: Tree): string | undefined {
  const has = (field: string): boolean => closure.some(({ manifest }) => objectOrEmpty(manifest?.object)[field]);
  const references = closure.flatMap((layer) => layer.references);
  const files = references.filter(({ name }) => tree.typeOf(name) === "file").map(({ name }) => tree.source(name));
  const absent = references.find(({ name }) => !tree.typeOf(name) || isEmptyFolder(name, tree));
  const isSealed = (source: Source): boolean => isEncrypted(source) && !/^kind: \w+\r?$/m.test(source.text);
  const isTemplate = (source: Source): boolean => {
    const broken = isDocumentName(source.name) && syntaxErrorIn(source);
    return broken ? placeholdersBehind(broken).length > 0 : false;
  };
  if (absent) return `${absent.written}, which is not in the repository`;
  if (has("helmCharts") || has("helmChartInflationGenerator")) return "helm";
  if (closure.some((layer) => usesPlugin(layer, tree))) return "a plugin";
  if (files.some(isSealed)) return "a key of SOPS";
  if ([...files, ...closure.map(({ file }) => tree.source(file))].some(isTemplate)) return "the values of a template";
  // They are looked up in the output of whichever kustomization includes this one.
  if (has("vars")) return "the objects that its vars name";
  return closure.some((layer) => isBlank(layer, tree)) ? "a resource" : undefined;
}

/** Words by which kustomize may name an entry, and where that entry is. */
type Entry = readonly [words: string, manifest: Manifest, path: FieldPath];

function entriesOf(layer: Kustomization, manifest: Manifest, tree: Tree): Entry[] {
  const texts = [...textsIn(manifest.object)];
  return [
    ...patchesOf(layer, tree).flatMap(({ value, manifest: file, prefix }): Entry[] => [
      [`/${nameOf(objectOrEmpty(value))}.`, file, [...prefix, "metadata", "name"]],
      ...objectsIn(value).map(({ path }, index): Entry => [`: ${path}`, file, [...prefix, index, "path"]]),
    ]),
    ...texts
      .filter(({ path, atKey }) => !atKey && path.at(-1) === "name")
      .flatMap(({ text, path }) =>
        [`"${text}"`, `/${text}.`, `name ${text} `].map((words): Entry => [words, manifest, path]),
      ),
    ...texts
      .filter(({ atKey }) => atKey)
      .flatMap(({ text, path }) =>
        [`field "${text}"`, `.${text} of type`].map((words): Entry => [words, manifest, path]),
      ),
  ];
}

/** Kustomize gives no line, but it names each layer that it enters, and then what it was working on. */
export function faultBehind(failure: string, closure: readonly Kustomization[], tree: Tree): Unreadable {
  const root = closure.at(-1) as Kustomization;
  const mentions = closure.map((layer) => {
    const words = `path '${realpathSync(tree.locate(layer.folder))}': `;
    const index = failure.lastIndexOf(words);
    return { layer, end: index < 0 ? 0 : index + words.length };
  });
  const { layer, end } = mentions.reduce((last, each) => (each.end > last.end ? each : last), { layer: root, end: 0 });
  const { manifest, references, file, folder } = layer;
  const cause = failure.slice(end).replaceAll(realpathSync(tree.locate(folder)), folder);
  const message = `${folder} does not build: ${briefly(cause)}`;
  const source = tree.source(file);
  if (!manifest)
    return syntaxErrorIn(source) ?? { source, problem: { rule: RULE, path: [], message, span: { start: 0, end: 1 } } };

  const named = references.find(({ written }) =>
    [`'${written}'`, `"${written}"`].some((words) => cause.includes(words)),
  );
  const text = named && tree.typeOf(named.name) === "file" ? tree.source(named.name) : undefined;
  const broken =
    text && (named?.role === "resource" ? keepManifests(text).find((item) => "problem" in item) : syntaxErrorIn(text));
  if (named) return broken ?? faultAt(manifest, named.at, message);
  const [, where = manifest, path = []] =
    entriesOf(layer, manifest, tree).find(([words]) => cause.includes(words)) ?? [];
  return faultAt(where, path, message);
}
