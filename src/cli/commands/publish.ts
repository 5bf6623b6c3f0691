import type { Command } from "commander";
import { formOf, route } from "../../client/client.ts";
import { metadataOf, nameOf } from "../../kubernetes/identity.ts";
import { readAll } from "../../policy/errors.ts";
import { splitUse } from "../../policy/profile.ts";
import { readPublication } from "../../policy/publication.ts";
import { InputError } from "../../primitives/errors.ts";
import { textOf } from "../../primitives/json.ts";
import { count } from "../../primitives/wording.ts";
import { readSources } from "../files.ts";
import { type ServiceOptions, serviceCommand, show } from "../service.ts";

interface Published {
  readonly digest: string;
  readonly tests: { readonly passed: number; readonly untested: readonly string[] };
}

async function publish(paths: string[], options: ServiceOptions & { as?: string }): Promise<void> {
  const sources = await readSources(paths);
  const head = readAll(sources).find(({ object }) => object.kind === "PolicyModule")?.object;
  if (!head && !options.as)
    throw new InputError("There is no PolicyModule here. For admission policies, give --as NAME@VERSION.");
  const [name, version] = options.as ? splitUse(options.as) : [nameOf(head), textOf(metadataOf(head).version ?? "")];
  // A mistake is shown with its line here, and not only named by the service.
  readPublication(name, version, sources);
  const body = formOf(sources.map(({ name, text }) => ({ part: "policy", file: name, content: text })));
  await show<Published>(
    options,
    ["PUT", route`/v1/modules/${name}/${version}`, { body, retries: 2 }],
    ({ digest, tests }) =>
      [
        `Published ${name} ${version} as ${digest}; ${count(tests.passed, "test")} passed.`,
        ...tests.untested.map((rule) => `untested ${rule}`),
      ].join("\n"),
  );
}

export const command: Command = serviceCommand("publish", "publish a module, if its tests pass")
  .argument("<path...>", "the files or the folder of one module, with its tests")
  .option("--as <name@version>", "publish admission policies as this module")
  .addHelpText(
    "after",
    "\nExamples:\n  kubeverdict publish policies/registries\n  kubeverdict publish vap/ --as house-rules@1.0.0",
  )
  .action(publish);
