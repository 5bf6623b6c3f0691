import * as z from "zod";

// The rows of each table, which are also the lines of an export. This is a storage format: see docs/deploying.md.

export const SCOPES = ["evaluate", "publish", "admin", "admit", "agent"] as const;
export type Scope = (typeof SCOPES)[number];

const text = z.string();

export const REGISTRY_TABLES = {
  contents: z.strictObject({ digest: text, content: text }),
  modules: z.strictObject({
    name: text,
    version: text,
    digest: text,
    description: text,
    files: text,
    publishedAt: text,
    publishedBy: text,
    deprecation: text.nullable(),
  }),
  revisions: z.strictObject({
    name: text,
    revision: z.int().min(1),
    resolution: text,
    source: text,
    savedAt: text,
    savedBy: text,
    restores: z.int().nullable(),
  }),
  clusters: z.strictObject({ name: text, profile: text, kubernetes: text.nullable() }),
  tokens: z.strictObject({
    id: text,
    name: text,
    hash: text,
    scope: z.enum(SCOPES),
    cluster: text.nullable(),
    createdAt: text,
    createdBy: text,
    revokedAt: text.nullable(),
  }),
  changes: z.strictObject({ id: text, time: text, actor: text, action: text, subject: text }),
};

export const CLUSTER_TABLES = {
  facts: z.strictObject({ kind: text, namespace: text, name: text, object: text }),
  coverage: z.strictObject({ kind: text, namespace: text, freshUntil: z.int(), fields: text.nullable().default(null) }),
  decisions: z.strictObject({ id: text, time: text, decision: text }),
  counts: z.strictObject({
    hour: z.int(),
    allowed: z.int(),
    warned: z.int(),
    denied: z.int(),
    dryAllowed: z.int().optional(),
    dryWarned: z.int().optional(),
    dryDenied: z.int().optional(),
  }),
};

export type RegistryTable = keyof typeof REGISTRY_TABLES;
export type ClusterTable = keyof typeof CLUSTER_TABLES;
export type RegistryRow<Table extends RegistryTable> = z.infer<(typeof REGISTRY_TABLES)[Table]>;
export type ClusterRow<Table extends ClusterTable> = z.infer<(typeof CLUSTER_TABLES)[Table]>;
