import * as z from "zod";
import { toJsonText } from "../../manifest/json-text.ts";
import { digestOf } from "../../policy/digest.ts";
import { releaseShape } from "../../policy/profile.ts";
import { InputError } from "../../primitives/errors.ts";
import { isDnsSubdomain } from "../../primitives/names.ts";
import { quote } from "../../primitives/wording.ts";
import { REGISTRY_TABLES } from "../../store/tables.ts";
import { readDocument } from "../body.ts";
import { changeRegistry, directory } from "../directory.ts";
import type { Endpoint } from "../endpoint.ts";
import { factCacheOf } from "../fact-cache.ts";
import { withInstallationWarnings } from "../installation-warnings.ts";
import { clusterNamed, portableProfile, storedProfile } from "../policies.ts";
import { jsonBody, jsonReply } from "../schemas.ts";
import { withCluster } from "../storage.ts";

const cluster = REGISTRY_TABLES.clusters.meta({ id: "Cluster" });

const changed = cluster.extend({ warnings: z.array(z.string()).optional() });

const registration = z.strictObject({
  profile: z.string().default("default").describe("A name, which follows the latest revision, or NAME@REVISION."),
  kubernetes: releaseShape().nullish().describe("In place of the profile's release. The agent reports it too."),
});

const report = z.strictObject({ kubernetes: releaseShape() });

export const clusterEndpoints: readonly Endpoint[] = [
  {
    method: "get",
    path: "/v1/clusters",
    operationId: "listClusters",
    summary: "List the clusters",
    access: "read",
    responses: { 200: jsonReply("By name.", z.object({ clusters: z.array(cluster) })) },
    handle: async (context) => Response.json({ clusters: (await directory.latest(context)).clusters }),
  },
  {
    method: "put",
    path: "/v1/clusters/{cluster}",
    operationId: "saveCluster",
    summary: "Register a cluster, or give it another profile",
    access: "admin",
    request: jsonBody(registration),
    responses: { 200: jsonReply("It is changed.", changed), 201: jsonReply("It is registered.", cluster) },
    async handle(context, caller) {
      const name = context.req.param("cluster") ?? "";
      if (!isDnsSubdomain(name))
        throw new InputError(`${quote(name)} cannot name a cluster. Use lowercase letters, digits, dashes and dots.`);
      const { profile, kubernetes } = await readDocument(context.req, registration);
      await directory.latest(context);
      await storedProfile(context, profile);
      const record = {
        name,
        profile,
        kubernetes: kubernetes === undefined ? (directory.clusters.get(name)?.kubernetes ?? null) : kubernetes,
      };
      // Opening a store makes its file, for which a later read may find no room.
      await withCluster(context.env, name, (store) => store.totals());
      const [isNew, warnings] = await withInstallationWarnings(
        context,
        directory.clusters.has(name) ? [name] : [],
        () => changeRegistry(context.env, (registry) => registry.saveCluster(record, caller.name)),
      );
      return Response.json({ ...record, ...(warnings.length > 0 && { warnings }) }, { status: isNew ? 201 : 200 });
    },
  },
  {
    method: "delete",
    path: "/v1/clusters/{cluster}",
    operationId: "deleteCluster",
    summary: "Delete a cluster with its facts and decisions, and revoke its tokens",
    access: "admin",
    responses: { 200: jsonReply("It is gone.", cluster) },
    async handle(context, caller) {
      const record = await clusterNamed(context, context.req.param("cluster") ?? "");
      await withCluster(context.env, record.name, (store) => store.clear());
      factCacheOf(record.name).expire();
      await changeRegistry(context.env, (registry) => registry.deleteCluster(record.name, caller.name));
      return Response.json(record);
    },
  },
  {
    method: "put",
    path: "/v1/clusters/{cluster}/release",
    operationId: "reportRelease",
    summary: "Say which release a cluster runs",
    access: "agent",
    request: jsonBody(report),
    responses: { 200: jsonReply("It is noted.", cluster) },
    async handle(context, caller) {
      const { kubernetes } = await readDocument(context.req, report);
      const { name } = await clusterNamed(context, context.req.param("cluster") ?? "");
      return Response.json(
        await changeRegistry(context.env, (registry) => registry.noteRelease(name, kubernetes, caller.name)),
      );
    },
  },
  {
    method: "get",
    path: "/v1/clusters/{cluster}/profile",
    operationId: "readClusterProfile",
    summary: "Read all that it takes to judge for a cluster without the service",
    access: "agent",
    responses: {
      200: jsonReply("The resolved profile, with its modules.", z.looseObject({})),
      304: { description: "It is as If-None-Match says." },
    },
    async handle(context) {
      const { profile, kubernetes } = await clusterNamed(context, context.req.param("cluster") ?? "");
      const { contents, ...identity } = await portableProfile(context, profile, kubernetes ?? undefined);
      const etag = `"${digestOf(identity)}"`;
      if (context.req.header("if-none-match")?.includes(etag)) return context.body(null, 304, { etag });
      return context.body(toJsonText({ ...identity, contents }), 200, { etag, "content-type": "application/json" });
    },
  },
];
