import { once } from "node:events";
import { createServer as createPlainServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createServer as createSecureServer, type Server as SecureServer } from "node:https";
import { readReview } from "../engine/admit.ts";
import { InputError, LimitError } from "../primitives/errors.ts";
import { LIMITS } from "../primitives/limits.ts";
import { CANARY_PATH, canaryAnswer } from "./canary.ts";
import { NotReady } from "./current-ruling.ts";
import { log } from "./log.ts";
import type { Metrics } from "./metrics.ts";
import type { Reviewer } from "./reviewer.ts";
import type { SelfCheck } from "./self-check.ts";

const DEFAULT_DEADLINE_SECONDS = 10;
/** Longer than the API server keeps an idle connection, so that it is the one to close. */
const KEEP_ALIVE = 120_000;
/** As long as the API server waits for a review. */
const LAST_REVIEWS = 5000;

export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

async function bodyOf(request: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LIMITS.bodyBytes) throw new LimitError("The review is too large.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

const pathOf = ({ url = "" }: IncomingMessage): string => url.replace(/\?.*/s, "");

function reply(response: ServerResponse, answer: object): void {
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(answer));
}

function statusOf(error: unknown): number {
  if (error instanceof NotReady) return 503;
  return error instanceof InputError ? 400 : error instanceof LimitError ? 413 : 500;
}

export function webhookServer(keyPair: KeyPair, reviewer: Reviewer, check: SelfCheck, metrics: Metrics): SecureServer {
  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    if (request.method !== "POST") return void response.writeHead(405, { allow: "POST" }).end();
    const stopTimer = metrics.reviews.startTimer();
    try {
      const body = await bodyOf(request);
      if (pathOf(request).endsWith(CANARY_PATH))
        return reply(response, canaryAnswer(readReview(body).review, check.report()));
      const seconds = Number(/[?&]timeout=(\d+)s/.exec(request.url ?? "")?.[1]) || DEFAULT_DEADLINE_SECONDS;
      const { answer, judgedBy } = await reviewer.review(body, seconds * 1000);
      reply(response, answer);
      stopTimer({ judged_by: judgedBy, allowed: String(answer.response.allowed) });
    } catch (error) {
      metrics.failures.inc();
      log("warn", `A review got no verdict: ${(error as Error).message}`);
      response
        .writeHead(statusOf(error), { "content-type": "text/plain", connection: "close" })
        .end((error as Error).message);
    }
  };
  return createSecureServer({ ...keyPair, keepAliveTimeout: KEEP_ALIVE }, answer);
}

/** For the kubelet and for Prometheus. */
export function statusServer(isReady: () => boolean, { registry }: Metrics): Server {
  return createPlainServer(async (request, response) => {
    const path = pathOf(request);
    if (path === "/metrics")
      response.writeHead(200, { "content-type": registry.contentType }).end(await registry.metrics());
    else if (path === "/healthz" || path === "/readyz")
      response.writeHead(path === "/healthz" || isReady() ? 200 : 503).end();
    else response.writeHead(404).end();
  });
}

/** Lets reviews end. A connection that has never carried one does not count as idle, and must not hold up the stop. */
export async function close(server: Server): Promise<void> {
  const sweeper = setInterval(() => server.closeIdleConnections(), 100);
  await once(server.close(), "close", { signal: AbortSignal.timeout(LAST_REVIEWS) }).catch(() => {});
  clearInterval(sweeper);
  server.closeAllConnections();
}
