import type { ModuleEntry } from "../engine/testing/reference.ts";
import generated from "../generated/reference.json" with { type: "json" };

/** The built-in modules, as the build described them. */
export const REFERENCE = generated as unknown as readonly ModuleEntry[];
