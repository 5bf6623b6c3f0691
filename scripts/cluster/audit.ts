import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { JsonObject } from "../../src/primitives/json.ts";
import type { Cluster, Reply } from "./cluster.ts";

/** The audit log holds each request as the server decoded and defaulted it, even one that it then refuses. */
export function auditFlags(folder: string): string[] {
  const rules = [{ level: "Request", users: ["admin"], verbs: ["create"], omitStages: ["RequestReceived"] }];
  const policy = join(folder, "audit-policy.json");
  writeFileSync(policy, JSON.stringify({ apiVersion: "audit.k8s.io/v1", kind: "Policy", rules }));
  return [`--audit-policy-file=${policy}`, `--audit-log-path=${join(folder, "audit.log")}`, "--audit-log-maxsize=2000"];
}

/** The decoded object behind each reply; nothing where the server could not decode one. */
export async function decodedObjects(cluster: Cluster, replies: readonly Reply[]): Promise<(JsonObject | undefined)[]> {
  const ids = replies.map((reply) => String(reply.headers["audit-id"]));
  // An entry is written just after its reply.
  for (let attempt = 0; attempt < 50; attempt++) {
    const lines = readFileSync(join(cluster.folder, "audit.log"), "utf8").split("\n").slice(0, -1);
    const events = lines.map((line): { auditID: string; requestObject?: JsonObject } => JSON.parse(line));
    const objects = new Map(events.map((event) => [event.auditID, event.requestObject]));
    if (ids.every((id) => objects.has(id))) return ids.map((id) => objects.get(id));
    await sleep(100);
  }
  throw new Error("The audit log lacks some requests.");
}
