import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { InputError } from "../primitives/errors.ts";

/** Keep these two the same as in wrangler.toml. */
export const COMPATIBILITY_DATE = "2026-04-26";

export const DURABLE_OBJECTS = { REGISTRY: "Registry", CLUSTERS: "ClusterStore" };

/** An entrypoint of a Worker on loopback. Any user of the machine can connect, so it takes a key. */
export interface PrivatePort {
  readonly port: number;
  readonly key: string;
}

export interface WorkerdOptions {
  /** The text of the bundled Worker. */
  readonly script: string;
  /** Where it takes requests: `host:port`, where port 0 takes a free one. */
  readonly address?: string;
  readonly tls?: { readonly cert: string; readonly key: string } | undefined;
  /** The folder of the Durable Objects. */
  readonly data?: string;
  /** Passed through the environment, so that no secret is written to disk. */
  readonly variables?: Readonly<Record<string, string>>;
  /** Passed as files, since they can be larger than the environment allows. */
  readonly texts?: Readonly<Record<string, string>>;
  /** One more entrypoint to serve. */
  readonly entrypoint?: PrivatePort & { readonly name: string };
  /** Where another workerd serves the entrypoint HeavyWork. */
  readonly heavyWork?: PrivatePort;
  /** workerd ends when its heap outgrows this. Tests hold it to what Cloudflare allows. */
  readonly heapMegabytes?: number | undefined;
}

export interface RunningWorker {
  readonly ports: { readonly main: number; readonly entrypoint: number };
  readonly process: ChildProcess;
  readonly exited: Promise<unknown>;
}

export const LOOPBACK = "127.0.0.1";

const list = (...items: (string | undefined)[]): string => `[${items.filter(Boolean).join(", ")}]`;

/** A connection for RPC opens with a CONNECT to this host name, which therefore serves as its password. */
const rpcAt = ({ port, key }: PrivatePort): string =>
  `address = "${LOOPBACK}:${port}", http = (capnpConnectHost = "${key}")`;

function configuration(options: WorkerdOptions): string {
  const { address, tls, data, variables = {}, texts = {}, entrypoint, heavyWork, heapMegabytes } = options;
  const objects = data === undefined ? [] : Object.entries(DURABLE_OBJECTS);
  const bindings = list(
    ...Object.keys(variables).map((name) => `(name = "${name}", fromEnvironment = "${name}")`),
    ...Object.keys(texts).map((name) => `(name = "${name}", text = embed "${name}")`),
    ...objects.map(([name, type]) => `(name = "${name}", durableObjectNamespace = "${type}")`),
    heavyWork && '(name = "HEAVY_WORK", service = "heavy-work")',
  );
  // A key names the folder of its objects, so none can ever change. They stay open, since opening takes room on disk.
  const namespaces = list(
    ...objects.map(
      ([, type]) => `(className = "${type}", uniqueKey = "${type}", enableSql = true, preventEviction = true)`,
    ),
  );
  const services = list(
    `(name = "main", worker = (
      modules = [(name = "worker.js", esModule = embed "worker.js")],
      compatibilityDate = "${COMPATIBILITY_DATE}",
      bindings = ${bindings},
      durableObjectNamespaces = ${namespaces},
      durableObjectStorage = (${data === undefined ? "none = void" : 'localDisk = "data"'}),
    ))`,
    data && `(name = "data", disk = (path = ${JSON.stringify(data)}, writable = true))`,
    heavyWork && `(name = "heavy-work", external = (${rpcAt(heavyWork)}))`,
    // The service calls nothing else.
    '(name = "internet", network = (allow = []))',
  );
  const keypair = 'keypair = (privateKey = embed "tls.key", certificateChain = embed "tls.crt")';
  const protocol = tls ? `https = (options = (), tlsOptions = (${keypair}))` : "http = ()";
  const sockets = list(
    address && `(name = "main", address = ${JSON.stringify(address)}, ${protocol}, service = "main")`,
    entrypoint &&
      `(name = "entrypoint", ${rpcAt(entrypoint)}, service = (name = "main", entrypoint = "${entrypoint.name}"))`,
  );
  return `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  v8Flags = [${heapMegabytes ? `"--max-old-space-size=${heapMegabytes}"` : ""}],
  services = ${services},
  sockets = ${sockets},
);
`;
}

async function listeningPorts(child: ChildProcess, count: number): Promise<RunningWorker["ports"] | undefined> {
  const ports = new Map<string, number>();
  for await (const line of createInterface(child.stdio[3] as Readable)) {
    const { event, socket, port } = JSON.parse(line);
    if (event === "listen") ports.set(socket, port);
    if (ports.size === count) return { main: ports.get("main") ?? 0, entrypoint: ports.get("entrypoint") ?? 0 };
  }
  return undefined;
}

/** Ctrl-C goes to a whole group of processes, and would end workerd before it has stored its decisions. */
const IN_OWN_GROUP = { detached: process.platform !== "win32" };

/** A process that is killed cannot stop its child, which would keep the port and the data. This one sees its input close. */
function stopWithUs(child: ChildProcess): void {
  const watcher = spawn("sh", ["-c", 'trap "" INT HUP TERM; read -r _; kill "$0"', String(child.pid)], {
    ...IN_OWN_GROUP,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Windows has no sh, and ends a process's children itself.
  watcher.on("error", () => {});
  child.once("exit", () => watcher.kill("SIGKILL"));
}

export const workerdVersion = (): string => createRequire(import.meta.url)("workerd").version;

/** Runs a Worker on bare workerd, which costs a thirtieth of `wrangler dev` for each request. */
export async function startWorker(options: WorkerdOptions): Promise<RunningWorker> {
  const { script, tls, texts, variables = {}, address, entrypoint } = options;
  const binary: string = createRequire(import.meta.url)("workerd").default;
  // Only its owner can read this folder, and it is gone once workerd has.
  const folder = mkdtempSync(join(tmpdir(), "kubeverdict-"));
  try {
    const tlsFiles = tls && { "tls.crt": tls.cert, "tls.key": tls.key };
    const files = { ...texts, ...tlsFiles, "worker.js": script, "config.capnp": configuration(options) };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    const child = spawn(binary, ["serve", join(folder, "config.capnp"), "--control-fd=3"], {
      ...IN_OWN_GROUP,
      env: variables,
      stdio: ["ignore", "inherit", "pipe", "pipe"],
    });
    stopWithUs(child);
    const exited = once(child, "close");
    let complaints = "";
    const note = (chunk: Buffer): void => {
      complaints += chunk;
    };
    child.stderr?.on("data", note);
    const ports = await listeningPorts(child, [address, entrypoint].filter(Boolean).length);
    if (ports === undefined) {
      await exited;
      throw new InputError(
        `Cannot serve on ${address ?? LOOPBACK}: ${/Address already in use|Permission denied|Cannot assign requested address/.exec(complaints)?.[0] ?? complaints.split("\nstack:")[0]}`,
      );
    }
    child.stderr?.off("data", note).pipe(process.stderr);
    return { ports, process: child, exited };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
