import type { Example, ModuleEntry, RuleEntry } from "../engine/testing/reference.ts";
import { canonicalJson } from "../formats/json.ts";
import { lazy } from "../formats/lazy.ts";
import { truncate } from "../formats/wording.ts";
import generated from "../generated/reference.json" with { type: "json" };

/** The built-in modules, as the build described them. */
export const REFERENCE = generated as unknown as readonly ModuleEntry[];

const entries = lazy(() => new Map(REFERENCE.flatMap(({ rules }) => rules.map((rule) => [rule.id, rule]))));

export const builtInRule = (id: string): RuleEntry | undefined => entries().get(id);

/** The fields of an example, a line each. */
export function exampleLines({ fields }: Example): string[] {
  return Object.entries(fields).map(([path, value]) =>
    value === null ? `no ${path}` : `${path}: ${truncate(canonicalJson(value), 200)}`,
  );
}
