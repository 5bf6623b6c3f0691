import * as z from "zod";
import { groupKindOf, groupVersionKind, nameOf, namespaceOf } from "../../kubernetes/identity.ts";
import { Catalog } from "../../kubernetes/kinds.ts";
import { readDocuments } from "../../manifest/document.ts";
import { toJsonText } from "../../manifest/json-text.ts";
import type { Source } from "../../manifest/source.ts";
import { Flaw, readAll } from "../../policy/errors.ts";
import { groupKindFor } from "../../policy/module/target.ts";
import { redact } from "../../policy/redaction.ts";
import { usesIn } from "../../policy/selection.ts";
import { InputError, LimitError } from "../../primitives/errors.ts";
import { isObject, type JsonObject, textOf } from "../../primitives/json.ts";
import { LIMITS } from "../../primitives/limits.ts";
import { byteLength } from "../../primitives/text.ts";
import { quote } from "../../primitives/wording.ts";
import { type FactRow, INCOMPLETE } from "../../store/fact-table.ts";
import { readFiles } from "../body.ts";
import type { Endpoint } from "../endpoint.ts";
import type { RequestContext } from "../environment.ts";
import { writeFacts } from "../fact-writer.ts";
import { keptFieldsIn } from "../fields-shape.ts";
import { clusterNamed } from "../policies.ts";
import { Problem } from "../problem.ts";
import { readQuery } from "../query.ts";
import { jsonReply, problemReply, YAML_BODY } from "../schemas.ts";
import { withCluster } from "../storage.ts";

const DAY_SECONDS = 86_400;

const query = z.object({
  kinds: z
    .string()
    .default("")
    .describe("Comma-separated kinds that this vouches for, such as Node or example.com/Widget."),
  namespace: z.string().default("").describe("Limits that to one namespace."),
  ttl: z.coerce
    .number()
    .int()
    .min(0)
    .max(3650 * DAY_SECONDS)
    .default(DAY_SECONDS)
    .describe("Seconds until those kinds count as stale."),
  fields: z.string().optional().describe("For objects that are not whole: what they keep, as the agent writes it."),
  upload: z.string().max(64).optional().describe("Any name that joins a PUT and the PATCHes that go on with it."),
  more: z.enum(["true", "false"]).default("false").describe("Whether another part of the upload follows."),
});

const written = z.object({ objects: z.int(), kinds: z.array(z.string()) });
const held = z.object({
  kinds: z.array(z.object({ kind: z.string(), namespace: z.string(), freshUntil: z.string(), objects: z.int() })),
});

const BUILT_IN = new Catalog();

function rowOf(object: JsonObject, isDeleted: boolean): FactRow {
  const kind = BUILT_IN.kindOf(object);
  if (nameOf(object) === "" || kind.kind === "")
    throw new InputError(`A fact needs a kind and a name, and this ${kind.kind || "object"} lacks one.`);
  const text = isDeleted ? null : toJsonText(redact(object));
  if (byteLength(text ?? "") > LIMITS.factBytes)
    throw new LimitError(`${kind.kind} ${quote(nameOf(object))} is too large to store.`);
  const namespace = namespaceOf(object) || (kind.origin === "built-in" && kind.namespaced ? "default" : "");
  return { kind: groupKindOf(groupVersionKind(object)), namespace, name: nameOf(object), object: text };
}

/** Changes are the events of a watch. Anything else is read as manifests. */
function rowsIn(source: Source, takesEvents: boolean): FactRow[] {
  const values = takesEvents
    ? [...readDocuments(source)].map((document) => ("value" in document ? document.value : null))
    : [];
  const events = values.filter(
    (value) => isObject(value) && value.kind === undefined && isObject(value.object),
  ) as JsonObject[];
  if (events.length === 0) return readAll([source]).map(({ object }) => rowOf(object, false));
  if (events.length < values.length || events.some(({ type }) => !/^(ADDED|MODIFIED|DELETED)$/.test(textOf(type)))) {
    throw new InputError("Send either manifests, or events of the types ADDED, MODIFIED and DELETED.");
  }
  return events.map(({ type, object }) => rowOf(object as JsonObject, type === "DELETED"));
}

