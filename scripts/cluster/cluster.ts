import { type ChildProcess, spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { Agent, request } from "node:https";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { canonicalJson, type Json, type JsonObject } from "../../src/primitives/json.ts";
import { findPrograms, type Programs } from "./programs.ts";

export interface ClusterOptions {
  /** Such as `1.34.3`. Without it, any installed release will do. */
  readonly version?: string;
  /** More flags for the API server, given the folder that holds its files. */
  readonly flags?: (folder: string) => string[];
}

export interface Reply<Body = JsonObject> {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Body;
}

export async function freePorts(amount: number): Promise<number[]> {
  const servers = Array.from({ length: amount }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

const asFlags = (values: Record<string, string | number>): string[] =>
  Object.entries(values).map(([name, value]) => `--${name}=${value}`);

/** A real kube-apiserver and etcd on loopback. No controllers run: objects are validated, admitted and stored. */
export class Cluster {
  readonly programs: Programs;
  readonly folder: string = mkdtempSync(join(tmpdir(), "kubeverdict-cluster-"));
  readonly kubeconfig: string = join(this.folder, "kubeconfig");
  /** The server signs this for 127.0.0.1 itself. */
  readonly certificate: string = join(this.folder, "apiserver.crt");
  readonly certificateKey: string = join(this.folder, "apiserver.key");
  private readonly token = randomUUID();
  private readonly processes: ChildProcess[] = [];
  private url = "";
  etcdUrl = "";
  private agent: Agent | undefined;

  private constructor(programs: Programs) {
    this.programs = programs;
    process.once("exit", this.stop);
  }

  static async start({ version, flags }: ClusterOptions = {}): Promise<Cluster> {
    const cluster = new Cluster(findPrograms(version));
    await cluster.launch(flags?.(cluster.folder) ?? []);
    await cluster.waitUntilReady();
    return cluster;
  }

  get serverPid(): number | undefined {
    return this.processes.find(({ spawnfile }) => spawnfile === this.programs.apiServer)?.pid;
  }

  readonly stop = (): void => {
    process.off("exit", this.stop);
    this.agent?.destroy();
    for (const child of this.processes) child.kill("SIGKILL");
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  };

  async send<Body = JsonObject>(
    method: string,
    path: string,
    body?: Json,
    headers: Record<string, string> = {},
  ): Promise<Reply<Body>> {
    this.agent ??= new Agent({ ca: readFileSync(this.certificate), keepAlive: true });
    const call = request(this.url + path, {
      method,
      agent: this.agent,
      headers: { authorization: `Bearer ${this.token}`, "content-type": "application/json", ...headers },
    });
    call.end(body === undefined ? undefined : canonicalJson(body));
    const [response] = (await once(call, "response")) as [IncomingMessage];
    const content = await text(response);
    const isJson = content.startsWith("{");
    return {
      status: response.statusCode ?? 0,
      headers: response.headers,
      body: isJson ? JSON.parse(content) : content,
    };
  }

  /** Starts a real kube-controller-manager, whose controllers each use their own ServiceAccount as in any cluster. */
  runControllers(names: readonly string[]): void {
    const flags = {
      kubeconfig: this.kubeconfig,
      controllers: names.join(),
      "use-service-account-credentials": "true",
      "leader-elect": "false",
      "secure-port": 0,
    };
    this.run(join(dirname(this.programs.apiServer), "kube-controller-manager"), asFlags(flags));
  }

  private write(name: string, content: string): string {
    writeFileSync(join(this.folder, name), content);
    return join(this.folder, name);
  }

  private run(program: string, flags: readonly string[]): void {
    const log = openSync(join(this.folder, "log"), "a");
    this.processes.push(spawn(program, flags, { stdio: ["ignore", log, log] }));
  }

  private async launch(extraFlags: readonly string[]): Promise<void> {
    const [clientPort, peerPort, securePort = 0] = await freePorts(3);
    const [client, peer] = [`http://127.0.0.1:${clientPort}`, `http://127.0.0.1:${peerPort}`];
    this.etcdUrl = client;
    this.url = `https://127.0.0.1:${securePort}`;
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const signingKey = this.write("service-account.key", String(privateKey.export({ type: "pkcs1", format: "pem" })));

    const etcdFlags = asFlags({
      "data-dir": join(this.folder, "etcd"),
      "listen-client-urls": client,
      "advertise-client-urls": client,
      "listen-peer-urls": peer,
      "initial-advertise-peer-urls": peer,
      "initial-cluster": `default=${peer}`,
      "unsafe-no-fsync": "true",
    });
    const serverFlags = asFlags({
      "etcd-servers": client,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "secure-port": securePort,
      "endpoint-reconciler-type": "none",
      "cert-dir": this.folder,
      "token-auth-file": this.write("tokens.csv", `${this.token},admin,admin,system:masters\n`),
      "authorization-mode": "RBAC",
      "allow-privileged": "true",
      // No controller creates the default ServiceAccount that this plugin looks for.
      "disable-admission-plugins": "ServiceAccount",
      "service-account-issuer": "https://kubernetes.default.svc",
      "service-account-key-file": signingKey,
      "service-account-signing-key-file": signingKey,
      "service-cluster-ip-range": "10.96.0.0/12",
    });
    this.run(this.programs.etcd, etcdFlags);
    this.run(this.programs.apiServer, [...serverFlags, ...extraFlags]);

    const kubeconfig = {
      apiVersion: "v1",
      kind: "Config",
      "current-context": "test",
      clusters: [{ name: "test", cluster: { server: this.url, "certificate-authority": this.certificate } }],
      users: [{ name: "admin", user: { token: this.token } }],
      contexts: [{ name: "test", context: { cluster: "test", user: "admin" } }],
    };
    this.write("kubeconfig", JSON.stringify(kubeconfig));
  }

  private async answers(path: string): Promise<boolean> {
    // The key is written after the certificate.
    if (!existsSync(this.certificateKey)) return false;
    const reply = await this.send("GET", path).catch(() => undefined);
    return reply?.status === 200;
  }

  private async waitUntilReady(): Promise<void> {
    const deadline = Date.now() + 120_000;
    while (Date.now() < deadline && this.processes.every((child) => child.exitCode === null)) {
      if ((await this.answers("/readyz")) && (await this.answers("/api/v1/namespaces/default"))) return;
      await sleep(200);
    }
    const log = readFileSync(join(this.folder, "log"), "utf8").slice(-3000);
    this.stop();
    throw new Error(`The API server did not become ready:\n${log}`);
  }
}
