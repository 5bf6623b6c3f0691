import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:https";
import { join } from "node:path";
import { afterAll } from "vitest";

/**
 * Starts the agent anew behind a proxy of the API server, so that it loses every race. While `holds` says so of a
 * request's address, what the server sends for it waits. `requests` has every address.
 */
export async function behindLaggingApi(guarded) {
  const { cluster, agent } = guarded;
  const kubeconfig = JSON.parse(readFileSync(join(agent.folder, "kubeconfig"), "utf8"));
  const { server: target } = kubeconfig.clusters[0].cluster;
  const [cert, key] = [cluster.certificate, cluster.certificateKey].map((file) => readFileSync(file));
  const [replies, requests] = [new Map(), []];
  let holds = (_) => false;
  const steer = (url, reply) => (holds(url) ? reply.pause() : reply.resume());

  const server = createServer({ cert, key }, (incoming, response) => {
    const { method, url, headers } = incoming;
    requests.push(url);
    const call = request(target + url, { method, headers, ca: cert }, (reply) => {
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.on("data", (chunk) => response.write(chunk)).on("end", () => response.end());
      replies.set(
        reply.on("close", () => replies.delete(reply)).on("error", () => {}),
        url,
      );
      steer(url, reply);
    });
    incoming.pipe(call.on("error", () => response.destroy()));
    response.on("close", () => call.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterAll(() => server.close().closeAllConnections());

  kubeconfig.clusters[0].cluster.server = `https://127.0.0.1:${server.address().port}`;
  const file = join(cluster.folder, "lagging-kubeconfig");
  writeFileSync(file, JSON.stringify(kubeconfig));
  await agent.stop();
  await guarded.startAgent({ flags: [`--kubeconfig=${file}`] });
  return {
    requests,
    hold(test) {
      holds = test;
      for (const [reply, url] of replies) steer(url, reply);
    },
  };
}

export const isWatch = (url) => url.includes("watch=true");
