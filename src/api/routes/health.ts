import * as z from "zod";
import type { Endpoint } from "../endpoint.ts";
import { configuredBundle } from "../environment.ts";
import { jsonReply, problemReply } from "../schemas.ts";

export const healthEndpoint: Endpoint = {
  method: "get",
  path: "/healthz",
  operationId: "health",
  summary: "Say whether the service can judge",
  access: "anyone",
  responses: {
    200: jsonReply("It can.", z.object({ status: z.literal("ok") })),
    503: problemReply("KUBEVERDICT_POLICY does not load."),
  },
  handle({ env }) {
    configuredBundle(env);
    return Response.json({ status: "ok" });
  },
};
