import type { Site } from "../../kubernetes/site.ts";
import { formatPath } from "../../primitives/field-path.ts";
import type { Keyword } from "./shapes.ts";

/** A constraint that does not hold. */
export interface Breach {
  readonly keyword: Keyword;
  readonly site: Site;
  readonly message: string;
  readonly fix: string | undefined;
  readonly atKey?: boolean | undefined;
  /** Where in the string at the site. */
  readonly offset?: number;
}

export type Report = (breach: Breach) => void;

/** A place as a message names it: its field, with any index or map key after it. */
export function labelOf(site: Site): string {
  let field = site;
  while (field.parent && (typeof field.step === "number" || field.parent.schema?.form === "map")) field = field.parent;
  return field.parent ? formatPath(site.path.slice(field.path.length - 1)) : "The object";
}
