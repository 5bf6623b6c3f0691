import { endOf } from "../../policy/exceptions.ts";
import type { Profile } from "../../policy/profile.ts";
import { wholeProfile } from "../../policy/selection.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import { type ExceptionList, exceptionListShape } from "../../report/exception-list.ts";
import { describeProfile } from "../../report/plain.ts";
import { directory } from "../directory.ts";
import type { Endpoint } from "../endpoint.ts";
import { configuredBundle, type RequestContext } from "../environment.ts";
import { storedProfile } from "../policies.ts";
import { jsonReply } from "../schemas.ts";

interface Use {
  readonly profile: Profile;
  readonly clusters: string[];
}

/** The latest revision of each profile, and any earlier one to which a cluster is held. */
async function profilesInUse(context: RequestContext): Promise<Use[]> {
  const { clusters } = await directory.latest(context);
  const bundle = configuredBundle(context.env);
  const configured = bundle?.profile && wholeProfile(bundle.profile, { configured: bundle });
  const uses = new Map<string, Use>();
  const useOf = (profile: Profile): Use =>
    getOrCreate(uses, describeProfile(profile), () => ({ profile, clusters: [] }));
  for (const profile of [...directory.profiles.values(), ...(configured ? [configured] : [])]) useOf(profile);
  for (const cluster of clusters) {
    const profile = (await storedProfile(context, cluster.profile)) ?? configured;
    if (profile) useOf(profile).clusters.push(cluster.name);
  }
  return [...uses.values()];
}

export const exceptionsEndpoint: Endpoint = {
  method: "get",
  path: "/v1/exceptions",
  operationId: "listExceptions",
  summary: "List the exceptions of the latest revisions, and of those to which a cluster is held",
  access: "read",
  responses: { 200: jsonReply("By their end, the earliest first.", exceptionListShape) },
  async handle(context) {
    const exceptions = (await profilesInUse(context))
      .flatMap(({ profile: { name, revision, spec }, clusters }) =>
        (spec.exceptions ?? []).map((each) => ({
          ...each,
          endsAt: new Date(endOf(each.expires)).toISOString(),
          profile: { name, revision },
          clusters,
        })),
      )
      .sort((left, right) => Date.parse(left.endsAt) - Date.parse(right.endsAt));
    return Response.json({ time: new Date().toISOString(), exceptions } satisfies ExceptionList);
  },
};
