import type { Site } from "../../kubernetes/site.ts";
import type { Diagnostic } from "../../primitives/diagnostic.ts";
import { formatPath } from "../../primitives/field-path.ts";
import type { Keyword } from "./shapes.ts";

/** Hears that a keyword of a check does not hold. The check makes the diagnostic whole. */
export type OnFault = (fault: Omit<Diagnostic, "rule"> & { readonly keyword: Keyword }) => void;

/** A place as a message names it: its field, with any index or map key after it. */
export function labelOf(site: Site): string {
  let field = site;
  while (field.parent && (typeof field.step === "number" || field.parent.schema?.form === "map")) field = field.parent;
  return field.parent ? formatPath(site.path.slice(field.path.length - 1)) : "The object";
}
