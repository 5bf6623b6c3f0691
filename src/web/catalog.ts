import { useMemo } from "preact/hooks";
import type { ModuleEntry, Reference, RuleEntry } from "../engine/testing/reference.ts";
import { queryText } from "./address.ts";
import { type Answer, useService } from "./api.ts";

export interface Catalog {
  readonly builtIn: Answer<Reference>;
  /** What was published, and what the service was started with. */
  readonly own: Answer<{ modules: readonly ModuleEntry[] }>;
  /** Of those that have arrived. */
  readonly modules: readonly ModuleEntry[];
  readonly rules: ReadonlyMap<string, RuleEntry>;
}

/** The rules that the service knows. Published modules are in the version that `profile` pins, or else the latest. */
export function useCatalog(profile?: string): Catalog {
  const builtIn = useService<Reference>("rules.json");
  const own: Catalog["own"] = useService(`v1/rules${queryText({ profile })}`);
  const known = useMemo(() => {
    const modules = [...(own.value?.modules ?? []), ...(builtIn.value?.modules ?? [])];
    return { modules, rules: new Map(modules.flatMap(({ rules }) => rules.map((rule) => [rule.id, rule]))) };
  }, [builtIn.value, own.value]);
  return { builtIn, own, ...known };
}
