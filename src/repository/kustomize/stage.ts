import { mkdirSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { toJsonText } from "../../manifest/json-text.ts";
import type { Tree } from "../tree.ts";
import { objectsOf } from "../unit.ts";
import { writeScratch } from "../workshop.ts";
import type { Kustomization, Reference } from "./kustomization.ts";
import { type Plan, withValueAt } from "./plan.ts";

/** A copy of the files of one build, in which its kustomizations can differ from those of the repository. */
export class Stage {
  /** The folder to build. Only the outermost kustomization can ask for origins, so this wraps the root in one. */
  readonly entrance: string;
  readonly root: string;
  /** Flux lets a kustomization read files above its folder. That is only safe while they are all in the repository. */
  readonly loading: "strict" | "loose" | "unsafe";
  private readonly files: string;
  private readonly tree: Tree;
  private readonly names = new Map<string, string>();
  private readonly folders: ReadonlyMap<string, string>;

  constructor(scratch: string, { closure, given }: Plan, tree: Tree, mask?: (text: string) => string) {
    this.entrance = join(scratch, "entrance");
    this.files = join(scratch, "files");
    this.tree = tree;
    this.folders = new Map(closure.map(({ folder }) => [resolve(folder), folder]));
    const { folder: rootFolder } = closure.at(-1) as Kustomization;
    this.root = this.pathOf(rootFolder);

    const top = tree.topOf(rootFolder);
    const isOwn = (name: string): boolean => tree.holds(tree.fetchedAround(name) ?? top, name);
    let [readsAbove, readsOutside] = [false, false];
    for (const layer of closure) {
      this.put(layer.file, layer.isChanged ? this.textOf(layer) : tree.contentOf(layer.file));
      for (const { name } of layer.references)
        if (tree.typeOf(name) === "folder") mkdirSync(this.pathOf(name), { recursive: true });
      for (const { role, name, written } of layer.references.filter(({ name }) => tree.typeOf(name) === "file")) {
        const isBelow = tree.holds(layer.folder, name);
        readsAbove ||= !isBelow;
        if (!isBelow && (!isOwn(name) || (isAbsolute(written) && !tree.fetchedAround(name)))) readsOutside = true;
        else if (!this.names.has(this.pathOf(name)))
          this.put(name, mask && role === "resource" ? mask(tree.source(name).text) : tree.contentOf(name));
      }
    }
    for (const [name, units] of given)
      this.put(name, toJsonText({ apiVersion: "v1", kind: "List", items: objectsOf(units) }));

    // A plugin that a kustomization builds can be patched to read anything.
    const buildsPlugin = ({ role, name }: Reference): boolean => role === "plugin" && tree.typeOf(name) === "folder";
    const isOpen = closure.some(({ references }) => references.some(buildsPlugin));
    this.loading = readsOutside || (readsAbove && isOpen) ? "unsafe" : readsAbove ? "loose" : "strict";
    const wrapper = { resources: [relative(this.entrance, this.root)], buildMetadata: ["originAnnotations"] };
    writeScratch(join(this.entrance, "kustomization.yaml"), toJsonText(wrapper));
  }

  /** The file that an origin annotation names. */
  nameOf(origin: string): string | undefined {
    return this.names.get(resolve(this.entrance, origin));
  }

  /** A message of kustomize, with the names that the user knows. */
  inOwnWords(message: string): string {
    const [first, ...rest] = message.split(this.files);
    const shown = (path: string): string => this.folders.get(path) ?? relative(".", path);
    return [first, ...rest.map((text) => text.replace(/^[^'":,\s]*/, shown))].join("");
  }

  private pathOf(name: string): string {
    return join(this.files, resolve(name).replace(/^\w:/, ""));
  }

  private put(name: string, content: string | Uint8Array): void {
    this.names.set(writeScratch(this.pathOf(name), content), name);
  }

  /** Kustomize takes no absolute path to a base, which is how fetched ones are named. */
  private textOf({ settings, references, folder }: Kustomization): string {
    const fetched = references.filter(({ role, written }) => role !== "indirect" && this.tree.fetchedAround(written));
    const wayTo = (name: string): string => relative(this.pathOf(folder), this.pathOf(name));
    return toJsonText(fetched.reduce((all, { at, name }) => withValueAt(all, at, wayTo(name)), settings).value);
  }
}
