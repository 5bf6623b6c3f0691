import type { Verdict } from "../engine/verdict.ts";

const TIMEOUT_SECONDS = 120;

export interface Service {
  readonly url: string;
  readonly token?: string | undefined;
}

export interface Part {
  readonly part: string;
  readonly file: string;
  readonly content: string;
}

export type Query = Readonly<Record<string, string | undefined>>;

/** The service could not be reached, or refused the request. */
export class ServiceError extends Error {}

function addressOf({ url }: Service, path: string, query: Query): URL {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new ServiceError(`The server must be an http or https URL, not ${JSON.stringify(url)}.`);
  }
  const address = new URL(url);
  address.pathname = address.pathname.replace(/\/+$/, "") + path;
  for (const [name, value] of Object.entries(query)) if (value !== undefined) address.searchParams.set(name, value);
  return address;
}

async function send(service: Service, address: URL, init: RequestInit): Promise<Response> {
  const token = service.token?.trim();
  // fetch would quote a bad header, and so the token, in its error.
  if (token && !/^[ -~]+$/.test(token))
    throw new ServiceError("The token holds a character that a header cannot carry.");
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  try {
    return await fetch(address, {
      ...init,
      headers,
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
    });
  } catch (error) {
    const { message, cause } = error as Error & { cause?: Error & { code?: string } };
    throw new ServiceError(`Cannot reach ${address.origin}: ${cause?.message || cause?.code || message}`);
  }
}

export async function evaluateRemotely(service: Service, query: Query, parts: readonly Part[]): Promise<Verdict> {
  const body = new FormData();
  for (const { part, file, content } of parts) body.append(part, new Blob([content]), file);
  const address = addressOf(service, "/v1/evaluate", query);
  const response = await send(service, address, { method: "POST", body });
  const reply = (await response.json().catch(() => undefined)) as (Verdict & { detail?: string }) | undefined;
  if (response.ok && Array.isArray(reply?.results)) return reply;
  throw new ServiceError(`${address.origin} answered ${response.status}: ${reply?.detail ?? "this is not a verdict."}`);
}
