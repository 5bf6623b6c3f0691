import { WorkerEntrypoint } from "cloudflare:workers";
import { adminTokenOf, hashOf } from "./authentication.ts";
import { finishWriting } from "./decision-writer.ts";
import type { Bindings } from "./environment.ts";
import { withCluster, withRegistry } from "./storage.ts";

/** Opens, and so migrates, every database now: later a review would wait for that, or the disk be too full. */
async function openStorage(env: Bindings): Promise<void> {
  const { clusters = [] } = (await withRegistry(env, (registry) => registry.snapshot(-1))) ?? {};
  await Promise.allSettled(clusters.map(({ name }) => withCluster(env, name, (store) => store.totals())));
}

/** How `kubeverdict serve` tells the Worker of its start and its stop. Cloudflare does not expose it. */
export class Lifecycle extends WorkerEntrypoint<Bindings & { readonly KUBEVERDICT_LIFECYCLE_KEY: string }> {
  /**
   * The head of the reply says that storage is open. The end of the request's body announces the stop, and the reply's
   * body is then the number of decisions that could not be stored. workerd does not exit while a request is open.
   */
  override async fetch(request: Request): Promise<Response> {
    const { env } = this;
    if (hashOf(request.headers.get("authorization") ?? "") !== hashOf(env.KUBEVERDICT_LIFECYCLE_KEY))
      return new Response(null, { status: 401 });
    // Whoever starts the service should see a warning about it at once.
    adminTokenOf(env);
    // A service whose storage fails can still judge.
    await openStorage(env).catch(() => {});
    const body = new ReadableStream({
      async start(controller) {
        await request.arrayBuffer();
        controller.enqueue(new TextEncoder().encode(String(await finishWriting(env))));
        controller.close();
      },
    });
    return new Response(body);
  }
}
