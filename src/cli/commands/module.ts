import { Command } from "commander";
import { route } from "../../client/client.ts";
import { splitUse } from "../../policy/profile.ts";
import { InputError } from "../../primitives/errors.ts";
import { type ServiceOptions, serviceCommand, show } from "../service.ts";

type Listed = Readonly<
  Record<"name" | "version" | "digest", string> & { publishedAt?: string; deprecation?: string | null }
>;

const list = serviceCommand("list", "list the modules, or the versions of one")
  .argument("[name]")
  .action((name: string | undefined, options: ServiceOptions) =>
    show<{ modules: Listed[] }>(options, ["GET", name ? route`/v1/modules/${name}` : "/v1/modules"], ({ modules }) => [
      ["NAME", "VERSION", "DIGEST", "PUBLISHED", "DEPRECATED"],
      ...modules.map((each) => [
        each.name,
        each.version,
        each.digest.slice(0, 19),
        each.publishedAt ?? "built in",
        each.deprecation ?? "",
      ]),
    ]),
  );

const deprecate = serviceCommand("deprecate", "have ranges pass over a version")
  .argument("<name@version>")
  .option("--reason <text>", "shown to whoever still pins it")
  .option("--undo", "take the deprecation back")
  .action((use: string, options: ServiceOptions & { reason?: string; undo?: boolean }) => {
    const [name, version] = splitUse(use);
    if (version === "" || Boolean(options.reason) === Boolean(options.undo))
      throw new InputError("Give NAME@VERSION, and --reason or --undo.");
    const body = JSON.stringify({ deprecation: options.reason ?? null });
    return show(
      options,
      ["PATCH", route`/v1/modules/${name}/${version}`, { body }],
      () => `${name} ${version} is ${options.undo ? "not " : ""}deprecated.`,
    );
  });

export const command: Command = new Command("module")
  .description("list and deprecate modules")
  .addCommand(list)
  .addCommand(deprecate);
