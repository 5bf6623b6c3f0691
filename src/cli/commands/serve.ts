import { existsSync, readFileSync } from "node:fs";
import { BlockList, isIPv6 } from "node:net";
import { Command, Option } from "commander";
import { inlineBundle } from "../../policy/built-in.ts";
import { select } from "../../policy/selection.ts";
import { InputError } from "../../primitives/errors.ts";
import { openDataFolder } from "../data-folder.ts";
import { joinSources, readSources } from "../files.ts";
import { collect, parsePort } from "../options.ts";
import { startService } from "../service-processes.ts";
import { EXIT } from "../terminal.ts";
import { readKeyPair } from "../tls.ts";
import { type WorkerdOptions, workerdVersion } from "../workerd.ts";

interface ServeOptions {
  readonly port: number;
  readonly host: string;
  readonly data?: string;
  readonly policy?: string[];
  readonly tlsCert?: string;
  readonly tlsKey?: string;
}

function isLoopback(host: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet("127.0.0.0", 8);
  loopback.addAddress("::1", "ipv6");
  return host === "localhost" || loopback.check(host, isIPv6(host) ? "ipv6" : "ipv4");
}

function readTls({ tlsCert, tlsKey }: ServeOptions): WorkerdOptions["tls"] {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined) throw new InputError("Give both --tls-cert and --tls-key.");
  return readKeyPair(tlsCert, tlsKey);
}

/** The policies are loaded here first, where a mistake can be shown in its own file. */
async function readPolicy(paths: readonly string[] | undefined): Promise<string> {
  const sources = await readSources(paths);
  if (sources.length === 0) return process.env.KUBEVERDICT_POLICY ?? "";
  select({}, { configured: inlineBundle(sources) });
  return joinSources(sources);
}

function greeting(url: string, isPublic: boolean, hasToken: boolean): string {
  const opening = `kubeverdict is listening on ${url}`;
  if (!isPublic && !hasToken) return `${opening}, and is closed until KUBEVERDICT_ADMIN_TOKEN is set.`;
  const file = existsSync("examples/shop.yaml") ? "examples/shop.yaml" : "app.yaml";
  const token = isPublic ? "" : ' -H "Authorization: Bearer $KUBEVERDICT_ADMIN_TOKEN"';
  const query = "modules=kubernetes,pod-security-baseline&format=text";
  return `${opening}\nOpen that in a browser, or try:\n  curl${token} -F manifest=@${file} '${url}/v1/evaluate?${query}'`;
}

async function serveFrom(data: string, options: ServeOptions): Promise<void> {
  const { KUBEVERDICT_ADMIN_TOKEN = "", KUBEVERDICT_PUBLIC = String(isLoopback(options.host)) } = process.env;
  const host = isIPv6(options.host) ? `[${options.host}]` : options.host;
  const tls = readTls(options);
  const service = await startService({
    script: readFileSync(new URL("worker.js", import.meta.url), "utf8"),
    address: `${host}:${options.port}`,
    tls,
    data,
    variables: { KUBEVERDICT_ADMIN_TOKEN, KUBEVERDICT_PUBLIC },
    texts: { KUBEVERDICT_POLICY: await readPolicy(options.policy) },
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, service.stop);
  const url = `${tls ? "https" : "http"}://${host}:${service.port}`;
  console.log(greeting(url, KUBEVERDICT_PUBLIC === "true", KUBEVERDICT_ADMIN_TOKEN !== ""));
  if (options.data === undefined && KUBEVERDICT_ADMIN_TOKEN)
    console.error("Without --data, all that is stored is gone when this stops.");
  if (!(await service.ended)) process.exitCode = EXIT.couldNotJudge;
}

async function serve(options: ServeOptions): Promise<void> {
  const folder = await openDataFolder(options.data, workerdVersion());
  try {
    await serveFrom(folder.path, options);
  } finally {
    await folder.release();
  }
}

export const command: Command = new Command("serve")
  .description("run the service")
  .addOption(new Option("--port <number>", "0 takes a free one").env("PORT").default(8787).argParser(parsePort))
  .option("--host <address>", "anonymous callers are let in only on loopback", "127.0.0.1")
  .option("--policy <path>", "policies, or a Profile, for the default profile (repeatable)", collect)
  .option("--data <folder>", "where to keep modules, profiles, tokens and decisions")
  .option("--tls-cert <file>", "serve HTTPS with this PEM certificate chain")
  .option("--tls-key <file>", "the certificate's PEM key")
  .action(serve);
