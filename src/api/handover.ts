import { LimitError } from "../primitives/errors.ts";
import type { Caller } from "./authentication.ts";
import { isSmall, readBytes } from "./body.ts";
import { directory } from "./directory.ts";
import type { Endpoint } from "./endpoint.ts";
import type { Bindings, RequestContext, StorageCall } from "./environment.ts";
import { factCacheOf } from "./fact-cache.ts";
import { Problem } from "./problem.ts";
import { callStorage, isWrite, storageFailure } from "./storage.ts";

/** A handover costs as much as judging a few objects, so a small request within these runs here, like a review. */
const TRIAL = { values: 20_000, cost: 100_000 };

/** A longer body is streamed, which costs more time and less memory. */
export const LONGEST_WHOLE_BODY = 2 ** 20;
const STORAGE_PATIENCE = 30_000;

/** Calls storage for the other Worker. This isolate sees its writes at once, as it sees its own. */
async function relay(env: Bindings, call: StorageCall): Promise<unknown> {
  let timer: ReturnType<typeof setTimeout> | null = null;
  try {
    return await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(storageFailure()), STORAGE_PATIENCE);
      callStorage(env, call).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    if (isWrite(call)) (call.namespace === "REGISTRY" ? directory : factCacheOf(call.name)).expire();
  }
}

async function handOver(
  worker: NonNullable<Bindings["HEAVY_WORK"]>,
  context: RequestContext,
  caller: Caller,
): Promise<Response> {
  const { env, req } = context;
  const body = Number(req.header("content-length")) <= LONGEST_WHOLE_BODY ? await readBytes(req) : req.raw.body;
  if (caller.scope !== "anonymous") await directory.isCurrent(context);
  const reply = worker.run({
    request: { method: req.method, url: req.url, headers: [...req.raw.headers], body },
    caller,
    policy: env.KUBEVERDICT_POLICY,
    generation: directory.snapshot?.generation ?? -1,
    callStorage: (call) => relay(env, call),
  });
  // Other requests may share this one's reads, which must not end when its caller hangs up.
  context.executionCtx.waitUntil(reply.catch(() => {}));
  try {
    const { body, ...head } = await reply;
    return new Response(body, head);
  } catch (error) {
    console.error(`The Worker for heavy work failed: ${(error as Error).message}`);
    throw new Problem(503, "The Worker for heavy requests did not answer. Try again.", { "retry-after": "2" });
  }
}

/** Runs a request here, or in the Worker for heavy work if it could keep admission waiting. */
export async function dispatch(
  { heavy, handle }: Endpoint,
  context: RequestContext,
  caller: Caller,
): Promise<Response> {
  const { req, env } = context;
  if (!heavy || !env.HEAVY_WORK) return handle(context, caller);
  if (heavy === "when large" && isSmall(req)) {
    context.set("trial", TRIAL);
    try {
      return await handle(context, caller);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
    }
  }
  return handOver(env.HEAVY_WORK, context, caller);
}
