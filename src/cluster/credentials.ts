import { InputError } from "../primitives/errors.ts";
import { isObject, type JsonObject } from "../primitives/json.ts";
import type { ConfigEntry } from "./config-entry.ts";
import { runPlugin } from "./credential-plugin.ts";

/** Files are read again after this long, because the kubelet replaces a Pod's token. */
const FILES_HOLD = 60_000;

export interface Credentials {
  readonly authorization?: string | undefined;
  readonly cert?: string | undefined;
  readonly key?: string | undefined;
  /** When to get them again, in milliseconds since 1970. */
  readonly until: number;
}

/** The file has the newer token, and `token` stands in when it cannot be read. */
function tokenOf(user: ConfigEntry): string | undefined {
  try {
    return user.file("tokenFile")?.trim() || user.text("token");
  } catch (error) {
    if (user.text("token")) return user.text("token");
    throw error;
  }
}

async function credentialsOf(user: ConfigEntry, cluster: JsonObject): Promise<Credentials> {
  const { exec } = user.fields;
  const [token, username, cert] = [tokenOf(user), user.text("username"), user.pem("client-certificate")];
  if (!token && !username && !cert && isObject(exec)) return runPlugin(exec, user.folder, cluster);
  const key = cert && user.pem("client-key");
  if (cert && !key) throw new InputError("The kubeconfig's user has a client-certificate, and no client-key.");
  const basic = username && `Basic ${Buffer.from(`${username}:${user.text("password") ?? ""}`).toString("base64")}`;
  return { authorization: token ? `Bearer ${token}` : basic, cert, key, until: Date.now() + FILES_HOLD };
}

/** A user's credentials, kept until they expire. Concurrent calls share one run of a plugin, which may open a browser. */
export class Login {
  private readonly user: ConfigEntry;
  private readonly cluster: JsonObject;
  private held: Credentials | undefined;
  private pending: Promise<Credentials> | undefined;

  constructor(user: ConfigEntry, cluster: JsonObject = {}) {
    this.user = user;
    this.cluster = cluster;
  }

  async credentials(): Promise<Credentials> {
    if (this.held && this.held.until > Date.now()) return this.held;
    this.pending ??= credentialsOf(this.user, this.cluster).finally(() => {
      this.pending = undefined;
    });
    this.held = await this.pending;
    return this.held;
  }

  /** For when the server no longer takes them. */
  forget(credentials: Credentials): void {
    if (this.held === credentials) this.held = undefined;
  }
}
