import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { Cluster } from "../../scripts/cluster/cluster.ts";
import { pathOf } from "../../src/cluster/api.ts";
import { Catalog } from "../../src/kubernetes/kinds.ts";
import { createEngine } from "../../src/library/index.ts";
import { DEFAULT_PROFILE } from "../../src/policy/profile.ts";
import { describeFinding } from "../../src/report/plain.ts";
import { installAgent } from "../support/agent.ts";
import { eventually } from "../support/cluster.ts";
import { privilegedPod, profileWith, resource } from "../support/objects.ts";

const CASES = process.env.KUBEVERDICT_MANIFESTS ?? "../shared/conformance/manifests.jsonl";
/** A ClusterRole beside the Role excuses it, and a review comes without that. */
const NOT_AT_ADMISSION = "empty-grants/cluster-resource";

const cluster = await Cluster.start();
afterAll(cluster.stop);

test("a manifest gets the same findings with no cluster as from the webhook of a real server", async () => {
  const profile = join(cluster.folder, "profile.json");
  writeFileSync(
    profile,
    JSON.stringify(profileWith({ modules: [...DEFAULT_PROFILE.spec.modules, { use: "pod-security-restricted" }] })),
  );
  const installed = await installAgent(cluster, [`--profile=${profile}`]);
  const agent = await installed.start();
  onTestFinished(() => agent.stop());
  await eventually(
    async () =>
      (await cluster.send("POST", "/api/v1/namespaces/default/pods?dryRun=All", privilegedPod)).status === 403,
  );

  const [{ rules, namespaceSelector }] = installed.objects.at(-1).webhooks;
  const catalog = new Catalog();
  const isReceived = (object) => {
    const { group, resource, namespaced } = catalog.kindOf(object);
    const namespace = namespaced ? (object.metadata.namespace ?? "") : "";
    const isLeftOut =
      namespaceSelector.matchExpressions[0].values.includes(namespace) || namespace.startsWith("openshift-");
    return (
      !isLeftOut && rules.some(({ apiGroups, resources }) => apiGroups.includes(group) && resources.includes(resource))
    );
  };
  const accepted = readFileSync(CASES, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ expect }) => expect.allowed)
    .map(({ object }) => object);
  // A dry run stores nothing, so each object is judged without the others: a LimitRange among them would bind the rest.
  const engine = createEngine({ policy: readFileSync(profile), kubernetes: "1.34" });

  const differences = [];
  let [received, findings] = [0, 0];
  for (const object of accepted.filter(isReceived)) {
    const { results } = await engine.evaluate(object);
    const own = results[0].findings.filter(({ rule }) => !rule.startsWith("kubernetes/") && rule !== NOT_AT_ADMISSION);
    const { namespace = "default" } = object.metadata;
    const { resource: plural, namespaced } = catalog.kindOf(object);
    if (namespaced)
      await cluster.send("POST", "/api/v1/namespaces", resource("v1", "Namespace", namespace || "default"));
    const path = pathOf(
      { apiVersion: object.apiVersion, resource: plural },
      namespaced ? namespace || "default" : undefined,
    );
    const { body, headers } = await cluster.send("POST", `${path}?dryRun=All`, object);
    const denials = /denied the request: (.*)/s.exec(body.message ?? "")?.[1].split("\n") ?? [];
    const warnings = (headers.warning?.match(/"(?:[^"\\]|\\.)*"/g) ?? [])
      .map((text) => JSON.parse(text))
      .filter((text) => /^\[[\w-]+\//.test(text));
    const seen = [...denials.map((line) => `deny ${line}`), ...warnings.map((line) => `warn ${line}`)].sort();
    const expected = own.map((finding) => `${finding.action} ${describeFinding(finding)}`).sort();
    if (seen.join() !== expected.join())
      differences.push({ name: object.metadata.name, message: body.message, seen, expected });
    [received, findings] = [received + 1, findings + own.length];
  }
  console.log(`${received - differences.length} of ${received} objects, with ${findings} findings, got the same.`);
  expect(differences.slice(0, 5)).toEqual([]);
  expect(received).toBeGreaterThan(1000);
});
