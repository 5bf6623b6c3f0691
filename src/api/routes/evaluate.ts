import * as z from "zod";
import { evaluate } from "../../engine/evaluate.ts";
import { parseThreshold } from "../../engine/threshold.ts";
import { inlineBundle } from "../../policy/built-in.ts";
import { select } from "../../policy/selection.ts";
import { FORMAT_NAMES, reportFormat } from "../../report/index.ts";
import { authenticate } from "../authentication.ts";
import { limitBody, readParts } from "../body.ts";
import type { Endpoint } from "../endpoint.ts";
import { configuredBundle } from "../environment.ts";
import { readQuery } from "../query.ts";
import { jsonReply, REFUSALS, verdictSchema } from "../schemas.ts";

const optional = (description: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(description);
const files = (description: string): z.ZodType =>
  z
    .array(z.string().meta({ format: "binary" }))
    .optional()
    .describe(description);

const query = z.object({
  profile: optional("The profile to judge by."),
  cluster: optional("Takes the profile, release and facts of a registered cluster."),
  modules: optional("Comma-separated name or name@range. Replaces the profile's list; empty means none."),
  kubernetes: optional("The target release, such as 1.33."),
  openshift: optional("The target as an OpenShift release, such as 4.17."),
  namespace: optional("For objects that name none."),
  format: z
    .string()
    .default("json")
    .describe(`One of ${FORMAT_NAMES.join(", ")}.`),
  fail: z
    .string()
    .default("")
    .describe("Comma-separated deny, warn and skipped: answer 422 when the verdict is that or worse."),
});

const form = z.object({
  manifest: files("The objects to judge."),
  policy: files("Modules, a Profile, or ValidatingAdmissionPolicies with their bindings and parameters."),
  fact: files("Objects that exist in the cluster."),
  previous: files("Earlier versions. An object with a match is judged as an update."),
});

export const evaluateEndpoint: Endpoint = {
  method: "post",
  path: "/v1/evaluate",
  operationId: "evaluate",
  summary: "Judge manifests or an AdmissionReview",
  request: {
    query,
    body: {
      required: true,
      content: { "application/yaml": { schema: z.string() }, "multipart/form-data": { schema: form } },
    },
  },
  responses: {
    200: jsonReply("The verdict, whatever it is.", verdictSchema),
    422: jsonReply("The verdict, when it meets `fail`.", verdictSchema),
    ...REFUSALS,
  },
  guards: [authenticate, limitBody],
  async handle({ req, env }) {
    const { format: formatName, fail, namespace, ...choice } = readQuery(req, query);
    const [format, fails] = [reportFormat(formatName), parseThreshold(fail)];
    const { manifest: manifests, policy, fact: facts, previous } = await readParts(req);
    const selection = select(choice, { configured: configuredBundle(env), inline: inlineBundle(policy) });
    const verdict = evaluate({ manifests, facts, previous, selection, namespace, now: new Date() });
    const headers = { "content-type": format.contentType, "x-content-type-options": "nosniff" };
    return new Response(format.render(verdict, { sources: manifests }), {
      status: fails(verdict) ? 422 : 200,
      headers,
    });
  },
};
