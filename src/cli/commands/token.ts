import { Command, Option } from "commander";
import { route } from "../../client/client.ts";
import { type RegistryRow, SCOPES } from "../../store/tables.ts";
import { type ServiceOptions, serviceCommand, show } from "../service.ts";

type Token = Omit<RegistryRow<"tokens">, "hash">;

const create = serviceCommand("create", "create a token, and print it this once")
  .argument("<name>", "who or what holds it")
  .addOption(new Option("--scope <scope>").choices(SCOPES).default("evaluate"))
  .option("--cluster <name>", "for the scopes admit and agent")
  .action((name: string, options: ServiceOptions & { scope: string; cluster?: string }) => {
    const body = JSON.stringify({ name, scope: options.scope, cluster: options.cluster });
    return show<Token & { token: string }>(options, ["POST", "/v1/tokens", { body }], ({ id, token }) => {
      console.error(`This is the token ${id}. It cannot be shown again.`);
      return token;
    });
  });

const list = serviceCommand("list", "list the tokens").action((options: ServiceOptions) =>
  show<{ tokens: Token[] }>(options, ["GET", "/v1/tokens"], ({ tokens }) => [
    ["ID", "NAME", "SCOPE", "CLUSTER", "CREATED", "REVOKED"],
    ...tokens.map((each) => [each.id, each.name, each.scope, each.cluster ?? "", each.createdAt, each.revokedAt ?? ""]),
  ]),
);

const revoke = serviceCommand("revoke", "revoke a token")
  .argument("<id>")
  .action((id: string, options: ServiceOptions) =>
    show<Token>(options, ["DELETE", route`/v1/tokens/${id}`], ({ name }) => `Revoked ${name} (${id}).`),
  );

export const command: Command = new Command("token").description("create, list and revoke tokens");
for (const each of [create, list, revoke]) command.addCommand(each);
