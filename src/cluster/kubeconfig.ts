import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { readDocuments } from "../manifest/document.ts";
import { Source } from "../manifest/source.ts";
import { InputError } from "../primitives/errors.ts";
import { type JsonObject, listOrEmpty, objectOrEmpty, objectsIn, stringOrEmpty, textOf } from "../primitives/json.ts";
import { quote } from "../primitives/wording.ts";

const ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
/** A token from a plugin or a file is fetched again after this long. */
const CREDENTIAL_LIFE = 60_000;

export interface Credentials {
  readonly token?: string | undefined;
  readonly cert?: string | undefined;
  readonly key?: string | undefined;
}

export interface Connection {
  readonly server: string;
  readonly ca?: string | undefined;
  readonly servername?: string | undefined;
  readonly isInsecure?: boolean;
  readonly namespace?: string | undefined;
  credentials(): Promise<Credentials>;
}

export interface ClusterOptions {
  readonly kubeconfig?: string | undefined;
  readonly context?: string | undefined;
}

function readFile(path: string): Source {
  if (!existsSync(path)) throw new InputError(`Cannot open ${path}: no such file.`);
  return new Source(path, readFileSync(path));
}

function readConfig(path: string): JsonObject {
  const [document] = readDocuments(readFile(path));
  if (document && "problem" in document)
    throw new InputError(`${path} is not a kubeconfig. ${document.problem.message}`);
  return objectOrEmpty(document?.value);
}

/** An entry of a kubeconfig, whose paths count from its own file. */
interface Entry {
  readonly fields: JsonObject;
  readonly folder: string;
}

/** A field that is given either in base64 or as a file. */
function pemOf({ fields, folder }: Entry, name: string): string | undefined {
  const [data, path] = [stringOrEmpty(fields[`${name}-data`]), stringOrEmpty(fields[name])];
  if (data) return Buffer.from(data, "base64").toString();
  return path ? readFile(resolve(folder, path)).text : undefined;
}

async function runPlugin({ command, args, env, apiVersion }: JsonObject, folder: string): Promise<Credentials> {
  const program = stringOrEmpty(command);
  const variables = Object.fromEntries(objectsIn(env).map(({ name, value }) => [name, value]));
  const KUBERNETES_EXEC_INFO = JSON.stringify({ apiVersion, kind: "ExecCredential", spec: { interactive: false } });
  try {
    const path = /[\\/]/.test(program) ? resolve(folder, program) : program;
    const { stdout } = await promisify(execFile)(path, listOrEmpty(args).map(textOf), {
      env: { ...process.env, ...variables, KUBERNETES_EXEC_INFO },
    });
    const { token, clientCertificateData: cert, clientKeyData: key } = JSON.parse(stdout).status;
    return { token, cert, key };
  } catch (error) {
    const { stderr, code } = error as { stderr?: string; code?: string };
    throw new InputError(
      `The credential plugin ${program} failed: ${stderr?.trim() || code || "its output is not an ExecCredential"}`,
    );
  }
}

async function credentialsOf(user: Entry): Promise<Credentials> {
  const { exec, token, tokenFile } = user.fields;
  if (exec) return runPlugin(objectOrEmpty(exec), user.folder);
  return {
    token:
      stringOrEmpty(token) ||
      (tokenFile ? readFile(resolve(user.folder, stringOrEmpty(tokenFile))).text.trim() : undefined),
    cert: pemOf(user, "client-certificate"),
    key: pemOf(user, "client-key"),
  };
}

function renewing(user: Entry): Connection["credentials"] {
  let held: { credentials: Credentials; until: number } | undefined;
  return async () => {
    if (!held || held.until < Date.now())
      held = { credentials: await credentialsOf(user), until: Date.now() + CREDENTIAL_LIFE };
    return held.credentials;
  };
}

function fromFiles(paths: readonly string[], contextName: string | undefined): Connection {
  const configs = paths.map((path) => ({ config: readConfig(path), folder: dirname(resolve(path)) }));
  // Of several files, the first that has a name counts.
  const entry = (kind: string, name: string): Entry => {
    for (const { config, folder } of configs) {
      const found = objectsIn(config[`${kind}s`]).find((each) => each.name === name);
      if (found) return { fields: objectOrEmpty(found[kind]), folder };
    }
    if (kind === "user" && name === "") return { fields: {}, folder: "" };
    throw new InputError(
      name === "" ? `The kubeconfig names no ${kind}.` : `The kubeconfig has no ${kind} ${quote(name)}.`,
    );
  };
  const current = configs.map(({ config }) => stringOrEmpty(config["current-context"])).find(Boolean) ?? "";
  const context = entry("context", contextName ?? current).fields;
  const [cluster, user] = [
    entry("cluster", stringOrEmpty(context.cluster)),
    entry("user", stringOrEmpty(context.user)),
  ];
  const unsupported = ["proxy-url", "auth-provider", "username", "as"].find(
    (name) => cluster.fields[name] ?? user.fields[name],
  );
  if (unsupported)
    throw new InputError(`kubeverdict cannot follow ${unsupported} in a kubeconfig. Point one at kubectl proxy.`);
  return {
    server: stringOrEmpty(cluster.fields.server),
    ca: pemOf(cluster, "certificate-authority"),
    servername: stringOrEmpty(cluster.fields["tls-server-name"]) || undefined,
    isInsecure: cluster.fields["insecure-skip-tls-verify"] === true,
    namespace: stringOrEmpty(context.namespace) || undefined,
    credentials: renewing(user),
  };
}

/** Finds the cluster as kubectl does: by the flag, KUBECONFIG, the home folder, or the Pod's own account. */
export function connectionFor({ kubeconfig, context }: ClusterOptions): Connection {
  const { KUBECONFIG, KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
  const paths = kubeconfig
    ? [kubeconfig]
    : (KUBECONFIG?.split(delimiter) ?? [join(homedir(), ".kube", "config")]).filter(existsSync);
  if (paths.length > 0) return fromFiles(paths, context);
  if (!host) throw new InputError("There is no kubeconfig. Give --kubeconfig, or set KUBECONFIG.");
  return {
    server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
    ca: readFile(join(ACCOUNT, "ca.crt")).text,
    namespace: readFile(join(ACCOUNT, "namespace")).text.trim(),
    credentials: renewing({ fields: { tokenFile: "token" }, folder: ACCOUNT }),
  };
}
