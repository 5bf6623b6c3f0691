import * as z from "zod";
import { describeModules, describePolicies } from "../../engine/testing/reference.ts";
import { RELEASES } from "../../kubernetes/built-in-types.ts";
import { toJsonText } from "../../manifest/json-text.ts";
import { BUILT_IN_MODULES } from "../../policy/built-in.ts";
import type { PolicyModule } from "../../policy/module/module.ts";
import { bestVersion } from "../../policy/revision.ts";
import { directory } from "../directory.ts";
import type { Endpoint } from "../endpoint.ts";
import { configuredBundle, type RequestContext } from "../environment.ts";
import { readQuery } from "../query.ts";
import { jsonReply } from "../schemas.ts";

const query = z.object({
  profile: z.string().optional().describe("NAME or NAME@REVISION. The versions that it pins stand for their modules."),
});

const described = z.looseObject({
  name: z.string(),
  version: z.string(),
  description: z.string(),
  rules: z.array(z.looseObject({ id: z.string(), reason: z.string(), fix: z.string() })),
});

/** One version of each. */
async function published(context: RequestContext, profile: string | undefined): Promise<PolicyModule[]> {
  const { modules } = await directory.latest(context);
  const pinned = profile === undefined ? [] : ((await directory.profile(context, profile))?.pinned ?? []);
  const latest = [...new Map(modules.map((each) => [each.name, each])).values()]
    .filter(({ name }) => !pinned.some((module) => module.name === name))
    .map((any) => directory.module(context.env, (bestVersion(modules, any.name, "") ?? any).digest));
  const isOwn = (module: PolicyModule): boolean =>
    modules.some(({ digest }) => digest === module.digest) ||
    !BUILT_IN_MODULES.some(({ name }) => name === module.name);
  return [...pinned.filter(isOwn), ...(await Promise.all(latest))];
}

export const rulesEndpoint: Endpoint = {
  method: "get",
  path: "/v1/rules",
  operationId: "listRules",
  summary: "Describe the rules that the service was started with and, to a caller with a token, the published ones",
  access: "judge",
  heavy: "always",
  request: { query },
  responses: { 200: jsonReply("/rules.json has the built-in ones.", z.object({ modules: z.array(described) })) },
  async handle(context, caller) {
    const { profile } = readQuery(context.req, query);
    const configured = configuredBundle(context.env);
    const stored = caller.scope === "anonymous" ? [] : await published(context, profile);
    const modules = [
      ...describeModules([...stored, ...(configured?.modules ?? [])], []),
      ...(configured ? describePolicies(configured.admissionPolicies(RELEASES.newest)) : []),
    ];
    return context.body(toJsonText({ modules }), 200, { "content-type": "application/json" });
  },
};
