import { setTimeout as sleep } from "node:timers/promises";
import { pathOf } from "../../src/cluster/api.ts";
import { metadataOf, nameOf, namespaceOf } from "../../src/kubernetes/identity.ts";
import { Catalog } from "../../src/kubernetes/kinds.ts";
import { type JsonObject, objectOrEmpty, objectsIn, stringOrEmpty } from "../../src/primitives/json.ts";
import { parseRelease, type Release } from "../../src/primitives/release.ts";
import { Cluster, type Reply } from "./cluster.ts";

export interface Answer {
  readonly allowed: boolean;
  /** Why it was refused, or the warnings. */
  readonly message: string;
  readonly causes: readonly JsonObject[];
}

/** With these on, an object that is stored for one question would decide the next, or make the server call out. */
const STATEFUL_PLUGINS = [
  "LimitRanger",
  "MutatingAdmissionWebhook",
  "NamespaceLifecycle",
  "ResourceQuota",
  "ValidatingAdmissionPolicy",
  "ValidatingAdmissionWebhook",
];

const DRY_RUN = "?dryRun=All&fieldValidation=Strict";
const APPLY = { "content-type": "application/apply-patch+yaml" };
const MERGE = { "content-type": "application/merge-patch+json" };

function toAnswer({ status, headers, body }: Reply): Answer {
  const allowed = status < 300;
  const message = allowed ? (headers.warning ?? "") : stringOrEmpty(body.message) || `${status} ${body}`;
  return { allowed, message, causes: objectsIn(objectOrEmpty(body.details).causes) };
}

/** Some bad input makes the server's handler panic, and hang up. */
function panicked(error: NodeJS.ErrnoException): Answer {
  if (error.code !== "ECONNRESET") throw error;
  return { allowed: false, message: "The server hung up.", causes: [] };
}

/** A CRD is established, or never will be. */
function isSettled({ body }: Reply): boolean {
  const conditions = objectsIn(objectOrEmpty(body.status).conditions);
  return conditions.some(
    ({ type, status, reason }) =>
      (type === "Established" && (status === "True" || reason === "InvalidCABundle")) ||
      (type === "NamesAccepted" && status === "False"),
  );
}

/** A dry run allocates no node port, and so passes one that cannot exist. A real request is refused, and stores nothing. */
function needsRealRequest({ kind, spec }: JsonObject): boolean {
  const { type, ports } = objectOrEmpty(spec);
  const isImpossible = ({ nodePort }: JsonObject): boolean => Number(nodePort) < 0 || Number(nodePort) > 65535;
  return kind === "Service" && (type === "NodePort" || type === "LoadBalancer") && objectsIn(ports).some(isImpossible);
}

/** Asks a real API server what it makes of objects. */
export class Oracle {
  readonly release: Release;
  readonly stop: () => void;
  private readonly cluster: Cluster;
  private readonly definitions: JsonObject[] = [];

  private constructor(cluster: Cluster, release: Release) {
    this.cluster = cluster;
    this.release = release;
    this.stop = cluster.stop;
  }

  static async start(version: string | undefined): Promise<Oracle> {
    const cluster = await Cluster.start({ version, flags: () => [`--disable-admission-plugins=${STATEFUL_PLUGINS}`] });
    const { body } = await cluster.send("GET", "/version");
    return new Oracle(cluster, parseRelease(stringOrEmpty(body.gitVersion)) ?? 0);
  }

  /** As `kubectl create --dry-run=server --validate=strict`. */
  create(object: JsonObject): Promise<Answer> {
    const query = needsRealRequest(object) ? "" : DRY_RUN;
    return this.cluster.send("POST", this.collectionOf(object) + query, object).then(toAnswer, panicked);
  }

  /** A built-in kind is applied. A custom resource is replaced, which differs in that an emptied list stays. */
  async update(object: JsonObject): Promise<Answer> {
    if (new Catalog(this.definitions).kindOf(object).origin !== "custom")
      return this.apply(object, !needsRealRequest(object));
    const { resourceVersion = null } = metadataOf((await this.cluster.send("GET", this.pathOf(object))).body);
    const replacement = { ...object, metadata: { ...metadataOf(object), resourceVersion } };
    return this.cluster.send("PUT", this.pathOf(object) + DRY_RUN, replacement).then(toAnswer, panicked);
  }

  /** As `kubectl apply --server-side`. */
  private apply(object: JsonObject, dryRun: boolean): Promise<Answer> {
    const query = `?fieldManager=oracle&force=true&fieldValidation=Strict${dryRun ? "&dryRun=All" : ""}`;
    return this.cluster.send("PATCH", this.pathOf(object) + query, object, APPLY).then(toAnswer, panicked);
  }

  /** Stores an object for good, and says whether the server took it. */
  async install(object: JsonObject): Promise<boolean> {
    if (!(await this.apply(object, false)).allowed) return false;
    if (object.kind !== "CustomResourceDefinition") return true;
    this.definitions.push(object);
    await this.waitFor(object, isSettled);
    return true;
  }

  /** Asks questions while an object is stored. Gives nothing if the server refuses to store it. */
  async whileStored<T>(object: JsonObject, ask: () => Promise<T>): Promise<T | undefined> {
    if (!(await this.install(object))) return undefined;
    try {
      return await ask();
    } finally {
      await this.remove(object);
    }
  }

  /** No controller runs, so nothing else would clear a finalizer. */
  private async remove(object: JsonObject): Promise<void> {
    const path = this.pathOf(object);
    await this.cluster.send("DELETE", `${path}?gracePeriodSeconds=0&propagationPolicy=Background`);
    const { status, body } = await this.cluster.send("PATCH", path, { metadata: { finalizers: null } }, MERGE);
    if (object.kind === "Namespace" && status < 300)
      await this.cluster.send("PUT", `${path}/finalize`, { ...body, spec: {} });
    await this.waitFor(object, (reply) => reply.status === 404);
  }

  private async waitFor(object: JsonObject, isDone: (reply: Reply) => boolean): Promise<void> {
    for (let attempt = 0; !isDone(await this.cluster.send("GET", this.pathOf(object))); attempt++) {
      if (attempt === 500) throw new Error(`${this.pathOf(object)} did not settle.`);
      await sleep(20);
    }
  }

  private collectionOf(object: JsonObject): string {
    const { resource, namespaced } = new Catalog(this.definitions).kindOf(object);
    const namespace = namespaced ? namespaceOf(object) || "default" : undefined;
    return pathOf({ apiVersion: stringOrEmpty(object.apiVersion), resource }, namespace);
  }

  private pathOf(object: JsonObject): string {
    return `${this.collectionOf(object)}/${encodeURIComponent(nameOf(object))}`;
  }
}
