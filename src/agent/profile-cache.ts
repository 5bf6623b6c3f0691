import { gunzipSync, gzipSync } from "node:zlib";
import { type ClusterApi, ClusterError, pathOf } from "../cluster/api.ts";
import { objectOrEmpty, stringOrEmpty } from "../primitives/json.ts";

export const PROFILE_CONFIG_MAP = "kubeverdict-profile";
const KEY = "profile.json.gz";

/** Keeps the resolved profile in a ConfigMap, where a fresh Pod finds it while the service is away. */
export class ProfileCache {
  private readonly api: ClusterApi;
  private readonly collection: string;

  constructor(api: ClusterApi, namespace: string) {
    this.api = api;
    this.collection = pathOf({ apiVersion: "v1", resource: "configmaps" }, namespace);
  }

  async read(): Promise<string | undefined> {
    try {
      const { binaryData } = await this.api.send("GET", `${this.collection}/${PROFILE_CONFIG_MAP}`);
      const packed = stringOrEmpty(objectOrEmpty(binaryData)[KEY]);
      return packed ? gunzipSync(Buffer.from(packed, "base64")).toString() : undefined;
    } catch (error) {
      if (error instanceof ClusterError && error.status === 404) return undefined;
      throw error;
    }
  }

  async write(text: string): Promise<void> {
    const binaryData = { [KEY]: gzipSync(text).toString("base64") };
    await this.api.apply(this.collection, {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: PROFILE_CONFIG_MAP },
      binaryData,
    });
  }
}
