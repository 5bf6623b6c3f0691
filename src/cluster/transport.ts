import { once } from "node:events";
import { type Agent, type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { checkServerIdentity, type PeerCertificate } from "node:tls";
import { toJsonText } from "../manifest/json-text.ts";
import type { JsonObject } from "../primitives/json.ts";
import type { Credentials } from "./credentials.ts";
import type { Connection } from "./kubeconfig.ts";
import { agentThrough, hostOf } from "./proxy.ts";

// As in client-go.
const RETRIES = 10;
const PAUSE_AFTER_RESET = 1000;

export interface Call {
  readonly query?: Readonly<Record<string, string>>;
  readonly body?: JsonObject;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal | undefined;
}

/** How long to wait before the same request is sent again, if the server asks for that. */
function pauseAfter({ statusCode = 0, headers }: IncomingMessage): number | undefined {
  const seconds = headers["retry-after"] ?? "";
  return (statusCode === 429 || statusCode >= 500) && /^\d+$/.test(seconds) ? Number(seconds) * 1000 : undefined;
}

/** Carries requests to an API server. */
export class Transport {
  private readonly connection: Connection;
  private readonly agent: Agent | undefined;
  private readonly trust: object;

  constructor(connection: Connection) {
    const { server, ca, servername, isInsecure, proxy } = connection;
    this.connection = connection;
    this.agent = proxy === undefined ? undefined : agentThrough(proxy);
    this.trust = {
      ca,
      servername,
      rejectUnauthorized: !isInsecure,
      // For Go any certificate of the bundle ends a chain, and for OpenSSL only a root does.
      allowPartialTrustChain: true,
      // In a tunnel to an IP address, Node would look for the proxy's name.
      ...(proxy && {
        checkServerIdentity: (_: string, peer: PeerCertificate) =>
          checkServerIdentity(servername ?? hostOf(new URL(server)), peer),
      }),
    };
  }

  /** The last answer, whatever its status. `timeout` is how long the server may be silent, in milliseconds. */
  async request(method: string, path: string, call: Call, timeout: number): Promise<IncomingMessage> {
    const { login } = this.connection;
    for (let retries = 0; ; retries++) {
      const credentials = await login?.credentials();
      const response = await this.attempt(method, path, call, timeout, credentials).catch((error) => {
        // Only a read is sure to be safe to repeat.
        if (method === "GET" && error.code === "ECONNRESET" && retries < RETRIES) return undefined;
        throw error;
      });
      if (credentials && response?.statusCode === 401) login?.forget(credentials);
      const pause = response ? pauseAfter(response) : PAUSE_AFTER_RESET;
      if (response && (pause === undefined || retries === RETRIES)) return response;
      response?.resume();
      await sleep(pause, undefined, { signal: call.signal });
    }
  }

  private async attempt(
    method: string,
    path: string,
    { query, body, headers, signal }: Call,
    timeout: number,
    { authorization, cert, key }: Partial<Credentials> = {},
  ): Promise<IncomingMessage> {
    const url = `${this.connection.server.replace(/\/+$/, "")}${path}${query ? `?${new URLSearchParams(query)}` : ""}`;
    const request = (/^http:/i.test(url) ? plainRequest : secureRequest)(url, {
      method,
      headers: {
        accept: "application/json",
        "content-type": "application/json",
        ...(authorization && { authorization }),
        ...this.connection.headers,
        ...headers,
      },
      ...{ ...this.trust, agent: this.agent, cert, key, signal, timeout },
    });
    // A request that still waits for a proxy's tunnel has no socket, and so neither a timer nor an error of its own.
    const timer = setTimeout(() => request.emit("error", new Error("it does not answer")), timeout);
    request.on("timeout", () => request.destroy(new Error("it does not answer"))).on("error", () => request.destroy());
    request.end(body && toJsonText(body));
    const [response] = await once(request, "response").finally(() => clearTimeout(timer));
    return response;
  }
}
