import { once } from "node:events";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { issue } from "./authority.ts";
import { change } from "./objects.ts";

export const ROOT = await issue("root");
export const INTERMEDIATE = await issue("intermediate", ROOT);
const SERVING = await issue("server", INTERMEDIATE, ["127.0.0.1", "cluster.localhost"]);

const KINDS = {
  v1: { Namespace: false, Node: false, Pod: true, ConfigMap: true, Secret: true },
  "apps/v1": { Deployment: true },
  "apiextensions.k8s.io/v1": { CustomResourceDefinition: false },
};
const PATH = /^\/apis?\/((?:[^/]+\/)??v1)(?:\/namespaces\/([^/]+)(?=\/))?(?:\/([^/]+))?(?:\/([^/]+))?$/;

const pluralOf = (kind) => `${kind.toLowerCase()}s`;
const keyOf = ({ kind, metadata }) => `${pluralOf(kind)}/${metadata.namespace ?? ""}/${metadata.name}`;

export const kubeconfigOf = (cluster, user = {}) => ({
  apiVersion: "v1",
  kind: "Config",
  "current-context": "test",
  clusters: [{ name: "test", cluster }],
  users: [{ name: "test", user }],
  contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
});

export function refuse(response, code, headers = {}) {
  const status = { apiVersion: "v1", kind: "Status", status: "Failure", code, message: `refused with ${code}` };
  return response.writeHead(code, { "content-type": "application/json", ...headers }).end(JSON.stringify(status));
}

/**
 * As much of an API server as a client needs, for one test: discovery, get, list, watch and apply, for a few kinds.
 * `intercept` sees each request first, and returns something if it has answered.
 */
export async function fakeCluster(existing = []) {
  const [objects, events, watches] = [new Map(), [], new Set()];
  const record = (type, given) => {
    const object = { ...given, metadata: { ...given.metadata, resourceVersion: String(events.length + 1) } };
    if (type === "DELETED") objects.delete(keyOf(object));
    else objects.set(keyOf(object), object);
    events.push({ type, object });
    for (const tell of watches) tell({ type, object });
    return object;
  };
  const put = (object) => record(objects.has(keyOf(object)) ? "MODIFIED" : "ADDED", object);
  for (const object of existing) put(object);

  async function answer(request, response, { pathname, searchParams: query }) {
    const send = (body) => response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (pathname === "/version") return send({ gitVersion: "v1.34.3" });
    if (pathname === "/apis") {
      const groups = Object.keys(KINDS).slice(1);
      return send({ groups: groups.map((each) => ({ name: each.split("/")[0], versions: [{ groupVersion: each }] })) });
    }
    const [, apiVersion, namespace, plural, name] = PATH.exec(pathname) ?? [];
    const kinds = Object.entries(KINDS[apiVersion] ?? {});
    const resources = kinds.map(([kind, namespaced]) => ({ name: pluralOf(kind), kind, namespaced, verbs: ["list"] }));
    if (kinds.length > 0 && !plural) return send({ resources });
    if (!resources.some((each) => each.name === plural)) return refuse(response, 404);
    if (request.headers["content-type"] === "application/apply-patch+yaml")
      return send(put(change(await json(request), { "metadata.namespace": namespace ?? null })));
    if (request.method !== "GET") return refuse(response, 405);
    const named = objects.get(`${plural}/${namespace ?? ""}/${name}`);
    if (name) return named ? send(named) : refuse(response, 404);

    const isListed = (object) => keyOf(object).startsWith(namespace ? `${plural}/${namespace}/` : `${plural}/`);
    if (query.get("watch") === "true") {
      const tell = (event) => isListed(event.object) && response.write(`${JSON.stringify(event)}\n`);
      response.on("close", () => watches.delete(tell)).flushHeaders();
      watches.add(tell);
      return events.slice(Number(query.get("resourceVersion"))).forEach(tell);
    }
    const [all, start] = [[...objects.values()].filter(isListed), Number(query.get("continue"))];
    const end = start + (Number(query.get("limit")) || Infinity);
    const metadata = { resourceVersion: String(events.length), continue: end < all.length ? String(end) : "" };
    return send({ metadata, items: all.slice(start, end) });
  }

  const tls = {
    key: SERVING.key,
    cert: SERVING.cert + INTERMEDIATE.cert,
    requestCert: true,
    rejectUnauthorized: false,
  };
  const server = createServer(tls, (request, response) => {
    const url = new URL(request.url, cluster.url);
    cluster.requests.push({ url, headers: request.headers, client: request.socket.getPeerCertificate().subject?.CN });
    if (!cluster.intercept?.(url, response)) answer(request, response, url);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  const entry = { server: `https://127.0.0.1:${port}`, "certificate-authority-data": btoa(ROOT.cert) };
  const cluster = {
    port,
    entry,
    url: entry.server,
    kubeconfig: kubeconfigOf(entry, { token: "token" }),
    requests: [],
    put,
    remove: (object) => record("DELETED", object),
    dropConnections: () => server.closeAllConnections(),
  };
  return cluster;
}
