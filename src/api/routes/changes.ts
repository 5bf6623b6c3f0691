import * as z from "zod";
import { REGISTRY_TABLES } from "../../store/tables.ts";
import type { Endpoint } from "../endpoint.ts";
import { pageSize, position, readQuery } from "../query.ts";
import { jsonReply } from "../schemas.ts";
import { withRegistry } from "../storage.ts";

const query = z.object({ limit: pageSize(100, 1000), cursor: position });

export const changesEndpoint: Endpoint = {
  method: "get",
  path: "/v1/changes",
  operationId: "listChanges",
  summary: "Read who changed what",
  access: "admin",
  request: { query },
  responses: {
    200: jsonReply(
      "Newest first.",
      z.object({ changes: z.array(REGISTRY_TABLES.changes), next: z.string().nullable() }),
    ),
  },
  async handle({ req, env }) {
    const { limit, cursor } = readQuery(req, query);
    const rows = await withRegistry(env, (registry) => registry.changes(cursor, limit));
    const oldest = rows.at(-1)?.position ?? 1;
    return Response.json({
      changes: rows.map(({ position: _, ...change }) => change),
      next: oldest > 1 ? String(oldest) : null,
    });
  },
};