/** A custom kind can go without its group when the cluster's facts have one of that name. */
function kindsNamed(text: string, known: readonly string[]): string[] {
  try {
    return [groupKindFor(text, [])];
  } catch (error) {
    const matching = known.filter((kind) => kind.endsWith(`/${text}`));
    if (matching.length > 0) return matching;
    throw error instanceof Flaw ? new InputError(`kinds: ${error.message}`) : error;
  }
}

async function write(context: RequestContext, replaces: boolean): Promise<Response> {
  const { name } = await clusterNamed(context, context.req.param("cluster") ?? "");
  const { kinds: list, namespace, ttl, fields: fieldsText, upload: id, more } = readQuery(context.req, query);
  const fields = fieldsText === undefined ? undefined : keptFieldsIn(fieldsText);
  const facts = (await readFiles(context.req)).flatMap((source) => rowsIn(source, !replaces));
  const stray = facts.find((fact) => namespace !== "" && fact.namespace !== namespace);
  if (stray) throw new InputError(`${quote(stray.name)} is not in the namespace ${quote(namespace)}.`);

  const covered = await withCluster(context.env, name, (store) => store.coverage());
  const known = [...covered, ...facts].map(({ kind }) => kind);
  // A change to a kind says nothing about its other objects, so it only vouches for what `kinds` names.
  const kinds = [
    ...new Set([
      ...usesIn(list).flatMap((text) => kindsNamed(text, known)),
      ...(replaces ? facts.map(({ kind }) => kind) : []),
    ]),
  ];
  if (kinds.length + facts.length === 0) throw new InputError("Send objects, or name kinds in ?kinds=.");
  if ((fields || id !== undefined) && (kinds.length !== 1 || facts.some(({ kind }) => kind !== kinds[0])))
    throw new InputError("With fields or upload, name one kind in ?kinds=, and send no other.");
  if (more === "true" && id === undefined) throw new InputError("With more, give upload.");
  const freshUntil = fields && ttl === 0 ? INCOMPLETE : Date.now() + ttl * 1000;
  const coverage = kinds.map((kind) => ({ kind, namespace, freshUntil, fields }));
  const upload = id === undefined ? undefined : { id, hasMore: more === "true" };
  if (!(await writeFacts(context.env, name, { facts, coverage, replaces, upload })))
    throw new Problem(409, "This does not go on from what is stored. Replace the kind with PUT.");
  return Response.json({ objects: facts.length, kinds });
}

const writing = {
  path: "/v1/clusters/{cluster}/facts",
  access: "agent",
  heavy: "when large",
  request: { query, ...YAML_BODY },
  responses: {
    200: jsonReply("They are stored, without the values of Secrets.", written),
    409: problemReply("The stored facts keep other fields, or another upload has begun."),
  },
} as const;

export const factEndpoints: readonly Endpoint[] = [
  {
    ...writing,
    method: "put",
    operationId: "replaceFacts",
    summary: "Replace a cluster's facts of the kinds in the body and in the query",
    handle: (context) => write(context, true),
  },
  {
    ...writing,
    method: "patch",
    operationId: "changeFacts",
    summary: "Add manifests to a cluster's facts, or apply the events of a watch",
    handle: (context) => write(context, false),
  },
  {
    method: "get",
    path: writing.path,
    operationId: "listFacts",
    summary: "List the kinds of which a cluster has facts",
    access: "agent",
    responses: { 200: jsonReply("Each with the time at which it goes stale.", held) },
    async handle(context) {
      const { name } = await clusterNamed(context, context.req.param("cluster") ?? "");
      const counts = await withCluster(context.env, name, (store) => store.factCounts());
      const kinds = counts.map((entry) => ({ ...entry, freshUntil: new Date(entry.freshUntil).toISOString() }));
      return Response.json({ kinds });
    },
  },
];
