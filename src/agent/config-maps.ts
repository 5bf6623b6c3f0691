import { type ClusterApi, ClusterError, pathOf } from "../cluster/api.ts";
import type { JsonObject } from "../primitives/json.ts";

type Call = Parameters<ClusterApi["send"]>[2];

/** One of the ConfigMaps that `install` makes for the agent. */
export class OwnConfigMap {
  private readonly api: ClusterApi;
  private readonly path: string;

  constructor(api: ClusterApi, namespace: string, name: string) {
    this.api = api;
    this.path = `${pathOf({ apiVersion: "v1", resource: "configmaps" }, namespace)}/${name}`;
  }

  read(): Promise<JsonObject> {
    return this.send("GET", {});
  }

  /** Null removes a key. */
  merge(body: JsonObject, call?: Call): Promise<JsonObject> {
    return this.send("PATCH", { ...call, body, headers: { "content-type": "application/merge-patch+json" } });
  }

  private async send(method: string, call: Call): Promise<JsonObject> {
    try {
      return await this.api.send(method, this.path, call);
    } catch (error) {
      if (!(error instanceof ClusterError && error.status === 404)) throw error;
      throw new ClusterError(`${error.message}. Run install again.`, error.status);
    }
  }
}
