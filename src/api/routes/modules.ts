import rcompare from "semver/functions/rcompare.js";
import * as z from "zod";
import { untestedRules } from "../../engine/testing/coverage.ts";
import { runTests } from "../../engine/testing/run.ts";
import { toJsonText } from "../../manifest/json-text.ts";
import { BUILT_IN_MODULES } from "../../policy/built-in.ts";
import { type Publication, readPublication } from "../../policy/publication.ts";
import { InputError, LimitError } from "../../primitives/errors.ts";
import { LIMITS } from "../../primitives/limits.ts";
import { byteLength } from "../../primitives/text.ts";
import { count, quote } from "../../primitives/wording.ts";
import type { ModuleSummary } from "../../store/registry.ts";
import { readDocument, readFiles } from "../body.ts";
import { changeRegistry, directory } from "../directory.ts";
import type { Endpoint } from "../endpoint.ts";
import type { RequestContext } from "../environment.ts";
import { Problem } from "../problem.ts";
import { jsonBody, jsonReply, problemReply, YAML_BODY } from "../schemas.ts";
import { unlessConflict, withRegistry } from "../storage.ts";

const MOST_FAILURES_SHOWN = 10;

const summary = z
  .looseObject({
    name: z.string(),
    version: z.string(),
    digest: z.string(),
    description: z.string(),
    builtIn: z.boolean().optional(),
    publishedAt: z.string().optional(),
    publishedBy: z.string().optional(),
    deprecation: z.string().nullish(),
  })
  .meta({ id: "Module" });

const deprecation = z.strictObject({
  deprecation: z.string().min(1).max(500).nullable().describe("Why, or null to take it back."),
});

type Listed = Omit<ModuleSummary, "publishedAt" | "publishedBy" | "deprecation">;

const builtIn = (): Listed[] =>
  BUILT_IN_MODULES.map(({ name, version, digest, content }) => ({
    name,
    version,
    digest,
    description: content.description ?? "",
    builtIn: true,
  }));

async function listModules(context: RequestContext): Promise<Listed[]> {
  const { name, version } = context.req.param();
  const found = [...(await directory.latest(context)).modules, ...builtIn()]
    .filter((module) => module.name === (name ?? module.name) && module.version === (version ?? module.version))
    .sort((left, right) => left.name.localeCompare(right.name) || rcompare(left.version, right.version));
  if (found.length > 0) return found;
  throw new Problem(404, `There is no module ${quote([name, version].join(" ").trim())}.`);
}

/** Throws an `InputError` that names the cases which fail. */
function testsOf({ bundle }: Publication): { passed: number; untested: string[] } {
  const outcomes = runTests(bundle, new Date(), LIMITS.costPerRequest);
  const failures = outcomes.filter(({ differences }) => differences.length > 0);
  if (failures.length > 0) {
    const lines = failures
      .slice(0, MOST_FAILURES_SHOWN)
      .map(({ test, differences }) => `${quote(test.name)}: ${differences[0]}`);
    throw new InputError(
      `Nothing was published, because ${count(failures.length, "test")} failed. ${lines.join("; ")}`,
    );
  }
  return {
    passed: outcomes.length,
    untested: untestedRules(bundle, outcomes).map(({ rule }) => rule),
  };
}

export const moduleEndpoints: readonly Endpoint[] = [
  ...["/v1/modules", "/v1/modules/{name}"].map(
    (path, index): Endpoint => ({
      method: "get",
      path,
      operationId: index === 0 ? "listModules" : "listVersions",
      summary: index === 0 ? "List every version of every module" : "List the versions of a module",
      access: "read",
      responses: { 200: jsonReply("By name, the highest version first.", z.object({ modules: z.array(summary) })) },
      handle: async (context) => Response.json({ modules: await listModules(context) }),
    }),
  ),
  {
    method: "get",
    path: "/v1/modules/{name}/{version}",
    operationId: "readModule",
    summary: "Read a module, with its content and the files that were published",
    access: "read",
    responses: { 200: jsonReply("The module.", summary) },
    async handle(context) {
      const [found] = (await listModules(context)) as [Listed];
      const { content } = await directory.module(context.env, found.digest);
      const files = await withRegistry(context.env, (registry) => registry.files(found.name, found.version));
      const body = toJsonText({ ...found, content, files: JSON.parse(files ?? "[]") });
      return context.body(body, 200, { "content-type": "application/json" });
    },
  },
  {
    method: "put",
    path: "/v1/modules/{name}/{version}",
    operationId: "publishModule",
    summary: "Publish a module, or ValidatingAdmissionPolicies as one, if the tests sent with it pass",
    access: "publish",
    heavy: "always",
    request: YAML_BODY,
    responses: {
      200: jsonReply("This content was already published under this version.", summary),
      201: jsonReply("It is published.", summary),
      409: problemReply("The version has other content, or the name is built in."),
    },
    async handle(context, caller) {
      const { name = "", version = "" } = context.req.param();
      const sources = await readFiles(context.req);
      // A name that a later release builds in stays with whoever had it.
      const isOwned = (await directory.latest(context)).modules.some((module) => module.name === name);
      if (!isOwned && BUILT_IN_MODULES.some((module) => module.name === name))
        throw new Problem(409, `${name} is built in. Choose another name.`);
      const files = JSON.stringify(sources.map(({ name, text }) => ({ name, text })));
      const tooLarge = new LimitError(`A module with its tests can take ${LIMITS.storedBytes / 2 ** 20} MiB.`);
      if (byteLength(files) > LIMITS.storedBytes) throw tooLarge;
      const publication = readPublication(name, version, sources);
      const { digest, content } = publication.module;
      const text = toJsonText(content);
      if (byteLength(text) > LIMITS.storedBytes) throw tooLarge;
      const tests = testsOf(publication);
      const row = { name, version, digest, description: content.description ?? "", files, publishedBy: caller.name };
      const isNew = unlessConflict(await changeRegistry(context.env, (registry) => registry.publish(row, text)));
      return Response.json(
        { name, version, digest, description: row.description, tests },
        { status: isNew ? 201 : 200 },
      );
    },
  },
  {
    method: "patch",
    path: "/v1/modules/{name}/{version}",
    operationId: "deprecateModule",
    summary: "Deprecate a version, so that a range only takes it when there is no other",
    access: "publish",
    request: jsonBody(deprecation),
    responses: { 200: jsonReply("The module.", summary) },
    async handle(context, caller) {
      const { name = "", version = "" } = context.req.param();
      const reason = (await readDocument(context.req, deprecation)).deprecation;
      const exists = await changeRegistry(context.env, (registry) =>
        registry.deprecate(name, version, reason, caller.name),
      );
      if (!exists) throw new Problem(404, `No module ${quote(`${name} ${version}`)} was published.`);
      return Response.json((await listModules(context))[0]);
    },
  },
];
