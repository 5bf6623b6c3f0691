import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const SERVICE = "/twirp/github.actions.results.api.v1.CacheService/";

/** The Actions cache, as actions/toolkit calls it. `env` has what the runner would set. */
export async function cacheService() {
  const service = { entries: new Map(), outage: undefined };
  const server = createServer(async (request, response) => {
    const { url, method, headers } = request;
    const body = await buffer(request);
    const answer = (status, content) => response.writeHead(status).end(content);
    if (service.outage) return answer(service.outage);
    if (url.startsWith("/blob/")) {
      const entry = service.entries.get(url);
      // Storage refuses a signed address that comes with a token too.
      if (headers.authorization) return answer(401);
      if (method === "GET") return answer(200, entry.content);
      entry.content = body;
      return answer(headers["x-ms-blob-type"] === "BlockBlob" ? 201 : 400);
    }
    if (headers.authorization !== "Bearer runtime-token") return answer(401);
    const { key, version, size_bytes } = JSON.parse(body);
    const path = `/blob/${key}/${version}`;
    const [entry, address] = [service.entries.get(path), `http://${headers.host}${path}`];
    const replies = {
      GetCacheEntryDownloadURL: () => entry?.isFinal && { signed_download_url: address },
      CreateCacheEntry: () => !entry && service.entries.set(path, {}) && { signed_upload_url: address },
      FinalizeCacheEntryUpload: () =>
        String(entry.content.length) === size_bytes && Object.assign(entry, { isFinal: true }) && { entry_id: "1" },
    };
    const reply = replies[url.slice(SERVICE.length)]();
    answer(200, JSON.stringify({ ok: Boolean(reply), ...reply }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  const env = {
    ACTIONS_CACHE_SERVICE_V2: "True",
    ACTIONS_RESULTS_URL: `http://127.0.0.1:${server.address().port}/`,
    ACTIONS_RUNTIME_TOKEN: "runtime-token",
  };
  return Object.assign(service, { env });
}
