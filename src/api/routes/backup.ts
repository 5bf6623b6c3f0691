import * as z from "zod";
import { fromJsonText } from "../../manifest/json-text.ts";
import { digestOf } from "../../policy/digest.ts";
import { Flaw, parseWith } from "../../policy/errors.ts";
import { profileShapes, releaseShape } from "../../policy/profile.ts";
import { InputError } from "../../primitives/errors.ts";
import { getOwn } from "../../primitives/json.ts";
import { getOrCreate } from "../../primitives/lazy.ts";
import { utf8 } from "../../primitives/text.ts";
import { decisionShape } from "../../report/decision.ts";
import type { Page, Row } from "../../store/database.ts";
import { CLUSTER_TABLES, type ClusterTable, REGISTRY_TABLES, type RegistryTable } from "../../store/tables.ts";
import { readFiles } from "../body.ts";
import { decisionWriterOf } from "../decision-writer.ts";
import { changeRegistry, directory } from "../directory.ts";
import type { Endpoint } from "../endpoint.ts";
import type { Bindings } from "../environment.ts";
import { factCacheOf } from "../fact-cache.ts";
import { keptFieldsShape } from "../fields-shape.ts";
import { jsonReply, problemReply } from "../schemas.ts";
import { unlessConflict, withCluster, withRegistry } from "../storage.ts";

const FORMAT = 1;
const CONTENT_TYPE = "application/x-ndjson";
const NDJSON = { [CONTENT_TYPE]: { schema: z.string() } };

const lineShape = z.strictObject({
  kubeverdict: z.literal(FORMAT, "a newer release has written this").optional(),
  end: z.literal(true).optional(),
  cluster: z.string().optional(),
  table: z.string().optional(),
  row: z.record(z.string(), z.unknown()).optional(),
});

/** The columns that hold JSON, which the service later reads without looking. */
const INNER_FORMATS = new Map<string, z.ZodType>([
  [
    "resolution",
    z.object({
      spec: profileShapes().spec,
      kubernetes: releaseShape(),
      pins: z.array(z.object({ digest: z.string() })),
    }),
  ],
  ["files", z.array(z.object({ name: z.string(), text: z.string() }))],
  ["object", z.object({ kind: z.string() })],
  ["fields", keptFieldsShape],
  ["decision", decisionShape],
]);

async function* linesOf(place: object, dump: (after: number) => Promise<Page>): AsyncGenerator<string> {
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page: Page = await dump(after);
    if (page.rows.length > 0) yield page.rows.map((row) => `${JSON.stringify({ ...place, row })}\n`).join("");
    after = page.next;
    // Reviews that have arrived meanwhile go first.
    if (after !== undefined) await scheduler.wait(1);
  }
}

async function* exportLines(env: Bindings, clusters: readonly string[], generation: number): AsyncGenerator<string> {
  yield `${JSON.stringify({ kubeverdict: FORMAT })}\n`;
  for (const table of Object.keys(REGISTRY_TABLES) as RegistryTable[]) {
    yield* linesOf({ table }, (after) => withRegistry(env, (registry) => registry.dump(table, after)));
  }
  // The tables were read one after another, so a change in between could leave a profile without its modules.
  if (await withRegistry(env, (registry) => registry.snapshot(generation))) return;
  for (const cluster of clusters) {
    await decisionWriterOf(cluster).flush(env);
    for (const table of Object.keys(CLUSTER_TABLES) as ClusterTable[]) {
      yield* linesOf({ cluster, table }, (after) => withCluster(env, cluster, (store) => store.dump(table, after)));
    }
  }
  yield `${JSON.stringify({ end: true })}\n`;
}

interface Entry {
  readonly cluster: string | undefined;
  readonly table: string;
  readonly row: Row;
}

function readLine(line: string): Entry[] {
  const { cluster, table, row } = parseWith(lineShape, JSON.parse(line));
  if (table === undefined) return [];
  const shape = getOwn<z.ZodType>(cluster === undefined ? REGISTRY_TABLES : CLUSTER_TABLES, table);
  if (!shape) throw new Flaw("There is no such table.", []);
  const checked = parseWith(shape, row) as Row;
  for (const [column, inner] of INNER_FORMATS)
    if (typeof checked[column] === "string") parseWith(inner, fromJsonText(String(checked[column])));
  if (table === "contents" && digestOf(fromJsonText(String(checked.content))) !== checked.digest) {
    throw new Flaw("The content does not have its digest.", []);
  }
  return [{ cluster, table, row: checked }];
}

function readEntries(text: string): Entry[] {
  return text.split("\n").flatMap((line, index) => {
    try {
      return line.trim() === "" ? [] : readLine(line);
    } catch (error) {
      if (!(error instanceof Flaw || error instanceof SyntaxError)) throw error;
      throw new InputError(
        `Line ${index + 1} is not from an export. ${error instanceof Flaw ? error.message : "It is not JSON."}`,
      );
    }
  });
}

export const backupEndpoints: readonly Endpoint[] = [
  {
    method: "get",
    path: "/v1/export",
    operationId: "export",
    summary: "Read everything that is stored",
    access: "admin",
    responses: {
      200: { description: 'A row to a line. It is only whole if it ends in {"end":true}.', content: NDJSON },
    },
    async handle(context) {
      const { clusters, generation } = await directory.latest(context);
      const lines = exportLines(
        context.env,
        clusters.map(({ name }) => name),
        generation,
      );
      const body = new ReadableStream({
        async pull(controller) {
          const { done, value } = await lines.next();
          if (done) controller.close();
          else controller.enqueue(utf8(value));
        },
      });
      return new Response(body, { headers: { "content-type": CONTENT_TYPE, "cache-control": "no-store" } });
    },
  },
  {
    method: "post",
    path: "/v1/import",
    operationId: "import",
    summary: "Store the lines of an export, all of them or the next part",
    access: "admin",
    heavy: "when large",
    request: { body: { required: true, content: NDJSON } },
    responses: {
      200: jsonReply("How many rows were new.", z.object({ imported: z.int() })),
      409: problemReply("A row differs from a stored one."),
    },
    async handle({ req, env }, caller) {
      const groups = new Map<string | undefined, Entry[]>([[undefined, []]]);
      for (const source of await readFiles(req)) {
        for (const entry of readEntries(source.text)) getOrCreate(groups, entry.cluster, () => []).push(entry);
      }
      let imported = 0;
      for (const [cluster, entries] of groups) {
        const outcome = await (cluster === undefined
          ? changeRegistry(env, (registry) =>
              registry.restore(entries as (Entry & { table: RegistryTable })[], caller.name),
            )
          : withCluster(env, cluster, (store) => store.restore(entries as (Entry & { table: ClusterTable })[])));
        if (cluster !== undefined) factCacheOf(cluster).expire();
        imported += unlessConflict(outcome);
      }
      return Response.json({ imported });
    },
  },
];
