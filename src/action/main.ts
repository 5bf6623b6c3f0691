import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { withBuild } from "./build.ts";
import { reportFailure } from "./runner.ts";

// The runner starts this file as it is, so nothing that it imports may need a package. The build bundles the step.

await withBuild(async (folder) => {
  const { step }: typeof import("./step.ts") = await import(pathToFileURL(join(folder, "action.mjs")).href);
  await step(join(folder, "cli.js"));
}).catch(reportFailure);
