import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

const HOP_HEADERS = ["connection", "content-encoding", "content-length", "host", "keep-alive", "transfer-encoding"];
const endToEnd = (entries) => [...entries].filter(([name]) => !HOP_HEADERS.includes(name));

/**
 * Stands between an agent and the service. `traffic` has every request, with its status once it is answered.
 * `intercept` may be set to a function of such a request: the request waits for it, and a `Response` that it gives
 * takes the place of the service's.
 */
export async function startRelay(target) {
  const relay = { url: "", traffic: [], intercept: undefined, stop: undefined };
  const server = createServer(async (request, response) => {
    const { method, url } = request;
    try {
      const seen = { method, url, body: String(await buffer(request)), status: undefined };
      relay.traffic.push(seen);
      const headers = endToEnd(Object.entries(request.headers));
      const own = await relay.intercept?.(seen);
      const reply =
        own instanceof Response ? own : await fetch(target + url, { method, headers, body: seen.body || undefined });
      const text = await reply.text();
      seen.status = reply.status;
      response.writeHead(reply.status, Object.fromEntries(endToEnd(reply.headers))).end(text);
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  relay.url = `http://127.0.0.1:${server.address().port}`;
  relay.stop = () => server.close().closeAllConnections();
  return relay;
}

/** For `intercept`: the request is never answered. */
export const hang = () => new Promise(() => {});
