import { basename, dirname, join } from "node:path";
import { isExcludedBy, type Rules, type Tree } from "../tree.ts";

/** Helm takes these folders of a chart for its templates and for copies of other charts. */
const NOT_BY_HAND = ["templates", "charts"];

function isInTemplates(file: string, tree: Tree): boolean {
  for (let folder = dirname(file); dirname(folder) !== folder; folder = dirname(folder))
    if (NOT_BY_HAND.includes(basename(folder)) && tree.typeOf(join(folder, "../Chart.yaml"))) return true;
  return false;
}

/** Never a template, what was fetched, or what the project leaves out. */
export const isEditable = (file: string, tree: Tree, excluded: Rules): boolean =>
  tree.typeOf(file) === "file" &&
  !tree.fetchedAround(file) &&
  !isExcludedBy(excluded, file) &&
  !isInTemplates(file, tree);
