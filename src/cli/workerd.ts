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

export interface WorkerdOptions {
  /** The text of the bundled Worker. */
  readonly script: string;
  /** `host:port`, where port 0 takes a free one. */
  readonly address: string;
  readonly tls?: { readonly cert: string; readonly key: string } | undefined;
  /** The folder of the Durable Objects. */
  readonly data: string;
  /** Passed through the environment, so that no secret is written to disk. */
  readonly variables: Readonly<Record<string, string>>;
  /** Passed as files, since they can be larger than the environment allows. */
  readonly texts: Readonly<Record<string, string>>;
  /** workerd ends when its heap outgrows this. Tests hold it to what Cloudflare allows. */
  readonly heapMegabytes?: number;
}

export interface RunningWorker {
  readonly port: number;
  readonly process: ChildProcess;
}

function configuration({ address, tls, data, variables, texts, heapMegabytes }: WorkerdOptions): string {
  const bindings = [
    ...Object.keys(variables).map((name) => `(name = "${name}", fromEnvironment = "${name}")`),
    ...Object.keys(texts).map((name) => `(name = "${name}", text = embed "${name}")`),
    ...Object.entries(DURABLE_OBJECTS).map(([name, type]) => `(name = "${name}", durableObjectNamespace = "${type}")`),
  ];
  // A key names the folder of its objects, so none can ever change.
  const namespaces = Object.values(DURABLE_OBJECTS).map(
    (type) => `(className = "${type}", uniqueKey = "${type}", enableSql = true)`,
  );
  const keypair = 'keypair = (privateKey = embed "tls.key", certificateChain = embed "tls.crt")';
  const protocol = tls ? `https = (options = (), tlsOptions = (${keypair}))` : "http = ()";
  return `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  v8Flags = [${heapMegabytes ? `"--max-old-space-size=${heapMegabytes}"` : ""}],
  services = [
    (name = "main", worker = (
      modules = [(name = "worker.js", esModule = embed "worker.js")],
      compatibilityDate = "${COMPATIBILITY_DATE}",
      bindings = [${bindings.join(", ")}],
      durableObjectNamespaces = [${namespaces.join(", ")}],
      durableObjectStorage = (localDisk = "data"),
    )),
    (name = "data", disk = (path = ${JSON.stringify(data)}, writable = true)),
    # The service calls nothing.
    (name = "internet", network = (allow = [])),
  ],
  sockets = [(name = "main", address = ${JSON.stringify(address)}, ${protocol}, service = "main")],
);
`;
}

async function listeningPort(child: ChildProcess): Promise<number | undefined> {
  for await (const line of createInterface(child.stdio[3] as Readable)) {
    const { event, port } = JSON.parse(line);
    if (event === "listen") return port;
  }
  return undefined;
}

/** A process that is killed cannot stop its child, which would keep the port and the data. This one sees its input close. */
function stopWithUs(child: ChildProcess): void {
  const watcher = spawn("sh", ["-c", 'trap "" INT HUP; read -r _; kill "$0"', String(child.pid)], {
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Windows has no sh, and ends a process's children itself.
  watcher.on("error", () => {});
  child.once("exit", () => watcher.kill("SIGKILL"));
}

export const workerdVersion = (): string => createRequire(import.meta.url)("workerd").version;

/** Runs a Worker on bare workerd, which costs a thirtieth of `wrangler dev` for each request. */
export async function startWorker(options: WorkerdOptions): Promise<RunningWorker> {
  const { script, tls, texts, variables, address } = options;
  const binary: string = createRequire(import.meta.url)("workerd").default;
  // Only its owner can read this folder, and it is gone once workerd has.
  const folder = mkdtempSync(join(tmpdir(), "kubeverdict-"));
  try {
    const tlsFiles = tls && { "tls.crt": tls.cert, "tls.key": tls.key };
    const files = { ...texts, ...tlsFiles, "worker.js": script, "config.capnp": configuration(options) };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    const child = spawn(binary, ["serve", join(folder, "config.capnp"), "--control-fd=3"], {
      env: variables,
      stdio: ["ignore", "inherit", "pipe", "pipe"],
    });
    stopWithUs(child);
    const closed = once(child, "close");
    let complaints = "";
    const note = (chunk: Buffer): void => {
      complaints += chunk;
    };
    child.stderr?.on("data", note);
    const port = await listeningPort(child);
    if (port === undefined) {
      await closed;
      throw new InputError(
        `Cannot serve on ${address}: ${/Address already in use|Permission denied|Cannot assign requested address/.exec(complaints)?.[0] ?? complaints.split("\nstack:")[0]}`,
      );
    }
    child.stderr?.off("data", note).pipe(process.stderr);
    return { port, process: child };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
