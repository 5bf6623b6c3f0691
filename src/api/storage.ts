import type { DurableObject } from "cloudflare:workers";
import type { ClusterStore } from "../store/cluster.ts";
import type { Conflict } from "../store/database.ts";
import type { Registry } from "../store/registry.ts";
import type { Bindings, StorageCall } from "./environment.ts";
import { Problem } from "./problem.ts";

/** How a Durable Object's methods look from another isolate. */
type Remote<T> = {
  [Key in keyof T]: T[Key] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export const storageFailure = (): Problem =>
  new Problem(503, "The service cannot reach its storage. Try again.", { "retry-after": "2" });

const ATTEMPTS = 3;
const FIRST_PAUSE = 50;

type Method = Exclude<keyof Registry | keyof ClusterStore, keyof DurableObject>;

/** A call that seemed to fail may have been carried out, so an `append` is not tried again. A `write` bears repeating. */
const EFFECTS: Readonly<Record<Method, "read" | "write" | "append">> = {
  snapshot: "read",
  content: "read",
  files: "read",
  revisions: "read",
  fallback: "read",
  changes: "read",
  dump: "read",
  coverage: "read",
  factsSince: "read",
  factCounts: "read",
  factSize: "read",
  decisions: "read",
  activity: "read",
  impact: "read",
  totals: "read",
  agents: "read",
  probe: "write",
  publish: "write",
  deprecate: "write",
  saveCluster: "write",
  noteRelease: "write",
  deleteCluster: "write",
  revokeToken: "write",
  restore: "write",
  updateFacts: "write",
  noteAgent: "write",
  clear: "write",
  catchUp: "write",
  saveRevision: "append",
  createToken: "append",
  appendDecisions: "append",
};

export const isWrite = ({ method }: StorageCall): boolean => EFFECTS[method as Method] !== "read";

/** Cloudflare marks the errors that pass, as when it moves an object or a neighbour's failed write resets it. */
function isPassing(error: unknown): boolean {
  const { retryable, durableObjectReset, overloaded } = error as Record<string, unknown>;
  return Boolean(retryable || durableObjectReset) && !overloaded;
}

/** Throws a `Problem` if storage fails. */
export async function callStorage(env: Bindings, call: StorageCall): Promise<unknown> {
  const { namespace, name, method, args } = call;
  for (let attempt = 1; ; attempt++) {
    try {
      if (env.handover) return await env.handover.callStorage(call);
      // An error can break a stub for good, so each attempt takes a new one.
      const store = env[namespace].getByName(name) as unknown as Record<string, (...args: unknown[]) => unknown>;
      return await store[method]?.(...args);
    } catch (error) {
      if (attempt === ATTEMPTS || EFFECTS[method as Method] === "append" || !isPassing(error)) {
        console.error(`Storage failed: ${(error as Error).message}`);
        throw storageFailure();
      }
      await scheduler.wait(FIRST_PAUSE * 2 ** attempt * Math.random());
    }
  }
}

function remote<Store>(env: Bindings, namespace: StorageCall["namespace"], name: string): Remote<Store> {
  const methodNamed =
    (_: object, method: string) =>
    (...args: unknown[]): Promise<unknown> =>
      callStorage(env, { namespace, name, method, args });
  return new Proxy({}, { get: methodNamed }) as Remote<Store>;
}

export function withRegistry<Result>(
  env: Bindings,
  use: (registry: Remote<Registry>) => Promise<Result>,
): Promise<Result> {
  return use(remote(env, "REGISTRY", "registry"));
}

export function withCluster<Result>(
  env: Bindings,
  name: string,
  use: (store: Remote<ClusterStore>) => Promise<Result>,
): Promise<Result> {
  return use(remote(env, "CLUSTERS", name));
}

export function unlessConflict<Result>(outcome: Result | Conflict, status: Problem["status"] = 409): Result {
  if (typeof outcome === "object" && outcome !== null && "conflict" in outcome)
    throw new Problem(status, outcome.conflict);
  return outcome;
}
