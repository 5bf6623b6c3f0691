import * as z from "zod";
import { toJsonText } from "../../manifest/json-text.ts";
import { readAll } from "../../policy/errors.ts";
import { loadProfile } from "../../policy/profile.ts";
import { modulesToPin, resolutionOf } from "../../policy/revision.ts";
import { select, wholeProfile } from "../../policy/selection.ts";
import { InputError, LimitError } from "../../primitives/errors.ts";
import { LIMITS } from "../../primitives/limits.ts";
import { byteLength } from "../../primitives/text.ts";
import { quote } from "../../primitives/wording.ts";
import type { NewRevision, RevisionRow } from "../../store/registry.ts";
import type { Caller } from "../authentication.ts";
import { readDocument, readFiles } from "../body.ts";
import { changeRegistry, directory, resolutionIn } from "../directory.ts";
import type { Endpoint } from "../endpoint.ts";
import type { RequestContext } from "../environment.ts";
import { followersOf, withInstallationWarnings } from "../installation-warnings.ts";
import { portableProfile, storedBase, storedModules } from "../policies.ts";
import { Problem } from "../problem.ts";
import { pageSize, position, readQuery } from "../query.ts";
import { jsonBody, jsonReply, problemReply, YAML_BODY } from "../schemas.ts";
import { unlessConflict, withRegistry } from "../storage.ts";

const revision = z
  .object({
    name: z.string(),
    revision: z.int(),
    savedAt: z.string(),
    savedBy: z.string(),
    restores: z.int().nullable().describe("The revision that a rollback brought back."),
    kubernetes: z.string(),
    modules: z.array(z.object({ name: z.string(), version: z.string(), digest: z.string() })),
    spec: z.looseObject({}),
    source: z.string().optional().describe("The text that was saved."),
    warnings: z.array(z.string()).optional(),
  })
  .meta({ id: "ProfileRevision" });

const historyQuery = z.object({ limit: pageSize(20, 100), cursor: position });
const rollback = z.strictObject({
  revision: z.int().min(1).optional().describe("By default, each rollback goes one step further back."),
});
const STALE = { 412: problemReply("If-Match does not name the latest revision.") };

function describe({ resolution, ...row }: Omit<RevisionRow, "source">): z.infer<typeof revision> {
  const { pins, ...rest } = resolutionIn({ resolution });
  return { ...row, ...rest, modules: [...pins] };
}

function reply(context: RequestContext, row: RevisionRow, status: 200 | 201, warnings?: string[]): Response {
  const headers = { "content-type": "application/json", etag: `"${row.revision}"` };
  return context.body(toJsonText({ ...describe(row), warnings }), status, headers);
}

/** The latest one, without a number. */
async function revisionOf(context: RequestContext, name: string, number?: number): Promise<RevisionRow> {
  const [row] = await withRegistry(context.env, (registry) => registry.revisions(name, (number ?? 2 ** 31) + 1, 1));
  if (row && row.revision === (number ?? row.revision)) return row;
  throw new Problem(404, `There is no profile ${quote(number === undefined ? name : `${name}@${number}`)}.`);
}

/** The revisions of which the caller takes the latest to be one. */
function expectedRevisions({ req }: RequestContext, latest: number | undefined): number[] | undefined {
  const tags = req.header("if-match")?.trim();
  if (tags === undefined) return req.header("if-none-match")?.trim() === "*" ? [0] : undefined;
  if (tags === "*") return latest === undefined ? [] : undefined;
  return tags.split(",").map((tag) => Number(/^(?:W\/)?"?(\d+)"?$/.exec(tag.trim())?.[1] ?? -1));
}

async function save(
  context: RequestContext,
  caller: Caller,
  entry: NewRevision,
): Promise<[RevisionRow, warnings: string[]]> {
  return withInstallationWarnings(context, await followersOf(context, entry.name), async () =>
    unlessConflict(await changeRegistry(context.env, (registry) => registry.saveRevision(entry, caller.name)), 412),
  );
}

