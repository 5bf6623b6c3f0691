import type { ClusterStore } from "../store/cluster.ts";
import type { Conflict } from "../store/database.ts";
import type { Registry } from "../store/registry.ts";
import type { Bindings } from "./environment.ts";
import { Problem } from "./problem.ts";

/** How a Durable Object's methods look from another isolate. */
type Remote<T> = {
  [Key in keyof T]: T[Key] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export const storageFailure = (): Problem =>
  new Problem(503, "The service cannot reach its storage. Try again.", { "retry-after": "2" });

async function call<Store, Result>(
  namespace: DurableObjectNamespace,
  name: string,
  use: (store: Remote<Store>) => Promise<Result>,
): Promise<Result> {
  try {
    return await use(namespace.getByName(name) as unknown as Remote<Store>);
  } catch (error) {
    console.error(`Storage failed: ${(error as Error).message}`);
    throw storageFailure();
  }
}

export function withRegistry<Result>(
  env: Bindings,
  use: (registry: Remote<Registry>) => Promise<Result>,
): Promise<Result> {
  return call(env.REGISTRY, "registry", use);
}

export function withCluster<Result>(
  env: Bindings,
  name: string,
  use: (store: Remote<ClusterStore>) => Promise<Result>,
): Promise<Result> {
  return call(env.CLUSTERS, name, use);
}

export function unlessConflict<Result>(outcome: Result | Conflict, status: Problem["status"] = 409): Result {
  if (typeof outcome === "object" && outcome !== null && "conflict" in outcome)
    throw new Problem(status, outcome.conflict);
  return outcome;
}
