import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Cluster } from "../scripts/cluster/cluster.ts";
import { ask } from "../src/client/client.ts";
import { pathOf } from "../src/cluster/api.ts";
import { nameOf, namespaceOf } from "../src/kubernetes/identity.ts";
import { Catalog } from "../src/kubernetes/kinds.ts";
import { Source } from "../src/manifest/source.ts";
import { readAll } from "../src/policy/errors.ts";
import type { JsonObject } from "../src/primitives/json.ts";
import { inParallel } from "../src/repository/programs.ts";
import { cpuOf, type Figure, inTurns, milliseconds, requireSame } from "./measure.ts";
import { saveProfile, start } from "./service.ts";
import { benchFindings, dataFile, workload } from "./workload.ts";

const FILES_IN_BATCH = 10;

const objectsIn = (file: string): JsonObject[] =>
  readAll([new Source(file, readFileSync(file))]).map(({ object }) => object);

function collectionOf(object: JsonObject): string {
  const { resource } = new Catalog().kindOf(object);
  return pathOf({ apiVersion: String(object.apiVersion), resource }, namespaceOf(object) || undefined);
}

async function dryRun(cluster: Cluster, object: JsonObject): Promise<string[]> {
  const { headers } = await cluster.send("POST", `${collectionOf(object)}?dryRun=All&fieldValidation=Strict`, object);
  const warnings = (headers.warning ?? "").matchAll(/with binding 'bench': ([\w-]+)/g);
  return Array.from(warnings, ([, message]) => `${nameOf(object)} ${message}`);
}

export async function againstApiServer(): Promise<Figure[]> {
  const { files } = workload();
  const objects = files.flatMap(objectsIn);
  const batches = Array.from({ length: Math.ceil(files.length / FILES_IN_BATCH) }, (_, index) =>
    files
      .slice(index * FILES_IN_BATCH, (index + 1) * FILES_IN_BATCH)
      .map((file) => readFileSync(file, "utf8"))
      .join("---\n"),
  );
  const [cluster, service] = [await Cluster.start(), await start()];
  try {
    await saveProfile(service);
    for (const object of objectsIn(dataFile("bench/rules.yaml")))
      await cluster.send("POST", collectionOf(object), object);
    // The server takes up a policy a moment after it stores it.
    await sleep(5000);

    let [expected, found]: [string[], string[]] = [[], []];
    const [theirs, ours] = await inTurns(
      3,
      async () => {
        const before = cpuOf([cluster.serverPid]);
        expected = (await inParallel(objects, 4, (object) => dryRun(cluster, object))).flat();
        return (cpuOf([cluster.serverPid]) - before) / objects.length;
      },
      async () => {
        const before = cpuOf(service.pids);
        found = [];
        for (const body of batches) {
          const findings = benchFindings(
            await ask(service, "POST", "/v1/evaluate", { body, query: { profile: "bench" } }),
          );
          found.push(...findings.map(({ name, message }) => `${name} ${message}`));
        }
        return (cpuOf(service.pids) - before) / objects.length;
      },
    );
    requireSame("The API server", found, expected);
    const texts = { ours: milliseconds(ours), theirs: `kube-apiserver: ${milliseconds(theirs)}` };
    return [{ work: "Batches over HTTP, CPU for an object", ...texts, ratio: theirs / ours, target: { least: 10 } }];
  } finally {
    cluster.stop();
    await service.stop();
  }
}
