// Writes src/kubernetes/schemas.json from real API servers and official clients. Run it with `npm run generate:schemas`.
import { writeFileSync } from "node:fs";
import type { KindData, Lifetime, SchemaData, TypeData } from "../../src/kubernetes/schema-data.ts";
import { parseRelease, type Release } from "../../src/primitives/release.ts";
import { auditFlags } from "../cluster/audit.ts";
import { Cluster } from "../cluster/cluster.ts";
import { SERVER_VERSIONS } from "../cluster/programs.ts";
import { type Client, readClient } from "./client-models.ts";
import { probeEmptyValues } from "./empty-values.ts";
import { javascriptClient } from "./javascript-client.ts";
import { readServed, type Served } from "./openapi.ts";
import { pythonClient } from "./python-client.ts";

const EVERYTHING_ON = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"];

const releaseOf = (version = ""): Release => parseRelease(version) ?? 0;
const releases = {
  oldest: releaseOf(SERVER_VERSIONS[0]),
  verified: releaseOf(SERVER_VERSIONS.at(-1)),
  newest: javascriptClient.release,
};
const kinds: Record<string, KindData> = {};
const types: Record<string, TypeData> = {};
const typeLifetimes: Record<string, Lifetime> = {};

async function readServer(version: string): Promise<Served> {
  const standard = await Cluster.start({ version });
  const servedByDefault = await readServed(standard).finally(standard.stop);
  const complete = await Cluster.start({ version, flags: (folder) => [...EVERYTHING_ON, ...auditFlags(folder)] });
  const served = await readServed(complete);
  await probeEmptyValues(complete, served).finally(complete.stop);
  for (const [id, kind] of Object.entries(served.kinds)) if (!servedByDefault.kinds[id]) kind.optIn = true;
  return served;
}

/** The newest description wins, and each entry remembers when it was first and last seen. */
function merge(served: Pick<Served, "kinds" | "types">, release: Release): void {
  const seen = <T extends Lifetime>(entry: T, earlier: Lifetime | undefined): T => ({
    ...entry,
    since: earlier?.since ?? release,
    until: release,
  });
  for (const [id, kind] of Object.entries(served.kinds)) kinds[id] = seen(kind, kinds[id]);
  for (const [id, type] of Object.entries(served.types)) {
    const fields = { ...types[id]?.fields };
    for (const [name, field] of Object.entries(type.fields)) fields[name] = seen(field, fields[name]);
    types[id] = { ...type, fields };
    typeLifetimes[id] = seen({}, typeLifetimes[id]);
  }
}

function mergeClient(client: Client, verifiedTypes: Record<string, TypeData>): void {
  const served = readClient(client, verifiedTypes);
  for (const [id, kind] of Object.entries(served.kinds)) {
    if (kinds[id] ? kinds[id].optIn : /alpha|beta/.test(id.split("/")[1] ?? "")) kind.optIn = true;
  }
  // A client only tells of kinds that can be created.
  for (const [id, kind] of Object.entries(kinds)) {
    if (kind.until === client.release - 1 && /\/v\d\//.test(id)) served.kinds[id] ??= kind;
  }
  merge(served, client.release);
}

/** Drops an end that the owner's lifetime implies. */
function trim(entry: Lifetime, owner: Lifetime): void {
  if (entry.since === owner.since) delete entry.since;
  if (entry.until === owner.until) delete entry.until;
}

/** One entry a line, so that a new release reads well as a diff. */
function serialize(data: SchemaData): string {
  const section = (entries: object): string =>
    Object.entries(entries)
      .sort(([left], [right]) => (left < right ? -1 : 1))
      .map(([id, entry]) => `${JSON.stringify(id)}:${JSON.stringify(entry)}`)
      .join(",\n");
  return `{"releases":${JSON.stringify(data.releases)},\n"kinds":{\n${section(data.kinds)}},\n"types":{\n${section(data.types)}}}\n`;
}

for (const version of SERVER_VERSIONS) {
  console.error(`Reading Kubernetes ${version}`);
  merge(await readServer(version), releaseOf(version));
}
const verifiedTypes = structuredClone(types);
for (const client of [pythonClient, javascriptClient]) mergeClient(client, verifiedTypes);
for (const kind of Object.values(kinds)) trim(kind, { since: releases.oldest, until: releases.newest });
for (const [id, type] of Object.entries(types)) {
  for (const field of Object.values(type.fields)) trim(field, typeLifetimes[id] ?? {});
}
writeFileSync(new URL("../../src/kubernetes/schemas.json", import.meta.url), serialize({ releases, kinds, types }));
