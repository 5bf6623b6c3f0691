import { WorkerEntrypoint } from "cloudflare:workers";
import { app } from "./app.ts";
import { directory } from "./directory.ts";
import type { Handover, HeavyReply } from "./environment.ts";
import { LONGEST_WHOLE_BODY } from "./handover.ts";

/** Serves the requests that another Worker has authorized and handed over. */
export class HeavyWork extends WorkerEntrypoint {
  async run(handover: Handover): Promise<HeavyReply> {
    if ((directory.snapshot?.generation ?? -1) < handover.generation) directory.expire();
    // The way to storage closes with the reply, so nothing can be left for later.
    const pending: Promise<unknown>[] = [];
    const context = {
      waitUntil: (work: Promise<unknown>) => pending.push(work),
      passThroughOnException() {},
      props: {},
    };
    const { url, ...request } = handover.request;
    const response = await app.fetch(
      new Request(url, request),
      { KUBEVERDICT_POLICY: handover.policy, handover },
      context,
    );
    await Promise.allSettled(pending);
    const bytes = await response.arrayBuffer();
    const body = bytes.byteLength <= LONGEST_WHOLE_BODY ? bytes : new Response(bytes).body;
    return { status: response.status, headers: [...response.headers], body };
  }
}
