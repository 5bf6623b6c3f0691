import { randomUUID } from "node:crypto";
import type { Cluster } from "../scripts/cluster/cluster.ts";
import { metadataOf } from "../src/kubernetes/identity.ts";
import type { JsonObject } from "../src/primitives/json.ts";

export const NAMESPACES = 2000;
export const WORKLOADS = 5000;
export const REPLICAS = 10;
/** Half of the 500 MB is one tenant's, so that a single page of the list is 250 MB. */
const LARGE_MAPS = { amount: 250, bytes: 1_000_000 };
const SMALL_MAPS = { amount: WORKLOADS, bytes: 50_000 };
export const CONFIG_MAPS: number = LARGE_MAPS.amount + SMALL_MAPS.amount;

/** What etcd takes in one transaction. */
const [MOST_PUTS, MOST_BYTES] = [128, 1_000_000];
const WRITERS = 4;

export const namespaceAt = (index: number): string => `team-${index % NAMESPACES}-production`;
export const appAt = (index: number): string => `checkout-${index}`;

export function templateOf(app: string): { metadata: JsonObject; spec: JsonObject } {
  const labels = {
    "app.kubernetes.io/name": app,
    "app.kubernetes.io/instance": `${app}-main`,
    "app.kubernetes.io/version": "1.27.3",
    "app.kubernetes.io/managed-by": "Helm",
    "pod-template-hash": "7d9c5b6f48",
  };
  const container = {
    name: "web",
    image: "registry.example.com/shop/web:1.27.3",
    ports: [
      { name: "http", containerPort: 8080 },
      { name: "metrics", containerPort: 9090 },
    ],
    env: Array.from({ length: 10 }, (_, index) => ({ name: `SETTING_${index}`, value: `the value of ${index}` })),
    envFrom: [{ configMapRef: { name: app } }],
    resources: { requests: { cpu: "100m", memory: "128Mi" } },
    readinessProbe: { httpGet: { path: "/ready", port: "http" } },
  };
  return { metadata: { labels }, spec: { containers: [container] } };
}

type Entry = readonly [key: string, json: string];
type Model = (name: string, namespace?: string, app?: string) => Entry;

/** Gives copies of what the server makes of an object, with its defaults and its managedFields. */
async function modelOf(cluster: Cluster, path: string, object: JsonObject): Promise<Model> {
  const named = { ...object, metadata: { ...metadataOf(object), name: "a-name" } };
  const { status, body } = await cluster.send("POST", `${path}?dryRun=All`, named);
  if (status !== 201) throw new Error(`The API server refused a model: ${body.message}`);
  const text = JSON.stringify(body);
  return (name, namespace = "", app = "") => [
    ["/registry", path.split("/").at(-1), namespace, name].filter(Boolean).join("/"),
    text
      .replace('"namespace":"default"', `"namespace":"${namespace}"`)
      .replace(String(metadataOf(body).uid), randomUUID())
      .replaceAll("a-name", name)
      .replaceAll("an-app", app),
  ];
}

async function* objectsOf(cluster: Cluster): AsyncGenerator<Entry> {
  const template = templateOf("an-app");
  const spec = { replicas: REPLICAS, selector: { matchLabels: template.metadata.labels ?? {} }, template };
  const namespace = await modelOf(cluster, "/api/v1/namespaces", { metadata: { labels: { stage: "production" } } });
  const deployment = await modelOf(cluster, "/apis/apps/v1/namespaces/default/deployments", { spec });
  const replicaSet = await modelOf(cluster, "/apis/apps/v1/namespaces/default/replicasets", { spec });
  const pod = await modelOf(cluster, "/api/v1/namespaces/default/pods", template);
  const mapOf = ({ bytes }: typeof LARGE_MAPS): Promise<Model> =>
    modelOf(cluster, "/api/v1/namespaces/default/configmaps", {
      data: { mode: "fast", "app.yaml": "x".repeat(bytes) },
    });
  const [largeMap, smallMap] = [await mapOf(LARGE_MAPS), await mapOf(SMALL_MAPS)];

  for (let index = 0; index < NAMESPACES; index++) yield namespace(namespaceAt(index));
  for (let index = 0; index < LARGE_MAPS.amount; index++) yield largeMap(`large-${index}`, namespaceAt(0));
  for (let index = 0; index < WORKLOADS; index++) {
    const [app, where] = [appAt(index), namespaceAt(index)];
    yield smallMap(app, where);
    yield deployment(app, where, app);
    yield replicaSet(`${app}-7d9c5b6f48`, where, app);
    for (let replica = 0; replica < REPLICAS; replica++) yield pod(`${app}-7d9c5b6f48-x7kq${replica}`, where, app);
  }
}

/** Writes straight to etcd, where the API server finds the objects. Creating each would take many times as long. */
export async function fill(cluster: Cluster): Promise<void> {
  const objects = objectsOf(cluster);
  await Promise.all(Array.from({ length: WRITERS }, () => write(cluster, objects)));
}

async function write(cluster: Cluster, objects: AsyncIterable<Entry>): Promise<void> {
  let [puts, bytes] = [[] as object[], 0];
  const flush = async (): Promise<void> => {
    const reply = await fetch(`${cluster.etcdUrl}/v3/kv/txn`, {
      method: "POST",
      body: JSON.stringify({ success: puts }),
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`etcd refused the objects: ${text}`);
    [puts, bytes] = [[], 0];
  };
  for await (const [key, json] of objects) {
    const value = Buffer.from(json);
    if (puts.length === MOST_PUTS || (bytes > 0 && bytes + value.length > MOST_BYTES)) await flush();
    puts.push({ requestPut: { key: btoa(key), value: value.toString("base64") } });
    bytes += value.length;
  }
  await flush();
}
