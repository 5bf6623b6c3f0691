import { once } from "node:events";
import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { metadataOf } from "../kubernetes/identity.ts";
import { fromJsonText, toJsonText } from "../manifest/json-text.ts";
import { InputError } from "../primitives/errors.ts";
import { type Json, type JsonObject, objectOrEmpty, stringOrEmpty } from "../primitives/json.ts";
import { parseRelease, type Release } from "../primitives/release.ts";
import type { Connection } from "./kubeconfig.ts";
import { readList } from "./list-items.ts";

const TIMEOUT = 60_000;
const PAGE_SIZE = 500;
/** The server ends a watch after this long, so one that stays silent for longer is dead. */
export const WATCH_SECONDS = 60;

/** The API server could not be reached, or refused. */
export class ClusterError extends InputError {
  /** Absent when there was no answer. */
  readonly status: number | undefined;
  /** Those of the Status that the server answered with. */
  readonly details: JsonObject;

  constructor(message: string, status?: number, details?: Json) {
    super(message);
    this.status = status;
    this.details = objectOrEmpty(details);
  }
}

/** Where the objects of a kind are. */
export interface Resource {
  readonly apiVersion: string;
  readonly kind: string;
  readonly resource: string;
  readonly namespaced: boolean;
}

export interface Listing {
  readonly objects: JsonObject[];
  readonly resourceVersion: string;
}

interface Call {
  readonly query?: Readonly<Record<string, string>>;
  readonly body?: JsonObject;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal | undefined;
}

export function pathOf(
  { apiVersion, resource }: Pick<Resource, "apiVersion" | "resource">,
  namespace?: string,
): string {
  const prefix = apiVersion.includes("/") ? "apis" : "api";
  return `/${prefix}/${apiVersion}${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ""}/${resource}`;
}

function parsed(content: string): JsonObject | undefined {
  try {
    return fromJsonText(content) as JsonObject;
  } catch {
    return undefined;
  }
}

/** The little of the Kubernetes API that reading a cluster takes. */
export class ClusterApi {
  readonly connection: Connection;

  constructor(connection: Connection) {
    this.connection = connection;
  }

  async send(method: string, path: string, call: Call = {}): Promise<JsonObject> {
    const body = parsed(await text(await this.open(method, path, call, TIMEOUT)).catch(() => ""));
    if (body) return body;
    throw new ClusterError(`${this.connection.server} did not answer ${path} with whole JSON.`);
  }

  /** Server-side apply, as the one manager of the object. */
  apply(collection: string, object: JsonObject): Promise<JsonObject> {
    const path = `${collection}/${encodeURIComponent(stringOrEmpty(metadataOf(object).name))}`;
    const headers = { "content-type": "application/apply-patch+yaml" };
    return this.send("PATCH", path, { query: { fieldManager: "kubeverdict", force: "true" }, body: object, headers });
  }

  async release(): Promise<Release> {
    const { gitVersion } = await this.send("GET", "/version");
    const release = parseRelease(stringOrEmpty(gitVersion));
    if (release === undefined) throw new ClusterError(`The cluster gives its version as ${toJsonText(gitVersion)}.`);
    return release;
  }

  /** Only what `keep` makes of each object is held, so a listing may be far larger than memory. */
  async list(
    resource: Resource,
    namespace?: string,
    { query, signal }: Call = {},
    keep = (object: JsonObject): JsonObject => object,
  ): Promise<Listing> {
    const { apiVersion, kind } = resource;
    const objects: JsonObject[] = [];
    for (let next = ""; ; ) {
      const call = { query: { ...query, limit: String(PAGE_SIZE), continue: next }, signal };
      const path = pathOf(resource, namespace);
      // The items of a built-in list have no kind of their own.
      const page = await readList(await this.open("GET", path, call, TIMEOUT), (item) =>
        objects.push(keep({ apiVersion, kind, ...item })),
      );
      if (!page) throw new ClusterError(`${this.connection.server} did not answer ${path} with whole JSON.`);
      next = stringOrEmpty(metadataOf(page).continue);
      if (next === "") return { objects, resourceVersion: stringOrEmpty(metadataOf(page).resourceVersion) };
    }
  }

  /** Ends when the server does. An event of the type ERROR is thrown. */
  async *watch(
    resource: Resource,
    namespace: string | undefined,
    resourceVersion: string,
    signal: AbortSignal,
  ): AsyncGenerator<{ type: string; object: JsonObject }> {
    const query = {
      watch: "true",
      allowWatchBookmarks: "true",
      resourceVersion,
      timeoutSeconds: String(WATCH_SECONDS),
    };
    const response = await this.open(
      "GET",
      pathOf(resource, namespace),
      { query, signal },
      (WATCH_SECONDS + 15) * 1000,
    );
    try {
      for await (const line of createInterface(response)) {
        const event = parsed(line) as { type: string; object: JsonObject } | undefined;
        if (!event) throw new ClusterError("A watch was cut off in the middle of an event.");
        if (event.type === "ERROR")
          throw new ClusterError(stringOrEmpty(event.object.message), Number(event.object.code));
        yield event;
      }
    } finally {
      response.destroy();
    }
  }

  private async open(
    method: string,
    path: string,
    { query, body, headers, signal }: Call,
    timeout: number,
  ): Promise<IncomingMessage> {
    const { server, ca, servername, isInsecure } = this.connection;
    const { token, cert, key } = await this.connection.credentials();
    let response: IncomingMessage;
    try {
      const url = `${server.replace(/\/+$/, "")}${path}${query ? `?${new URLSearchParams(query)}` : ""}`;
      const call = (url.startsWith("http:") ? plainRequest : secureRequest)(url, {
        method,
        headers: {
          accept: "application/json",
          "content-type": "application/json",
          ...(token && { authorization: `Bearer ${token}` }),
          ...headers,
        },
        ...{ ca, cert, key, servername, rejectUnauthorized: !isInsecure, signal, timeout },
      });
      call.on("timeout", () => call.destroy(new Error("it does not answer"))).on("error", () => {});
      call.end(body && toJsonText(body));
      [response] = await once(call, "response");
    } catch (error) {
      throw new ClusterError(
        `Cannot reach ${server}: ${(error as Error).message || (error as NodeJS.ErrnoException).code}`,
      );
    }
    const status = response.statusCode ?? 0;
    if (status < 300) return response;
    const { message = `${status} for ${path}`, details } = parsed(await text(response).catch(() => "")) ?? {};
    throw new ClusterError(`The cluster answered: ${message}`, status, details);
  }
}
