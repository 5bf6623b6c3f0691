import type { Example } from "../engine/testing/reference.ts";
import { canonicalJson } from "../primitives/json.ts";
import { truncate } from "../primitives/wording.ts";

/** The fields of an example, a line each. */
export function exampleLines({ fields }: Example): string[] {
  return Object.entries(fields).map(([path, value]) =>
    value === null ? `no ${path}` : `${path}: ${truncate(canonicalJson(value), 200)}`,
  );
}
