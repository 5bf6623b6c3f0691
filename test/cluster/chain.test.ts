import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Cluster } from "../../scripts/cluster/cluster.ts";
import { readSources } from "../../src/cli/files.ts";
import { pathOf } from "../../src/cluster/api.ts";
import { loadCases } from "../../src/engine/testing/cases.ts";
import { Catalog } from "../../src/kubernetes/kinds.ts";
import { Bundle } from "../../src/policy/bundle.ts";
import { MUTATING_FLAGS } from "../support/admission-policies.ts";
import { runAsync } from "../support/cli.ts";
import { eventually } from "../support/cluster.ts";
import { GUARDS, NAMESPACES } from "../support/guarded-namespaces.ts";
import { resultOf } from "../support/judge.ts";
import { change, deployment, pod, resource } from "../support/objects.ts";

/** It holds other projects' manifests, and so is kept beside the repository. */
const SUITE = join(process.env.KUBEVERDICT_SCORE ?? "../shared/tools/score", "../../conformance/manifests.jsonl");
/** How many of the namespaces each of its objects is put to. */
const SPREAD = Number(process.env.SPREAD ?? 2);
const WORKLOADS = ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job", "CronJob"];

const cluster = await Cluster.start({ version: "1.34.3", flags: () => MUTATING_FLAGS });
afterAll(cluster.stop);

const catalog = new Catalog();
const collectionOf = (object) =>
  pathOf({ ...object, resource: catalog.kindOf(object).resource }, object.metadata.namespace);
const dryRun = (object) => cluster.send("POST", `${collectionOf(object)}?dryRun=All&fieldValidation=Strict`, object);
const placed = (object, namespace) => change(object, { "metadata.namespace": namespace });

/** No controller runs, and the server only applies a quota that has a status. */
async function install(objects) {
  for (const object of objects) {
    const { status, body } = await cluster.send("POST", collectionOf(object), object);
    expect(status, body.message).toBe(201);
    if (object.kind !== "ResourceQuota") continue;
    const used = Object.fromEntries(Object.keys(body.spec.hard).map((name) => [name, "0"]));
    await cluster.send("PUT", `${collectionOf(object)}/${object.metadata.name}/status`, {
      ...body,
      status: { hard: body.spec.hard, used },
    });
  }
}

const templateOf = ({ spec }) => (spec?.jobTemplate?.spec ?? spec)?.template;

/** What a controller would send for a workload that the server has stored. */
function madeFor(stored) {
  const { metadata, spec } = templateOf(stored);
  const own = { generateName: "made-", namespace: stored.metadata.namespace };
  const claims = stored.spec.volumeClaimTemplates ?? [];
  const volumes = claims.map(({ metadata: { name } }) => ({ name, persistentVolumeClaim: { claimName: name } }));
  const others = (spec.volumes ?? []).filter(({ name }) => !volumes.some((volume) => volume.name === name));
  return [
    {
      ...pod,
      metadata: { ...own, labels: metadata?.labels ?? {}, annotations: metadata?.annotations ?? {} },
      // The plugin that names the account is off in this server.
      spec: { serviceAccountName: "default", ...spec, volumes: [...volumes, ...others] },
    },
    ...[...claims, ...others.flatMap(({ ephemeral }) => ephemeral?.volumeClaimTemplate ?? [])].map((claim) => ({
      apiVersion: "v1",
      kind: "PersistentVolumeClaim",
      metadata: own,
      spec: claim.spec,
    })),
  ];
}

/** Why the server refuses an object or what is made of it, or nothing. */
async function refusalOf(object) {
  const { status, body } = await dryRun(object);
  if (status !== 201) return body.message ?? String(status);
  const replies = await Promise.all((WORKLOADS.includes(object.kind) ? madeFor(body) : []).map(dryRun));
  return replies.find((reply) => reply.status !== 201)?.body.message;
}

/** The module's own cases, each in a namespace of its own. */
const cases = loadCases(new Bundle(await readSources(["policies/admission-chain"]), []).tests).map(
  ({ name, object, facts }, index) => {
    const namespace = `case-${index}`;
    const home = (one) =>
      one.kind === "Namespace" ? change(one, { "metadata.name": namespace }) : placed(one, namespace);
    const isHomeless = ![object, ...facts].some(({ kind }) => kind === "Namespace");
    return {
      name,
      object: home(object),
      guards: [...(isHomeless ? [resource("v1", "Namespace", namespace)] : []), ...facts.map(home)],
    };
  },
);

