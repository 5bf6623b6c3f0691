import { Command } from "commander";
import { formOf, route } from "../../client/client.ts";
import { readAll } from "../../policy/errors.ts";
import { STANDARD_MODULES } from "../../policy/module/module.ts";
import { loadProfile } from "../../policy/profile.ts";
import type { Pin } from "../../policy/revision.ts";
import { InputError } from "../../primitives/errors.ts";
import { readSources } from "../files.ts";
import { parseCount } from "../options.ts";
import { type ServiceOptions, serviceCommand, show } from "../service.ts";

interface Saved {
  readonly name: string;
  readonly revision: number;
  readonly savedAt: string;
  readonly savedBy: string;
  readonly restores: number | null;
  readonly modules: readonly Pin[];
  readonly warnings?: readonly string[];
}

type Guarded = ServiceOptions & { readonly ifMatch?: number };

const pinsOf = ({ modules }: Saved): string =>
  modules.flatMap(({ name, version }) => (STANDARD_MODULES.includes(name) ? [] : `${name}@${version}`)).join(", ");

const guardOf = ({ ifMatch }: Guarded): Record<string, string> =>
  ifMatch === undefined ? {} : { "if-match": `"${ifMatch}"` };

function describeSaved(saved: Saved): string {
  const origin = saved.restores ? `, as revision ${saved.restores} was` : "";
  const pins = pinsOf(saved) && ` It pins ${pinsOf(saved)}.`;
  return [
    `Saved ${saved.name}@${saved.revision}${origin}.${pins}`,
    ...(saved.warnings ?? []).map((text) => `warning: ${text}`),
  ].join("\n");
}

const rowsOf = (revisions: readonly Saved[]): string[][] => [
  ["PROFILE", "SAVED", "BY", "RESTORES", "MODULES"],
  ...revisions.map((each) => [
    `${each.name}@${each.revision}`,
    each.savedAt,
    each.savedBy,
    String(each.restores ?? ""),
    pinsOf(each),
  ]),
];

const IF_MATCH = ["--if-match <revision>", "refuse unless this is the latest revision", parseCount] as const;

const apply = serviceCommand("apply", "save a profile as a new revision")
  .argument("<file>")
  .option(...IF_MATCH)
  .action(async (file: string, options: Guarded) => {
    const [manifest] = readAll(await readSources([file]));
    if (!manifest) throw new InputError(`${file} holds no Profile.`);
    const body = formOf([{ part: "policy", file: manifest.source.name, content: manifest.source.text }]);
    await show(
      options,
      ["PUT", route`/v1/profiles/${loadProfile(manifest).name}`, { body, headers: guardOf(options) }],
      describeSaved,
    );
  });

const list = serviceCommand("list", "list the latest revision of each profile").action((options: ServiceOptions) =>
  show<{ profiles: Saved[] }>(options, ["GET", "/v1/profiles"], ({ profiles }) => rowsOf(profiles)),
);

const history = serviceCommand("history", "list the revisions of a profile, newest first")
  .argument("<name>")
  .option("--before <revision>", "start below this one")
  .action((name: string, options: ServiceOptions & { before?: string }) => {
    const query = { limit: "100", cursor: options.before };
    return show<{ revisions: Saved[] }>(
      options,
      ["GET", route`/v1/profiles/${name}/revisions`, { query }],
      ({ revisions }) => rowsOf(revisions),
    );
  });

const rollback = serviceCommand("rollback", "save an earlier revision again, with the digests that it had")
  .argument("<name>")
  .argument("[revision]", "by default, each rollback goes one step further back", parseCount)
  .option(...IF_MATCH)
  .action((name: string, revision: number | undefined, options: Guarded) =>
    show(
      options,
      ["POST", route`/v1/profiles/${name}/rollback`, { body: JSON.stringify({ revision }), headers: guardOf(options) }],
      describeSaved,
    ),
  );

export const command: Command = new Command("profile").description("save, list and roll back profiles");
for (const each of [apply, list, history, rollback]) command.addCommand(each);
