import generated from "../generated/modules.json" with { type: "json" };
import type { ModuleContent } from "./module/format.ts";
import { PolicyModule } from "./module/module.ts";

/** The modules under policies/. The build has verified them, so that start-up need not. */
export const BUILT_IN_MODULES: readonly PolicyModule[] = (
  generated as { content: ModuleContent; digest: string }[]
).map(({ content, digest }) => new PolicyModule(content, digest));
