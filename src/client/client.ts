import { setTimeout as sleep } from "node:timers/promises";
import type { Verdict } from "../engine/verdict.ts";

const TIMEOUT = 120_000;
const LONGEST_PAUSE = 30_000;

export interface Service {
  readonly url: string;
  readonly token?: string | undefined;
}

export interface Part {
  readonly part: string;
  readonly file: string;
  readonly content: string | Uint8Array<ArrayBuffer>;
}

export type Query = Readonly<Record<string, string | undefined>>;

export interface Call {
  readonly query?: Query;
  readonly body?: string | FormData;
  readonly headers?: Readonly<Record<string, string>>;
  /** In milliseconds, for each attempt. */
  readonly timeout?: number;
  /** How often to try again after 429, 5xx or no answer. Only for a call that can be repeated. */
  readonly retries?: number;
}

/** The service could not be reached, or refused the request. */
export class ServiceError extends Error {
  /** Absent when there was no answer. */
  readonly status: number | undefined;
  readonly retryAfter: number | undefined;

  constructor(message: string, response?: Response) {
    super(message);
    this.status = response?.status;
    this.retryAfter = Number(response?.headers.get("retry-after")) * 1000 || undefined;
  }
}

/** Writes a path whose inserted parts are escaped. */
export function route(fixed: TemplateStringsArray, ...parts: readonly string[]): string {
  return String.raw(fixed, ...parts.map(encodeURIComponent));
}

export function formOf(parts: readonly Part[]): FormData {
  const body = new FormData();
  for (const { part, file, content } of parts) body.append(part, new Blob([content]), file);
  return body;
}

function addressOf({ url }: Service, path: string, query: Query = {}): URL {
  const address = /^https?:\/\//i.test(url) && URL.canParse(url) ? new URL(url) : undefined;
  if (!address) throw new ServiceError(`The server must be an http or https URL, not ${JSON.stringify(url)}.`);
  if (address.username || address.password)
    throw new ServiceError("The server's URL cannot hold a password. Use a token.");
  address.pathname = address.pathname.replace(/\/+$/, "") + path;
  for (const [name, value] of Object.entries(query)) if (value !== undefined) address.searchParams.set(name, value);
  return address;
}

function headersFor(service: Service, headers: Call["headers"]): Record<string, string> {
  const token = service.token?.trim();
  // fetch would quote a bad header, and so the token, in its error.
  if (token && !/^[ -~]+$/.test(token))
    throw new ServiceError("The token holds a character that a header cannot carry.");
  return { ...headers, ...(token && { authorization: `Bearer ${token}` }) };
}

export interface Reply {
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
}

function detailIn(text: string): string {
  try {
    return String(JSON.parse(text).detail ?? "no reason was given.");
  } catch {
    return "this is not kubeverdict's answer.";
  }
}

async function attempt(address: URL, init: RequestInit, timeout: number): Promise<Reply> {
  let [response, text] = [undefined as Response | undefined, ""];
  try {
    response = await fetch(address, { ...init, redirect: "manual", signal: AbortSignal.timeout(timeout) });
    text = await response.text();
  } catch (error) {
    const { message, cause } = error as Error & { cause?: Error & { code?: string } };
    throw new ServiceError(`Cannot reach ${address.origin}: ${cause?.message || cause?.code || message}`);
  }
  const { ok, status, headers } = response;
  if (ok || status === 304) return { status, headers, text };
  throw new ServiceError(`${address.origin} answered ${status}: ${detailIn(text)}`, response);
}

/** Throws a `ServiceError` for anything but a success. */
export async function send(service: Service, method: string, path: string, call: Call = {}): Promise<Reply> {
  const { query, body, timeout = TIMEOUT, retries = 0 } = call;
  const [address, headers] = [addressOf(service, path, query), headersFor(service, call.headers)];
  for (let tries = 0; ; tries++) {
    try {
      return await attempt(address, { method, body, headers }, timeout);
    } catch (error) {
      const { status = 500, retryAfter } = error as ServiceError;
      if (tries === retries || (status < 500 && status !== 429)) throw error;
      await sleep(Math.min(retryAfter ?? 500 * 2 ** tries, LONGEST_PAUSE));
    }
  }
}

export async function ask<Answer>(service: Service, method: string, path: string, call?: Call): Promise<Answer> {
  const { text } = await send(service, method, path, call);
  try {
    return JSON.parse(text);
  } catch {
    throw new ServiceError(`${new URL(service.url).origin} did not answer with JSON. Is it kubeverdict?`);
  }
}

export async function evaluateRemotely(service: Service, query: Query, parts: readonly Part[]): Promise<Verdict> {
  const verdict = await ask<Verdict | null>(service, "POST", "/v1/evaluate", {
    query,
    body: formOf(parts),
    retries: 4,
  });
  if (verdict && Array.isArray(verdict.results)) return verdict;
  throw new ServiceError(`${new URL(service.url).origin} did not answer with a verdict. Is it kubeverdict?`);
}
