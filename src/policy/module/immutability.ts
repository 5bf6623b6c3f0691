import { sameContent } from "../../kubernetes/equality.ts";
import type { Site } from "../../kubernetes/site.ts";
import { childAt, EVERY, formatPath, type PathPattern } from "../../primitives/field-path.ts";
import { isObject, type Json, type JsonObject } from "../../primitives/json.ts";
import { labelOf, type OnFault } from "./label.ts";

/** The deepest place at which two values first differ, which is the line that the user changed. */
function firstChange(site: Site, old: Json | undefined, changeable: readonly PathPattern[]): Site | undefined {
  const { value } = site;
  if (changeable.some((pattern) => pattern.length === 0) || sameContent(value, old, site.schema)) return undefined;
  const isList = Array.isArray(value);
  // A missing parent of a field that may change is no change itself.
  const isComparable = isList
    ? Array.isArray(old)
    : [value, old].every((each) => isObject(each) || (each === undefined && changeable.length > 0));
  if (!isComparable || (isList && value.length < Object.keys(old ?? []).length)) return site;
  for (const key of new Set([...Object.keys(old ?? {}), ...Object.keys(value ?? {})])) {
    const child = site.child(isList ? Number(key) : key);
    if (isList && childAt(old, child.step) === undefined) return child;
    const below = changeable.filter(([step]) => step === EVERY || step === child.step).map(([, ...rest]) => rest);
    const change = firstChange(child, childAt(old, child.step), below);
    if (change) return change.value === undefined && site.schema?.form === "map" ? site : change;
  }
  return undefined;
}

/** Reports an update that changes anything at a site but the `changeable` paths below it. */
export function checkUnchanged(
  site: Site,
  oldObject: JsonObject,
  changeable: readonly PathPattern[],
  report: OnFault,
): void {
  // A new item of a list has no earlier value to keep.
  if (site.parent && site.parent.valueIn(oldObject) === undefined) return;
  const change = firstChange(site, site.valueIn(oldObject), changeable);
  if (!change) return;
  const what = changeable.length > 0 ? formatPath(change.path.slice(site.path.length)) : "";
  report({
    keyword: changeable.length > 0 ? "immutableExcept" : "immutable",
    path: change.path,
    message: `${what || labelOf(site)} cannot change once the object exists.`,
    fix: "Keep the old value, or delete the object and create it again.",
  });
}
