import type { JsonObject } from "../../primitives/json.ts";

/** Objects of a cluster, as a URL names them. */
export interface Lookup {
  readonly apiVersion: string;
  /** The plural. */
  readonly resource: string;
  /** Empty for all namespaces. */
  readonly namespace: string;
  readonly name?: string | undefined;
}

/** What an expression can learn of the cluster. Each method throws `Unknowable` where the facts do not say. */
export interface ClusterView {
  readonly now: Date;
  find(lookup: Lookup): JsonObject[];
  /** The plural of a kind. */
  resourceOf(apiVersion: string, kind: string): string;
}
