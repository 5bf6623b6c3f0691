import * as z from "zod";
import { admit } from "../../engine/admit.ts";
import { select } from "../../policy/selection.ts";
import { admissionResponse } from "../../report/admission.ts";
import { authenticate } from "../authentication.ts";
import { limitBody } from "../body.ts";
import type { Endpoint } from "../endpoint.ts";
import { configuredBundle } from "../environment.ts";
import { jsonReply, REFUSALS } from "../schemas.ts";

const review = z
  .looseObject({ apiVersion: z.string(), kind: z.literal("AdmissionReview") })
  .meta({ id: "AdmissionReview" });

export const admitEndpoint: Endpoint = {
  method: "post",
  path: "/v1/admit",
  operationId: "admit",
  summary: "Answer an AdmissionReview by the default profile",
  request: { body: { required: true, content: { "application/json": { schema: review } } } },
  responses: { 200: jsonReply("The review with its response.", review), ...REFUSALS },
  guards: [authenticate, limitBody],
  async handle({ req, env }) {
    const selection = select({}, { configured: configuredBundle(env) });
    return Response.json(admissionResponse(admit(await req.text(), { selection, now: new Date() })));
  },
};
