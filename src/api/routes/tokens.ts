import { bytesToHex } from "@noble/hashes/utils.js";
import * as z from "zod";
import { InputError } from "../../primitives/errors.ts";
import { quote } from "../../primitives/wording.ts";
import type { TokenRow } from "../../store/registry.ts";
import { REGISTRY_TABLES, SCOPES } from "../../store/tables.ts";
import { hashOf } from "../authentication.ts";
import { readDocument } from "../body.ts";
import { changeRegistry, directory } from "../directory.ts";
import type { Endpoint } from "../endpoint.ts";
import { clusterNamed } from "../policies.ts";
import { Problem } from "../problem.ts";
import { jsonBody, jsonReply } from "../schemas.ts";

const token = REGISTRY_TABLES.tokens.omit({ hash: true }).meta({ id: "Token" });

const request = z.strictObject({
  name: z.string().min(1).max(100).describe("Who or what holds it."),
  scope: z.enum(SCOPES),
  cluster: z.string().optional().describe("For the scopes admit and agent."),
});

const randomHex = (bytes: number): string => bytesToHex(crypto.getRandomValues(new Uint8Array(bytes)));
const describe = ({ hash: _, ...rest }: TokenRow): z.infer<typeof token> => rest;

export const tokenEndpoints: readonly Endpoint[] = [
  {
    method: "get",
    path: "/v1/tokens",
    operationId: "listTokens",
    summary: "List the tokens, without their secrets",
    access: "admin",
    responses: { 200: jsonReply("Oldest first.", z.object({ tokens: z.array(token) })) },
    handle: async (context) => Response.json({ tokens: (await directory.latest(context)).tokens.map(describe) }),
  },
  {
    method: "post",
    path: "/v1/tokens",
    operationId: "createToken",
    summary: "Create a token",
    access: "admin",
    request: jsonBody(request),
    responses: { 201: jsonReply("The secret is shown only here.", token.extend({ token: z.string() })) },
    async handle(context, caller) {
      const { name, scope, cluster = null } = await readDocument(context.req, request);
      if ((scope === "admit" || scope === "agent") !== (cluster !== null)) {
        throw new InputError("A token of the scope admit or agent needs a cluster, and no other can have one.");
      }
      if (cluster !== null) await clusterNamed(context, cluster, 400);
      // Cloudflare's logs hide a word of a URL that mixes digits, small letters and capitals.
      const secret = `kv_${randomHex(32).toUpperCase()}`;
      const row = { id: randomHex(6), name, hash: hashOf(secret), scope, cluster, createdBy: caller.name };
      const created = await changeRegistry(context.env, (registry) => registry.createToken(row));
      return Response.json(
        { ...describe(created), token: secret },
        { status: 201, headers: { "cache-control": "no-store" } },
      );
    },
  },
  {
    method: "delete",
    path: "/v1/tokens/{id}",
    operationId: "revokeToken",
    summary: "Revoke a token",
    access: "admin",
    responses: { 200: jsonReply("It is revoked.", token) },
    async handle({ req, env }, caller) {
      const id = req.param("id") ?? "";
      const revoked = await changeRegistry(env, (registry) => registry.revokeToken(id, caller.name));
      if (revoked) return Response.json(describe(revoked));
      throw new Problem(
        404,
        id.startsWith("kv_") ? "Give the token's id, not its secret." : `There is no token ${quote(id)}.`,
      );
    },
  },
];