async function saveProfile(context: RequestContext, caller: Caller): Promise<Response> {
  const name = context.req.param("name") ?? "";
  const [manifest, another] = readAll(await readFiles(context.req));
  if (!manifest || another) throw new InputError("The body must be one Profile. Publish modules on their own.");
  const profile = loadProfile(manifest);
  if (profile.name !== name)
    throw new InputError(`The body is the profile ${profile.name}, but the path names ${quote(name)}.`);

  const snapshot = await directory.latest(context);
  // Else each save would build on the one before.
  const base = profile.spec.extends === name ? undefined : await storedBase(context, [profile]);
  const modules = await storedModules(
    context,
    profile.spec.modules.map(({ use }) => use),
    base,
  );
  const offer = { stored: { profile, base, modules } };
  const selection = select({}, offer);
  const [resolution, source] = [
    toJsonText(resolutionOf(wholeProfile(profile, offer).spec, selection)),
    manifest.source.text,
  ];
  if (byteLength(resolution + source) > LIMITS.storedBytes) throw new LimitError("The profile is too large to store.");
  const pinned = modulesToPin(selection);
  const contents = pinned
    .filter((module) => !modules.includes(module))
    .map(({ digest, content }) => ({ digest, content: toJsonText(content) }));
  const expected = expectedRevisions(context, directory.profiles.get(name)?.revision);
  const [row, gains] = await save(context, caller, { name, resolution, source, contents, expected, restores: null });
  const warnings = snapshot.modules
    .filter(({ digest, deprecation }) => deprecation !== null && pinned.some((module) => module.digest === digest))
    .map(({ name, version, deprecation }) => `${name} ${version} is deprecated: ${deprecation}`);
  return reply(context, row, row.revision === 1 ? 201 : 200, [...warnings, ...gains]);
}

export const profileEndpoints: readonly Endpoint[] = [
  {
    method: "get",
    path: "/v1/profiles",
    operationId: "listProfiles",
    summary: "List the latest revision of each profile",
    access: "read",
    responses: { 200: jsonReply("By name.", z.object({ profiles: z.array(revision) })) },
    async handle(context) {
      const profiles = (await directory.latest(context)).profiles.map(describe);
      return context.body(toJsonText({ profiles }), 200, { "content-type": "application/json" });
    },
  },
  {
    method: "get",
    path: "/v1/profiles/{name}",
    operationId: "readProfile",
    summary: "Read a profile, or NAME@REVISION",
    access: "read",
    responses: { 200: jsonReply("The revision, whose number is the ETag.", revision) },
    async handle(context) {
      const [, name = "", number] = /^(.*?)(?:@(\d{1,9}))?$/s.exec(context.req.param("name") ?? "") ?? [];
      return reply(context, await revisionOf(context, name, number === undefined ? undefined : Number(number)), 200);
    },
  },
  {
    method: "put",
    path: "/v1/profiles/{name}",
    operationId: "saveProfile",
    summary: "Save a new revision, with each range resolved to one digest",
    access: "publish",
    heavy: "when large",
    request: YAML_BODY,
    responses: {
      200: jsonReply("A later revision.", revision),
      201: jsonReply("The first revision.", revision),
      ...STALE,
    },
    handle: saveProfile,
  },
  {
    method: "get",
    path: "/v1/profiles/{name}/revisions",
    operationId: "listRevisions",
    summary: "List the revisions of a profile",
    access: "read",
    request: { query: historyQuery },
    responses: {
      200: jsonReply("Newest first.", z.object({ revisions: z.array(revision), next: z.string().nullable() })),
    },
    async handle(context) {
      const { limit, cursor } = readQuery(context.req, historyQuery);
      const { name } = await revisionOf(context, context.req.param("name") ?? "");
      const rows = await withRegistry(context.env, (registry) => registry.revisions(name, cursor, limit));
      const oldest = rows.at(-1)?.revision ?? 1;
      const body = { revisions: rows.map(describe), next: oldest > 1 ? String(oldest) : null };
      return context.body(toJsonText(body), 200, { "content-type": "application/json" });
    },
  },
  {
    method: "get",
    path: "/v1/profiles/{name}/bundle",
    operationId: "readProfileBundle",
    summary: "Read a profile with its modules, to judge by it without the service",
    access: "read",
    responses: { 200: jsonReply("The resolved profile, with its modules.", z.looseObject({})) },
    async handle(context) {
      const body = toJsonText(await portableProfile(context, context.req.param("name") ?? ""));
      return context.body(body, 200, { "content-type": "application/json" });
    },
  },
  {
    method: "post",
    path: "/v1/profiles/{name}/rollback",
    operationId: "rollBackProfile",
    summary: "Save an earlier revision again, with the digests that it had",
    access: "publish",
    request: jsonBody(rollback),
    responses: { 200: jsonReply("The new revision.", revision), 409: problemReply("There is no step left."), ...STALE },
    async handle(context, caller) {
      const given = (await readDocument(context.req, rollback)).revision;
      const latest = await revisionOf(context, context.req.param("name") ?? "");
      const wanted = given ?? (await withRegistry(context.env, (registry) => registry.fallback(latest.name)));
      if (wanted === undefined) {
        const cause = latest.revision === 1 ? "only one revision" : "nothing further to go back to. Name a revision";
        throw new Problem(409, `${latest.name} has ${cause}.`);
      }
      const { name, resolution, source, revision: restores } = await revisionOf(context, latest.name, wanted);
      const expected = expectedRevisions(context, latest.revision) ?? [latest.revision];
      const [row, gains] = await save(context, caller, { name, resolution, source, contents: [], expected, restores });
      return reply(context, row, 200, gains);
    },
  },
];