await install([...cases.flatMap(({ guards }) => guards), ...GUARDS]);
const probe = placed(change(deployment, { "spec.template.spec.containers[0].image": "nginx:latest" }), "governed");
await eventually(
  async () => (await refusalOf(probe))?.includes("tagged") && !(await refusalOf(placed(deployment, "governed"))),
);
await eventually(async () => !(await refusalOf(placed(pod, "pinned"))));

const snapshot = join(cluster.folder, "snapshot");
const taken = await runAsync(["snapshot", snapshot, `--kubeconfig=${cluster.kubeconfig}`]);

test("a snapshot holds the parameters of the policies, and no other ConfigMap", () => {
  expect(taken).toMatchObject({ status: 0, stderr: "" });
  const facts = readdirSync(join(snapshot, "facts")).map((name) => readFileSync(join(snapshot, "facts", name), "utf8"));
  expect(facts.join()).toContain('"owner":"platform"');
  expect(facts.join()).not.toContain("not-for-a-snapshot");
});

test.skipIf(!existsSync(SUITE))(
  "snapshot and check agree with a dry run on every Pod and workload of the suite",
  async () => {
    const suite = readFileSync(SUITE, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).object);
    const originals = suite.filter(
      (object) => catalog.kindOf(object).origin === "built-in" && ["Pod", ...WORKLOADS].includes(object.kind),
    );
    const objects = originals.flatMap((object, index) =>
      Array.from({ length: SPREAD }, (_, turn) => {
        const namespace = NAMESPACES[(index + turn) % NAMESPACES.length];
        return placed(object, namespace);
      }),
    );
    // Other plugins refuse a Pod whose class is missing.
    const named = (field) =>
      new Set(
        originals.flatMap((object) => (object.kind === "Pod" ? object : templateOf(object))?.spec?.[field] || []),
      );
    const classes = [
      ...Array.from(named("priorityClassName"), (name) =>
        resource("scheduling.k8s.io/v1", "PriorityClass", name, { value: 1 }),
      ),
      ...Array.from(named("runtimeClassName"), (name) =>
        resource("node.k8s.io/v1", "RuntimeClass", name, { handler: "runc" }),
      ),
    ];
    await install(classes.filter(({ metadata }) => !metadata.name.startsWith("system-")));

    const file = join(cluster.folder, "objects.yaml");
    writeFileSync(file, objects.map((object) => JSON.stringify(object)).join("\n---\n"));
    const { stdout } = await runAsync([
      "check",
      file,
      `--snapshot=${snapshot}`,
      "--modules=kubernetes,admission-chain",
      "--format=json",
    ]);
    const { results } = JSON.parse(stdout);
    const refusals = [];
    for (let start = 0; start < objects.length; start += 16)
      refusals.push(...(await Promise.all(objects.slice(start, start + 16).map(refusalOf))));

    const disagreements = results.flatMap(({ kind, namespace, name, verdict, findings, skipped }, index) =>
      (verdict === "deny") === Boolean(refusals[index]) && (verdict === "deny" || skipped.length === 0)
        ? []
        : `${kind} ${namespace}/${name}: ${refusals[index]} | ${[...findings, ...skipped].map(({ message }) => message)}`,
    );
    expect(results.length).toBe(objects.length);
    expect(disagreements).toEqual([]);
    for (const name of NAMESPACES) {
      const verdicts = results.filter(({ namespace }) => namespace === name).map(({ verdict }) => verdict);
      const denied = verdicts.filter((verdict) => verdict === "deny").length;
      console.log(`${name}: ${denied} of ${verdicts.length} refused`);
      expect(Math.min(denied, verdicts.length - denied)).toBeGreaterThan(5);
    }
  },
);

test.each(cases)("a real server agrees: $name", async ({ object, guards }) => {
  const { verdict } = resultOf(object, { facts: guards, kubernetes: "1.34", modules: "kubernetes,admission-chain" });
  const refusal = await refusalOf(object);
  expect(verdict === "deny", refusal).toBe(refusal !== undefined);
});
